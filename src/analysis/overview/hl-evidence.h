/* How much a profile's numbers can bear, and what a line costs in all. */
#pragma once

#include "analysis/hl-projection.h"

/* The samples that the projection's work was estimated from. FALSE if it was measured, or if their
 * number is unknown. */
gboolean hl_projection_count_samples (const HlProjection *self, double *n_samples);

/* With fewer, a share may be off by ten percentage points. */
#define HL_ENOUGH_SAMPLES 100
gboolean hl_projection_has_enough_samples (const HlProjection *self);

/* The event that estimates cycles from instructions and misses, or HL_NONE. Its weights are what
 * each miss costs. */
guint32 hl_profile_find_cycle_estimate (const HlProfile *self);
/* The self cost of the line at PLACE, in all functions that have code there. */
HlCost
hl_projection_sum_line (const HlProjection *self, const HlPlace *place, GCancellable *cancellable);
