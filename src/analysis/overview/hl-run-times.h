/* How a run's time divides between running and waiting. */
#pragma once

#include "analysis/hl-projection.h"
#include "profile/hl-elapsed.h"

typedef struct
{
  guint64 whole; /* nanoseconds, from first to last; summed over runs */
  /* In which some thread ran, or else waited for a CPU, or else was blocked. */
  guint64 by_state[HL_N_STATES];
  double of_threads[HL_N_STATES]; /* summed over threads */
  guint32 most_running;
} HlRunTimes;

/* FALSE unless the profile has elapsed time, and the projection is about time and keeps every
 * thread and stack. */
gboolean hl_run_times_measure (HlRunTimes *self, const HlProjection *projection);
