#include "charts/graph/hl-graph-place.h"

#include <math.h>

#define MARGIN 4.0

static HlPlacement
describe (HlGraphLayout *layout)
{
  const HlCallGraph *graph = layout->graph;
  HlPlacement placement = { g_new0 (HlPlacedNode, graph->n_nodes),
                            g_new0 (HlPlacedEdge, graph->n_edges),
                            layout->cycles,
                            graph->n_nodes,
                            graph->n_edges,
                            graph->n_cycles,
                            layout->is_sideways };

  for (guint i = 0; i < graph->n_nodes; i++)
    placement.nodes[i] = (HlPlacedNode){ &layout->nodes[i].box, graph->nodes[i].cycle };
  for (guint i = 0; i < graph->n_edges; i++)
    {
      const HlGraphEdge *edge = &graph->edges[i];

      placement.edges[i] = (HlPlacedEdge){ edge->from, edge->to, edge->is_upward,
                                           edge->is_hot && !layout->is_sideways
                                               ? 8
                                               : 1 + (int)(4 * sqrt (edge->weight)),
                                           &layout->edges[i] };
    }
  return placement;
}

void
hl_graph_crop (HlGraphLayout *layout)
{
  g_auto (HlPlacement) placement = describe (layout);
  HlPoint size = hl_placement_crop (
      &placement, layout->graph->n_cycles > 0 ? layout->small_height / 2 + 1 : MARGIN);

  layout->width = size.x;
  layout->height = size.y;
}

gboolean
hl_graph_place (HlGraphLayout *layout, HlDot *dot, GCancellable *cancellable, GError **error)
{
  g_auto (HlPlacement) placement = describe (layout);

  if (!hl_placement_run (&placement, dot, cancellable, error))
    return FALSE;
  hl_graph_crop (layout);
  return TRUE;
}
