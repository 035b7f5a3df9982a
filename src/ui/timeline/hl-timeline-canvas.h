/* The canvas of the timeline. */

#pragma once

#include "charts/timeline/hl-timeline-layout.h"
#include "ui/widgets/hl-zoom-canvas.h"
#include "model/hl-selection.h"

/* Shows a timeline, which can be zoomed and panned, and sets a selection's filter from it.
 *
 * Signals:
 *   panned ()   another span is seen, or the same at another width
 */
#define HL_TYPE_TIMELINE_CANVAS (hl_timeline_canvas_get_type ())
G_DECLARE_FINAL_TYPE (HlTimelineCanvas, hl_timeline_canvas, HL, TIMELINE_CANVAS, HlZoomCanvas)

/* Takes LAYOUT, and references SELECTION. With NULL for both, it also zooms out. */
void hl_timeline_canvas_set_layout (HlTimelineCanvas *self,
                                    HlTimelineLayout *layout,
                                    HlSelection *selection);

/* What is seen of EXTENT, and how many bins suit that. */
HlSpan hl_timeline_canvas_get_span (HlTimelineCanvas *self, HlSpan extent);
guint32 hl_timeline_canvas_count_bins (HlTimelineCanvas *self);

gboolean hl_timeline_canvas_is_zoomed (HlTimelineCanvas *self);
/* The middle stays in place. */
void hl_timeline_canvas_zoom (HlTimelineCanvas *self, double factor);
void hl_timeline_canvas_show_span (HlTimelineCanvas *self, HlSpan span);
