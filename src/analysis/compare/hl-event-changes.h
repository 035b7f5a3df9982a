/* The verdict on the total of each event of a comparison, and on the elapsed time. */

#pragma once

#include "analysis/compare/hl-comparison.h"

/* The costs are those of one run: the mean, if there are several. */
typedef struct
{
  const HlEvent *event; /* NULL for the elapsed time, which is in nanoseconds */
  HlCost before;
  HlCost after;
  double margin;
  HlChangeVerdict verdict;
} HlTotalChange;

/* Of the projection's own event. */
HlTotalChange hl_projection_compare_total (const HlProjection *projection);
/* Of all events that both runs have (HlTotalChange), in their order; then of the elapsed time, if
 * both have a clock and no range of it is chosen. */
GArray *hl_projection_compare_totals (const HlProjection *projection, GCancellable *cancellable);
