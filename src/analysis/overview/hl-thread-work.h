/* What each thread works on, and which threads do the same work. */
#pragma once

#include "analysis/hl-projection.h"

typedef struct
{
  guint32 function;
  HlCost cost;
} HlWorkItem;

typedef struct
{
  guint32 thread;
  HlCost cost;
  GArray *items;    /* HlWorkItem: with stacks, by the function that causes the cost */
  guint32 function; /* the costliest of those */
  guint64 start;    /* of its samples; both are 0 without time */
  guint64 end;
  guint32 leader; /* the index of the busiest worker that does the same work; perhaps its own */
} HlWorker;

/* The threads (HlWorker) that have any cost, the busiest first. */
GArray *hl_workers_new (const HlProjection *projection, GCancellable *cancellable);
/* The share of WORKER's life in which it was not blocked; 0 if unknown. */
double hl_worker_get_busy_share (const HlWorker *worker, const HlProjection *projection);
/* Whether a thread is just any CPU to the program, because a runtime moves its tasks about. */
gboolean hl_projection_has_moving_tasks (const HlProjection *self);

/* A thread that is blocked more often holds up no other. */
#define HL_LEAST_BUSY_SHARE (2.0 / 3)
