/* Turns Jikes RVM's counts into a profile. */

#pragma once

#include "formats/jikes/hl-jikes-counts.h"
#include "profile/hl-builder.h"

/* Gives BUILDER the events, functions and parts of COUNTS. */
void hl_jikes_build (const HlJikesCounts *counts, HlBuilder *builder);
