/* Sums cost over time or dumps, for each thread. */

#pragma once

#include "analysis/heat/hl-dumps.h"
#include "analysis/hl-totals.h"
#include "analysis/timeline/hl-live-bytes.h"
#include "profile/hl-thread-states.h"

typedef enum
{
  HL_AXIS_TIME, /* nanoseconds, or what else the timeline's `clock` counts */
  HL_AXIS_BLOCKS,
  HL_AXIS_DUMPS,
} HlAxis;

typedef struct
{
  /* How time is cut into bins. Dumps ignore these: each is a bin. */
  guint64 start;
  guint64 bin_width;
  guint32 n_bins;

  guint32 function; /* the one whose self cost is also summed, or HL_NONE */
} HlTimelineQuery;

typedef struct
{
  HlCost cost;
  HlCost marked; /* the part of it that is the query's function */
} HlTimelineBin;

typedef struct
{
  guint32 thread; /* HL_NONE if there are no threads */
  HlCost total;   /* of its bins */
  HlTimelineBin *bins;
  guint64 (*states)[HL_N_STATES]; /* by bin: the nanoseconds in each; NULL if none was recorded */
} HlTimelineLane;

/* Cost over time, or over dumps, for each thread. It is what ranges and threads are chosen from, so
 * it ignores that much of the filter: it leaves out only idle threads and, of samples, other parts.
 * It never changes. */
typedef struct
{
  HlProjection *projection;
  HlTimelineQuery query;
  HlAxis axis;
  HlHeapClock clock;
  HlSpan extent; /* of the whole profile */
  HlDumps dumps; /* empty if there is time */

  guint32 n_bins;
  HlTimelineLane *lanes; /* by thread; one if there are no threads. Without cost, it has no bins */
  guint32 n_lanes;
  HlTimelineLane all; /* their sum */
  HlLiveBytes *live;  /* NULL unless the bins hold a level, that of a heap */
  double *running;    /* by bin: the mean number of threads that run; NULL if never two at once */
  guint32 most_running;
} HlTimeline;

typedef struct
{
  guint32 function;
  HlCost cost;
} HlTimelineEntry;

/* The position on an axis that a chart's coordinate stands for. */
static inline guint64
hl_timeline_to_position (double coordinate)
{
  return coordinate >= (double)G_MAXUINT64 ? G_MAXUINT64 : (guint64)MAX (coordinate, 0);
}

/* Whether a profile has time, the history of a heap, or several dumps. */
gboolean hl_timeline_suits (const HlProfile *profile);
/* Of the axis of a profile of samples. */
guint64 hl_timeline_get_length (const HlProfile *profile);
/* Covers SPAN with at most about MAX_BINS bins of a round width. */
HlTimelineQuery hl_timeline_plan (const HlProjection *projection, HlSpan span, guint32 max_bins);
/* Whether two projections give the same timeline. */
gboolean hl_timeline_is_same_for (const HlProjection *a, const HlProjection *b);
/* The longest period between samples, or 0 if none is stated. */
guint64 hl_timeline_get_period (const HlProfile *profile);
/* The least of 1, 2, 5, 10, 20… that is not below LEAST. */
guint64 hl_timeline_round_step (guint64 least);

/* NULL only if cancelled. */
HlTimeline *
hl_timeline_new (HlProjection *projection, const HlTimelineQuery *query, GCancellable *cancellable);
HlTimeline *hl_timeline_ref (HlTimeline *self);
void hl_timeline_unref (HlTimeline *self);

/* The lanes (guint32) that have cost: largest first, ties by name. */
GArray *hl_timeline_order_lanes (const HlTimeline *self);
HlSpan hl_timeline_get_bin_span (const HlTimeline *self, guint32 bin);
/* The last bin that starts at or before POSITION, or else the first. */
guint32 hl_timeline_find_bin (const HlTimeline *self, guint64 position);

/* FALSE for the snapshots of a heap, which cannot tell the peak of a range. */
gboolean hl_timeline_can_filter (const HlTimeline *self);
/* Makes FILTER keep the bins FIRST to LAST, as a time range or as parts. */
void
hl_timeline_filter_bins (const HlTimeline *self, guint32 first, guint32 last, HlFilter *filter);
/* Makes it keep the whole axis. */
void hl_timeline_unfilter (const HlTimeline *self, HlFilter *filter);
/* The spans (HlSpan) that FILTER keeps, in order; NULL if it does not restrict the axis. */
GArray *hl_timeline_get_kept_spans (const HlTimeline *self, const HlFilter *filter);

/* The LIMIT hottest functions (HlTimelineEntry) of a bin. LANE is HL_NONE for all. */
GArray *hl_timeline_list_hottest (const HlTimeline *self, guint32 lane, guint32 bin, guint limit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlTimeline, hl_timeline_unref)
