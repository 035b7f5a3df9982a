/* What changed between a projection and its base, and what of that is news. Every projection with a
 * base has one, so that the window, the exports and the gate all go by it. */

#pragma once

#include "analysis/compare/hl-noise.h"
#include "analysis/hl-projection.h"

typedef struct _HlComparison
{
  HlNoise noise;
  gboolean is_timed; /* the machine's speed has a part in the costs */

  /* Of the totals, which are never normalised here. */
  HlCost total_before;
  double margin;
  HlChangeVerdict verdict;

  /* By function: its self cost, less what only moved, on the projection's scale. */
  HlCost *before;
  HlCost *after;
  guint8 *is_news;
  guint8 *presences; /* HlPresence */
} HlComparison;

/* For the projection to call once it has its base. */
HlComparison *hl_comparison_new (const HlProjection *projection, GCancellable *cancellable);
HlComparison *hl_comparison_ref (HlComparison *self);
void hl_comparison_unref (HlComparison *self);

static inline double
hl_comparison_get_change (const HlComparison *self, guint32 function)
{
  return hl_cost_subtract (self->after[function], self->before[function]);
}

/* Whether a CHANGE of PROJECTION is too small a part of the whole for a summary to name. */
gboolean hl_projection_is_trivial (const HlProjection *projection, double change);
/* A cost or count of SIDE, or one that is on its scale, for one of its runs. */
HlCost hl_projection_get_mean (const HlProjection *side, HlCost sum);

/* How a cost grows with the input: 1 is linear. Both costs are on the projection's scale. NAN
 * without a growth factor, or if either is too small to tell. */
double hl_projection_get_exponent (const HlProjection *projection, HlCost before, HlCost after);
/* Whether it is beyond noise that the cost grows by a higher power than EXPONENT. */
gboolean hl_projection_outgrows (const HlProjection *projection,
                                 HlCost before,
                                 HlCost after,
                                 double exponent);
