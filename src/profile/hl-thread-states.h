/* When each thread ran and waited. */

#pragma once

#include "profile/hl-builder.h"

/* When each thread ran and waited, in profiles with HL_HAS_THREAD_STATES. */

typedef enum
{
  HL_STATE_UNKNOWN, /* before the first record, after the last, and where one was lost */
  HL_STATE_RUNNING,
  HL_STATE_BLOCKED,   /* it gave up the CPU; includes the wait for one after waking */
  HL_STATE_PREEMPTED, /* it could have run on */
  HL_N_STATES,
} HlThreadState;

/* The states of one thread in one part. */
typedef struct _HlStateTrack
{
  guint32 part;
  guint32 thread;

  /*< private >*/
  GArray *changes;
} HlStateTrack;

typedef void (*HlStateFunc) (HlThreadState state, guint64 start, guint64 end, gpointer data);

/* Gives the spans of known state in the order of time, cut to FROM <= time < TO. */
void hl_state_track_foreach (
    const HlStateTrack *self, guint64 from, guint64 to, HlStateFunc func, gpointer data);
/* Adds the nanoseconds of those spans to TIMES, by state. */
void
hl_state_track_sum (const HlStateTrack *self, guint64 from, guint64 to, guint64 times[HL_N_STATES]);

/* Always a new track. */
guint32 hl_builder_add_state_track (HlBuilder *self, guint32 part, guint32 thread);
/* Spans come in the order of time. What overlaps the one before is left out. */
void hl_builder_add_state (
    HlBuilder *self, guint32 track, HlThreadState state, guint64 start, guint64 end);

gboolean hl_profile_has_idle_thread (const HlProfile *profile);
