/* Samples summed by frame, for all who need neither their times nor their addresses. Where there
 * are many samples to a frame, the sums are kept with the profile and serve every projection. */

#pragma once

#include "analysis/hl-projection.h"

/* Samples of one track that end in one frame. */
typedef struct
{
  guint32 frame;
  guint64 samples;
  HlCost weight; /* of them all, in the track's event */
  HlCost cost;   /* in the projection's */
} HlFrameSum;

typedef void (*HlFrameSumsFunc) (const HlTrack *track,
                                 const HlFrameSum *sums,
                                 gsize n_sums,
                                 gpointer data);

/* Gives the sums of a TRACK, whether it is kept or not, within the projection's range of time and
 * stack filters. A frame may come several times. */
void hl_projection_foreach_sum (const HlProjection *self,
                                guint32 track,
                                HlFrameSumsFunc func,
                                gpointer data);
/* The same for another range, which is not remembered. */
void hl_projection_foreach_sum_between (const HlProjection *self,
                                        guint32 track,
                                        guint64 from,
                                        guint64 to,
                                        HlFrameSumsFunc func,
                                        gpointer data);
/* Works out the sums of TRACKS (a flag for each) on all cores, if they are worth keeping. */
void hl_projection_prepare_sums (const HlProjection *self,
                                 const guint8 *tracks,
                                 GCancellable *cancellable);

/* Of all kept tracks. */
typedef struct
{
  HlCost cost;
  guint64 samples;
  guint64 entries; /* the calls that were counted into the frame */
} HlFrameTotal;

/* By frame: what ends there. It is worked out on first use. */
const HlFrameTotal *hl_projection_get_frame_totals (const HlProjection *self);
/* A copy of only the costs. */
HlCost *hl_projection_sum_frames (const HlProjection *self);
