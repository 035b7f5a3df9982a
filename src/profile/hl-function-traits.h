/* What only the whole profile tells of a function. */

#pragma once

#include "profile/hl-ownership.h"

/* Sets what only the whole profile tells of a function: its home, and whether it is overloaded. */
void hl_profile_derive_function_traits (HlProfile *self);
/* A copy of its functions, with the verdicts and homes that follow from OWNERSHIP. */
HlFunction *hl_profile_judge_functions (const HlProfile *self, const HlOwnership *ownership);
