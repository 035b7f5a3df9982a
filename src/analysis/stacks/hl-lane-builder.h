/* Turns samples or spans, in the order of time, into the boxes of one lane. */

#pragma once

#include "analysis/stacks/hl-time-paths.h"
#include "analysis/stacks/hl-time-rows.h"

typedef struct
{
  const HlProjection *projection;
  const HlTimePaths *paths;
  const HlTrack *track;
  guint64 interval; /* for which a sample stands, unless its weight is a time */
  HlTimeScope scope;
  HlSpan extent; /* all that the filter keeps */
} HlLanePlan;

typedef struct _HlLaneBuilder HlLaneBuilder;
/* Where a builder has come to. Free it with g_free (). */
typedef struct _HlLaneState HlLaneState;

/* The nanoseconds in a weight of 1; 0 if the weights of TRACK are no times. */
guint64 hl_lane_builder_get_weight_scale (const HlProfile *profile, const HlTrack *track);

/* It goes on from STATE, unless that is NULL. */
HlLaneBuilder *hl_lane_builder_new (const HlLanePlan *plan, const HlLaneState *state);
/* An HlSampleGroupsFunc. */
void hl_lane_builder_add_groups (const HlTrack *track,
                                 const HlSampleGroup *groups,
                                 gsize n_groups,
                                 gpointer builder);
HlLaneState *hl_lane_builder_save (const HlLaneBuilder *self);
/* Of the last sample so far. */
guint64 hl_lane_state_get_end (const HlLaneState *self);
/* Ends the open boxes as they end in WHOLE, which must not have merged those within the scope. */
void hl_lane_builder_close_from (HlLaneBuilder *self, const HlTrackLane *whole);
/* Frees it, and gives the groups (HlSampleGroup) that overlap others and need another lane. */
GArray *hl_lane_builder_finish (HlLaneBuilder *self, HlTrackLane *lane);
