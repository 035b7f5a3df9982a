/* One side of a comparison, run by run: how its costs vary, and how coarse its samples are. */

#pragma once

#include "analysis/hl-projection.h"

/* The mean of some values, and how far they lie from it. */
typedef struct
{
  double mean;
  double deviations; /* squared and summed */
} HlSpread;

/* VALUE is the Nth, from 1. */
static inline void
hl_spread_add (HlSpread *self, double value, guint32 n)
{
  double step = value - self->mean;

  self->mean += step / n;
  self->deviations += step * (value - self->mean);
}

typedef struct
{
  HlCost *self;      /* by function: the projection's, but with inlined code where it is compared */
  HlCost *outlined;  /* for samples, by function: the part of that which ran as a real function */
  double *squares;   /* for samples, by function: the sum of their squared costs */
  HlSpread *spreads; /* by function; NULL for a single run */
  HlSpread total;
  double sample;       /* the cost of a typical sample; 0 if none were drawn */
  gboolean is_counted; /* and that is known, not estimated */
} HlRunCosts;

/* OTHER is the other side. With NORMALIZE, the functions' spreads are those of their shares. */
void hl_run_costs_init (HlRunCosts *self,
                        const HlProjection *side,
                        const HlProjection *other,
                        gboolean normalize,
                        GCancellable *cancellable);
void hl_run_costs_clear (HlRunCosts *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlRunCosts, hl_run_costs_clear)
