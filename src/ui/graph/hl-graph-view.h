/* The call graph's view. */

#pragma once

#include "ui/hl-canvas-view.h"

/* The call graph: of the whole program, or around the selection's focus. */
#define HL_TYPE_GRAPH_VIEW (hl_graph_view_get_type ())
G_DECLARE_FINAL_TYPE (HlGraphView, hl_graph_view, HL, GRAPH_VIEW, HlCanvasView)
