/* The JDK samples only a few threads in each period, and the others in turn. This finds how long a
 * round through all of them takes, which is the time that a sample stands for. */

#pragma once

#include "base/hl-index-table.h"

/* Of one kind of sample. A zeroed one has seen none. */
typedef struct
{
  /*< private >*/
  HlIndexTable threads;
  GArray *latest; /* the sample of each */
  guint64 n_samples;
  guint64 time;        /* of the last one */
  guint64 round_start; /* the latest sample whose thread has had another since */
  guint64 round;       /* how many samples the last whole round had */
} HlJfrTurns;

/* Takes each sample in order, blocked or not, and gives its nanoseconds. */
guint64 hl_jfr_turns_add (
    HlJfrTurns *self, guint32 thread, guint64 time, guint64 period, guint most_per_period);
void hl_jfr_turns_clear (HlJfrTurns *self);
