/* A profile's samples one by one, in the order of time. */

#pragma once

#include "analysis/hl-projection.h"

typedef struct
{
  HlSampleGroup group;
  const HlTrack *track;
} HlListedGroup;

/* Gives FALSE to end the listing. */
typedef gboolean (*HlListedFunc) (const HlListedGroup *groups, guint n_groups, gpointer data);

/* Passes on the groups that a projection of samples counts, part by part and in order of time. Only
 * a bounded number of them is in memory at once. */
void hl_projection_list_groups (const HlProjection *projection, HlListedFunc func, gpointer data);
