/* The steps that give a call graph's boxes their places. */

#pragma once

#include "charts/graph/hl-graph-layout.h"

/* Sizes of text, against ordinary text. */
#define HL_GRAPH_NAME_SIZE 0.86
#define HL_GRAPH_SMALL_SIZE 0.8

#define HL_GRAPH_PADDING_X 8.0
#define HL_GRAPH_PADDING_Y 3.0
#define HL_GRAPH_LABEL_PADDING 6.0

/* Has dot place the boxes of LAYOUT, whose sizes are known, and route its edges. */
gboolean
hl_graph_place (HlGraphLayout *layout, HlDot *dot, GCancellable *cancellable, GError **error);
/* Moves a placed layout to the origin, and sets its size. */
void hl_graph_crop (HlGraphLayout *layout);
/* Multiplies the distances between the boxes of a placed layout, which nothing else sees yet. */
void hl_graph_stretch (HlGraphLayout *layout, HlPoint factor);
