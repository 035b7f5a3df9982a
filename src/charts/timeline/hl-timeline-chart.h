/* The timeline as a picture. */

#pragma once

#include "charts/timeline/hl-timeline-layout.h"
#include "charts/hl-chart.h"

#define HL_TYPE_TIMELINE_CHART (hl_timeline_chart_get_type ())
G_DECLARE_FINAL_TYPE (HlTimelineChart, hl_timeline_chart, HL, TIMELINE_CHART, HlChart)

/* How many bins suit the width of the image. */
#define HL_TIMELINE_CHART_BINS 320

/* Shows SPAN of the axis for the first of LANES, and fades what the filter of PROJECTION leaves
 * out. */
HlChart *hl_timeline_chart_new (HlTimeline *timeline,
                                const GArray *lanes,
                                HlSpan span,
                                HlProjection *projection);
