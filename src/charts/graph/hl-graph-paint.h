/* Paints a call graph, for the screen and for exports. */

#pragma once

#include "charts/graph/hl-graph-layout.h"

/* What a view adds to the picture. A zeroed one adds nothing. */
typedef struct
{
  HlGraphItem selected;
  HlGraphItem hovered; /* for a node, all but it and its neighbours fade */
  const char *search;  /* may be NULL */

  /* On the way from one layout to the next: how far each node still is from its place, and how much
   * of what is new has yet to appear, from 1 to 0. A node that is new has a shift of NAN. */
  const HlPoint *shifts;
  double unseen;
} HlGraphMarks;

void hl_graph_layout_paint (const HlGraphLayout *self,
                            cairo_t *cr,
                            const HlPalette *palette,
                            const HlGraphMarks *marks);
/* Only boxes and lines, for a map. */
void hl_graph_layout_sketch (const HlGraphLayout *self, cairo_t *cr, const HlPalette *palette);

HlColor hl_graph_layout_get_fill (const HlGraphLayout *self, guint node, const HlPalette *palette);
HlColor hl_graph_layout_get_ink (const HlGraphLayout *self, guint edge, const HlPalette *palette);
double hl_graph_edge_get_width (const HlGraphEdge *edge);
