/* The words and figures of a timeline, for people. */

#pragma once

#include "analysis/timeline/hl-timeline.h"

/* "Time", "Basic blocks" or "Dump" */
const char *hl_timeline_get_axis_title (const HlTimeline *timeline);
/* A position on the axis, exact to STEP: "1.25 s", "200 k". */
char *hl_format_axis_position (gboolean is_time, guint64 end, guint64 position, guint64 step);
char *hl_timeline_format_position (const HlTimeline *timeline, guint64 position, guint64 step);
/* "15.0 s – 30.0 s", or "Dumps 2 – 4, basic blocks 71,331 – 275,475". */
char *hl_timeline_describe_bins (const HlTimeline *timeline, guint32 first, guint32 last);
/* Lines of plain text on one bin. LANE is HL_NONE for all; HOTTEST may be NULL. */
char *hl_timeline_describe_bin (const HlTimeline *timeline,
                                guint32 lane,
                                guint32 bin,
                                const GArray *hottest);
const char *hl_timeline_name_state (HlThreadState state);
/* The scale of the line of running threads. */
char *hl_timeline_describe_running (const HlTimeline *timeline);
