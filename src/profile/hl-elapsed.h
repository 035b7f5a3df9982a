/* The derived event "elapsed". Each moment is shared evenly among the threads that run in it, or
 * else those that wait for a CPU, or else those that are blocked. It is worked out on first use. */

#pragma once

#include "profile/hl-clock.h"

/* For the builder: appends the event if the profile can have it. */
void hl_profile_add_elapsed (HlProfile *self);
void hl_elapsed_free (struct _HlElapsed *self);

/* HL_NONE if it has none. Only a profile with the event may be asked for the rest. */
guint32 hl_profile_get_elapsed_event (const HlProfile *self);
const HlActivity *hl_profile_get_activity (const HlProfile *self);

/* For hl_profile_get_sample_price (): NULL if TRACK has no share. */
const HlClock *hl_profile_get_clock (const HlProfile *self, const HlTrack *track);

/* Of FROM <= time < TO in each run that has one of PARTS (a flag for each part). */
HlRunTimes
hl_profile_sum_run_times (const HlProfile *self, const guint8 *parts, guint64 from, guint64 to);

/* Like hl_profile_foreach_group (), but with the groups that EVENT prices. */
void hl_profile_foreach_priced_group (const HlProfile *self,
                                      const HlEvent *event,
                                      const HlTrack *track,
                                      guint64 from,
                                      guint64 to,
                                      gboolean with_addresses,
                                      HlSampleGroupsFunc func,
                                      gpointer data);
