/* What changed between a projection and its base, and what of that is news. Every projection with a
 * base has one, so that the window, the exports and the gate all go by it. */

#pragma once

#include "analysis/compare/hl-comparison-result.h"
#include "analysis/hl-projection.h"

/* For the projection to call once it has its base. */
HlComparison *hl_comparison_new (const HlProjection *projection, GCancellable *cancellable);

/* Whether most of a CHANGE that a view shows is left unexplained by the REAL one. */
static inline gboolean
hl_change_is_mostly_moved (double change, double real)
{
  return real * change < change * change / 2;
}

/* Whether most of the change in FUNCTION's self cost, as recorded, is code that came from or went
 * to another function. */
gboolean hl_projection_has_only_moved (const HlProjection *projection, guint32 function);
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
