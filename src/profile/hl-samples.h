/* Reads a track's samples, which are kept in groups of equal ones. */

#pragma once

#include "profile/hl-profile.h"

/* COUNT equal samples, the first at TIME and the others one period of their track apart. */
typedef struct
{
  guint64 time; /* nanoseconds */
  guint64 count;
  guint64 weight;  /* of each sample, in the track's event */
  guint64 address; /* of the innermost frame, or HL_NO_ADDRESS */
  guint32 stack;   /* a frame */
} HlSampleGroup;

typedef void (*HlSampleGroupsFunc) (const HlTrack *track,
                                    const HlSampleGroup *groups,
                                    gsize n_groups,
                                    gpointer data);

/* Unpacks the groups of TRACK in batches, in the order added, cut to FROM <= time < TO. */
void hl_profile_foreach_group (const HlProfile *self,
                               const HlTrack *track,
                               guint64 from,
                               guint64 to,
                               HlSampleGroupsFunc func,
                               gpointer data);
/* The same without addresses, which spares a lookup for each group. */
void hl_track_foreach_group (
    const HlTrack *self, guint64 from, guint64 to, HlSampleGroupsFunc func, gpointer data);
/* The mean time between groups where they are densest; G_MAXUINT64 if they are too few to tell. */
guint64 hl_track_get_gap (const HlTrack *track);
guint64 hl_profile_count_groups (const HlProfile *self);
/* Rising times (guint64) that have about N_GROUPS groups between them, or none if the groups are in
 * no order. What lies between two can be read apart, and adds up. */
GArray *hl_track_list_cuts (const HlTrack *track, guint64 n_groups);

/* See profile/hl-elapsed.h. */
typedef struct _HlClock HlClock;
HlCost hl_clock_get_cost (const HlClock *self, const HlSampleGroup *group);

/* What a sample of one track costs in one event. Nothing, if both numbers are 0. */
typedef struct
{
  guint64 per_sample;
  guint64 per_weight;
  const HlClock *clock; /* decides instead, if there is one */
} HlSamplePrice;

HlSamplePrice
hl_profile_get_sample_price (const HlProfile *self, const HlTrack *track, const HlEvent *event);

static inline HlCost
hl_sample_group_get_cost (const HlSampleGroup *group, HlSamplePrice price)
{
  if (G_UNLIKELY (price.clock != NULL))
    return hl_clock_get_cost (price.clock, group);
  return hl_cost_multiply (
      group->count,
      hl_cost_add (price.per_sample, hl_cost_multiply (price.per_weight, group->weight)));
}
