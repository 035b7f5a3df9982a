/* The programs that ran in one profile, as under `make test`: which each part and thread belongs
 * to, and which are the user's own. */

#pragma once

#include "profile/hl-profile.h"

/* Whether OBJECT, which may be NULL, is a program and no library. */
gboolean hl_programs_is_executable (const char *object);
/* For the builder: completes HlPart.executable, and fills the profile's `programs`. */
void hl_programs_find (HlProfile *profile);

/* The program whose file is EXECUTABLE, which may be NULL. NULL if the profile lists none. */
const HlProfiledProgram *hl_programs_get (const HlProfile *profile, const char *executable);
/* Whether some programs are left out unless they are asked for. */
gboolean hl_programs_has_tools (const HlProfile *profile);
