#pragma once

#include "charts/graph/hl-graph-layout.h"

/* Sizes of text, against ordinary text. */
#define HL_GRAPH_NAME_SIZE 0.86
#define HL_GRAPH_SMALL_SIZE 0.78

#define HL_GRAPH_PADDING_X 6.0
#define HL_GRAPH_PADDING_Y 2.0

/* Has dot place the boxes of LAYOUT, whose sizes are known, and route its edges. */
gboolean
hl_graph_place (HlGraphLayout *layout, double spread, GCancellable *cancellable, GError **error);
