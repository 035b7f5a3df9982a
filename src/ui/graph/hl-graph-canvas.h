/* The canvas of the call graph. */

#pragma once

#include "charts/graph/hl-graph-paint.h"
#include "ui/widgets/hl-zoom-canvas.h"

/* Shows a graph's layout, and lets the user zoom and pan it. While some of it is out of sight, a
 * map stands in the corner. Signal: resized (). */
#define HL_TYPE_GRAPH_CANVAS (hl_graph_canvas_get_type ())
G_DECLARE_FINAL_TYPE (HlGraphCanvas, hl_graph_canvas, HL, GRAPH_CANVAS, HlZoomCanvas)

/* Nodes glide from their places in the old layout if IS_RELATED, which needs the same function
 * indexes. The picture is fitted, unless KEPT is a node of the old layout: that one then stays in
 * view at a legible size. LAYOUT may be NULL. */
void hl_graph_canvas_set_layout (HlGraphCanvas *self,
                                 HlGraphLayout *layout,
                                 gboolean is_related,
                                 guint32 kept);
HlGraphLayout *hl_graph_canvas_get_layout (HlGraphCanvas *self);

/* NODE may be HL_NONE. */
void hl_graph_canvas_set_selected (HlGraphCanvas *self, guint32 node);
void hl_graph_canvas_set_hovered (HlGraphCanvas *self, HlGraphItem item);
void hl_graph_canvas_set_search (HlGraphCanvas *self, const char *text);

HlGraphItem hl_graph_canvas_pick (HlGraphCanvas *self, HlPoint point);
/* The centre of a node in the widget. */
HlPoint hl_graph_canvas_locate (HlGraphCanvas *self, guint node);

void hl_graph_canvas_fit (HlGraphCanvas *self);
gboolean hl_graph_canvas_is_fitted (HlGraphCanvas *self);
void hl_graph_canvas_zoom (HlGraphCanvas *self, double factor);
/* Pans as little as it takes. */
void hl_graph_canvas_reveal (HlGraphCanvas *self, guint node);
