#pragma once

#include "profile/hl-profile.h"

/* Whether FILE is a header of the system's libraries. It may be NULL. */
gboolean hl_file_is_system_header (const char *file);

/* Sets what only the whole profile tells of a function: its home, and whether it is overloaded. */
void hl_profile_derive_function_traits (HlProfile *self);
