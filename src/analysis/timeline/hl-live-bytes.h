/* The bytes that are live in a heap over a run, by the largest sites. They are no sum: a bin has
 * those of its highest moment. */

#pragma once

#include "analysis/hl-allocation-sites.h"
#include "profile/hl-heap-history.h"

#define HL_LIVE_SITES 5

typedef struct
{
  HlCost total;
  HlCost sites[HL_LIVE_SITES];
  gboolean has_stacks; /* FALSE if only the total is known */

  /*< private >*/
  HlCost whole; /* with the stacks that are filtered out */
} HlLiveBin;

typedef struct
{
  const HlTrack *track;
  HlAllocationSite sites[HL_LIVE_SITES];
  guint n_sites;
  HlCost highest; /* of the whole run */
  HlCost peak;    /* likewise, of the moments that have stacks */
  guint64 peak_position;
  HlLiveBin bins[];
} HlLiveBytes;

/* The track whose history a projection's timeline shows: of the chosen parts, the one with the
 * highest peak. NULL if there is none, or if the event is a sum. */
const HlTrack *hl_live_bytes_find_track (const HlProjection *projection);
/* Free it with g_free (). */
HlLiveBytes *hl_live_bytes_new (const HlProjection *projection,
                                const HlTrack *track,
                                guint64 start,
                                guint64 bin_width,
                                guint32 n_bins);
