/* Tells the program from its dependencies where single paths and names cannot: by where it starts.
 */

#pragma once

#include "profile/hl-profile.h"

/* Sets the verdicts of functions, whose homes are known, and the profile's own package. */
void hl_profile_find_program_code (HlProfile *self);
/* Makes the user's each Java project that would be a dependency, if HAS_SOURCE says of one of its
 * files that it is at hand. Call it before anything else has SELF. */
void hl_profile_adopt_java_projects (HlProfile *self,
                                     gboolean (*has_source) (const HlProfile *profile,
                                                             const char *file,
                                                             gpointer data),
                                     gpointer data);
/* Whether FILE, which may be NULL, is in that package. */
gboolean hl_profile_owns_file (const HlProfile *self, const char *file);
