/* Tells the program from its dependencies where single paths and names cannot: by where it starts.
 */

#pragma once

#include "profile/hl-profile.h"

/* Sets the verdicts of functions, whose homes are known, and the profile's own package. */
void hl_profile_find_program_code (HlProfile *self);
/* Whether FILE, which may be NULL, is in that package. */
gboolean hl_profile_owns_file (const HlProfile *self, const char *file);
