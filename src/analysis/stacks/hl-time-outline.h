/* The boxes of one track, made in one pass and finer than a screen. A zoom is drawn from them, or
 * else from just the samples that are in view. */

#pragma once

#include "analysis/stacks/hl-lane-builder.h"

typedef struct
{
  guint32 track;
  HlTimeScope scope;
  GArray *lanes; /* HlTrackLane: one, and more for spans that overlap */
  gboolean lacks_overlaps;

  /*< private >*/
  guint64 interval;
  GArray *pieces;
  GPtrArray *states; /* of the first lane, at the start of each piece */
} HlTimeOutline;

/* The span of SCOPE is all that the filter keeps. NULL only if cancelled. */
HlTimeOutline *hl_time_outline_new (const HlProjection *projection,
                                    const HlTimePaths *paths,
                                    guint32 track,
                                    HlTimeScope scope,
                                    GCancellable *cancellable);
void hl_time_outline_free (HlTimeOutline *self);

/* The same lanes and rows, with the boxes and pauses of SCOPE. Unfinished if cancelled. */
GArray *hl_time_outline_zoom (const HlTimeOutline *self,
                              const HlProjection *projection,
                              const HlTimePaths *paths,
                              HlTimeScope scope,
                              GCancellable *cancellable);
