/* What one thread does alone, in a program that also works on several at once. */
#pragma once

#include "analysis/overview/hl-run-times.h"

typedef struct
{
  guint32 thread;
  guint32 function;   /* the innermost that holds half of that work */
  guint64 time;       /* for which it runs alone, in nanoseconds */
  guint64 whole;      /* of the run that was looked at: the first */
  guint32 n_threads;  /* that have work at once at other times */
  guint32 n_running;  /* of those, the most that got a CPU together */
  gboolean is_shared; /* other threads have that work too, and only finish sooner */
} HlLoneWork;

/* For a projection whose HlRunTimes can be measured. FALSE if there is none. */
gboolean
hl_lone_work_find (HlLoneWork *self, const HlProjection *projection, GCancellable *cancellable);
