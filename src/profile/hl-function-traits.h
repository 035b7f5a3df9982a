/* What only the whole profile tells of a function. */

#pragma once

#include "profile/hl-profile.h"

/* Sets what only the whole profile tells of a function: its home, and whether it is overloaded. */
void hl_profile_derive_function_traits (HlProfile *self);
