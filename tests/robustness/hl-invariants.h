#pragma once

#include "profile/hl-profile.h"

typedef enum
{
  HL_LOOK_WHOLE,
  HL_LOOK_FOLDED,   /* with functions merged and hidden */
  HL_LOOK_FILTERED, /* part of it, in another event, compared with itself */
  HL_N_LOOKS,
} HlLook;

/* Runs PROFILE through the analyses, and aborts if a result breaks a rule that holds for all
 * profiles, such as that no share exceeds 100 %. */
void hl_assert_invariants (HlProfile *profile, HlLook look);
