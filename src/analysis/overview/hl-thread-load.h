/* How the busiest thread compares with the others. */
#pragma once

#include "analysis/hl-projection.h"

typedef struct
{
  guint32 thread; /* the busiest */
  HlCost cost;
  double median;       /* of the threads that have any cost */
  guint n_busy;        /* threads with more than a trifle of the busiest one's cost */
  HlCost busy_median;  /* of those; the larger, if two are in the middle */
  double busy_share;   /* of the busiest one's life; 0 if unknown */
  gboolean is_waiting; /* it waits too often to hold the others up */
} HlThreadLoad;

/* FALSE if there is only one thread, or the cost is no work. */
gboolean hl_thread_load_measure (HlThreadLoad *self,
                                 const HlProjection *projection,
                                 GCancellable *cancellable);
/* The function in which the busiest thread most exceeds the mean of the others, or HL_NONE. */
guint32 hl_thread_load_find_excess (const HlThreadLoad *self,
                                    const HlProjection *projection,
                                    GCancellable *cancellable);
