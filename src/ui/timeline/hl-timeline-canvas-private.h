#pragma once

#include "model/hl-job.h"
#include "ui/timeline/hl-timeline-canvas.h"

struct _HlTimelineCanvas
{
  HlCanvas parent_instance;

  HlTimelineLayout *layout;
  HlSelection *selection;

  /* What is seen, in fractions of the whole axis. */
  double start;
  double length;
  gboolean is_configuring;

  /* Positions on the axis, which outlast a change of bins. */
  int cursor_row;
  guint64 cursor;
  guint64 anchor; /* the fixed end of a range that is being chosen */
  gboolean is_dragging;
  gboolean is_extending; /* with the keyboard */
  double gesture_start;  /* `start` when a pan began */

  HlTimelineSpot hover;
  gboolean is_hovered;
  HlJob hottest_job;
  GArray *hottest; /* of the hovered bin; NULL until it is known */
};

HlTimelineViewport hl_timeline_canvas_get_viewport (HlTimelineCanvas *self);
/* Shows LENGTH of the axis from START, as far as that is possible. */
void hl_timeline_canvas_show (HlTimelineCanvas *self, double start, double length);
/* The first and last bin between the anchor and the cursor. */
void hl_timeline_canvas_get_range (HlTimelineCanvas *self, guint32 *bins);
