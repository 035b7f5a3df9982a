/* How many threads of a run are in each state at any time, and what share of the time each gets. */

#pragma once

#include "profile/hl-activity.h"
#include "profile/hl-thread-states.h"

/* How a range of time divides between running and waiting. */
typedef struct
{
  guint64 whole; /* nanoseconds, from first to last; summed over runs */
  /* In which some thread ran, or else waited for a CPU, or else was blocked. */
  guint64 by_state[HL_N_STATES];
  double of_threads[HL_N_STATES]; /* summed over threads */
  guint32 most_running;
} HlRunTimes;

/* Of the TRACKS (const HlTrack *) of one run. */
HlClock *hl_clock_new (const HlProfile *profile, const HlActivity *activity, GPtrArray *tracks);
void hl_clock_free (HlClock *self);

/* Adds what lies in FROM <= time < TO. */
void hl_clock_add_times (const HlClock *self, guint64 from, guint64 to, HlRunTimes *times);
