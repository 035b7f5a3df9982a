/* What each thread did when: its samples and spans as stretches of time with a state. */

#pragma once

#include "profile/hl-samples.h"

typedef struct _HlActivity HlActivity;

/* Whether PROFILE has a timed measure of work, or timed waits. */
gboolean hl_activity_suits (const HlProfile *profile);
HlActivity *hl_activity_new (const HlProfile *profile);
void hl_activity_free (HlActivity *self);

/* How long a sample stands for: the median gap of TIMES, which no pause and no burst can move.
 * They are guint64, in order. 0 if there is no gap. */
guint64 hl_activity_find_interval (const GArray *times);

/* Whether TRACK, one of the profile's, is one that tells. */
gboolean hl_activity_has_track (const HlActivity *self, const HlTrack *track);
/* Gives the stretches of TRACK, cut to FROM <= time < TO, as the groups of a track whose period is
 * a nanosecond. A group's weight is the HlThreadState; an idle thread counts as blocked. */
void hl_activity_foreach (const HlActivity *self,
                          const HlTrack *track,
                          guint64 from,
                          guint64 to,
                          HlSampleGroupsFunc func,
                          gpointer data);
