/* The derived event "elapsed". Each moment is shared evenly among the threads that run in it, or
 * else those that wait for a CPU, or else those that are blocked. It is worked out on first use. */

#pragma once

#include "profile/hl-activity.h"
#include "profile/hl-thread-states.h"

/* For the builder: appends the event if the profile can have it. */
void hl_profile_add_elapsed (HlProfile *self);
void hl_elapsed_free (struct _HlElapsed *self);

/* HL_NONE if it has none. Only a profile with the event may be asked for the rest. */
guint32 hl_profile_get_elapsed_event (const HlProfile *self);
const HlActivity *hl_profile_get_activity (const HlProfile *self);

/* For hl_profile_get_sample_price (): NULL if TRACK has no share. */
const HlClock *hl_profile_get_clock (const HlProfile *self, const HlTrack *track);

/* The state of those threads that share a moment. */
static inline HlThreadState
hl_elapsed_get_sharing_state (const guint32 n_threads[HL_N_STATES])
{
  return n_threads[HL_STATE_RUNNING] > 0     ? HL_STATE_RUNNING
         : n_threads[HL_STATE_PREEMPTED] > 0 ? HL_STATE_PREEMPTED
                                             : HL_STATE_BLOCKED;
}

/* A stretch of time in which the number of threads in each state stays the same. */
typedef void (*HlStretchFunc) (guint64 start,
                               guint64 end,
                               const guint32 n_threads[HL_N_STATES],
                               gpointer data);
/* Gives those with any thread, cut to FROM <= time < TO, for each run that has one of PARTS (a flag
 * for each part). */
void hl_profile_foreach_stretch (const HlProfile *self,
                                 const guint8 *parts,
                                 guint64 from,
                                 guint64 to,
                                 HlStretchFunc func,
                                 gpointer data);

/* Like hl_profile_foreach_group (), but with the groups that EVENT prices. */
void hl_profile_foreach_priced_group (const HlProfile *self,
                                      const HlEvent *event,
                                      const HlTrack *track,
                                      guint64 from,
                                      guint64 to,
                                      gboolean with_addresses,
                                      HlSampleGroupsFunc func,
                                      gpointer data);
