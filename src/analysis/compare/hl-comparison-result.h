/* What a projection keeps of its comparison with its base. hl-comparison.h works it out. */

#pragma once

#include "analysis/compare/hl-noise.h"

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

HlComparison *hl_comparison_ref (HlComparison *self);
void hl_comparison_unref (HlComparison *self);

static inline double
hl_comparison_get_change (const HlComparison *self, guint32 function)
{
  return hl_cost_subtract (self->after[function], self->before[function]);
}
