/* What the timeline's canvas shares with its handlers of input. */

#pragma once

#include "model/hl-job.h"
#include "ui/timeline/hl-timeline-canvas.h"

struct _HlTimelineCanvas
{
  HlZoomCanvas parent_instance;

  HlTimelineLayout *layout;
  HlSelection *selection;

  /* Positions on the axis, which outlast a change of bins. */
  int cursor_row;
  guint64 cursor;
  guint64 anchor; /* the fixed end of a range that is being chosen */
  gboolean is_dragging;
  gboolean is_extending; /* with the keyboard */

  HlTimelineSpot hover;
  gboolean is_hovered;
  HlJob hottest_job;
  GArray *hottest; /* of the hovered bin; NULL until it is known */
};

HlTimelineViewport hl_timeline_canvas_get_viewport (HlTimelineCanvas *self);
/* The first and last bin between the anchor and the cursor. */
void hl_timeline_canvas_get_range (HlTimelineCanvas *self, guint32 *bins);
