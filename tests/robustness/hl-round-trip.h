#pragma once

#include "profile/hl-profile.h"

/* Writes PROFILE as a Callgrind file in DIRECTORY, reads that, and aborts unless it has the same
 * numbers. Edge counts go through an .ec file too. */
void hl_assert_round_trip (HlProfile *profile, const char *directory, gboolean flat);
