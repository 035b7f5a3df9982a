#pragma once

#include "profile/hl-profile.h"

/* Runs PROFILE through every analysis, under several filters and foldings, and aborts if a result
 * breaks a rule that holds for all profiles, such as that no share exceeds 100 %. */
void hl_assert_invariants (HlProfile *profile);
