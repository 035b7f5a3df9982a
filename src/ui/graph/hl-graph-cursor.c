#include "ui/graph/hl-graph-cursor.h"

#include <math.h>

/* A node's centre: x across the flow of calls, and y with it. */
static HlPoint
get_place (const HlGraphLayout *layout, guint node)
{
  HlPoint center = hl_box_get_center (layout->nodes[node].box);

  return layout->is_sideways ? (HlPoint){ center.y, center.x } : center;
}

static HlGraphCursor
move_along (HlGraphCursor cursor, const HlCallGraph *graph, gboolean is_forward)
{
  HlGraphCursor next = cursor;

  for (guint i = graph->n_edges; i-- > 0;)
    {
      const HlGraphEdge *edge = &graph->edges[i];
      gboolean is_outgoing = is_forward != edge->is_upward;

      if ((is_outgoing ? edge->from : edge->to) != cursor.node)
        continue;
      next = (HlGraphCursor){ is_outgoing ? edge->to : edge->from, i };
      if (i == cursor.edge)
        break;
    }
  return next;
}

static guint32
get_other_end (const HlGraphEdge *edge, guint node)
{
  return edge->from == node ? edge->to : edge->to == node ? edge->from : HL_NONE;
}

static HlGraphCursor
move_across (HlGraphCursor cursor, const HlGraphLayout *layout, double sign)
{
  const HlCallGraph *graph = layout->graph;
  HlPoint here = get_place (layout, cursor.node);
  guint32 pivot
      = cursor.edge != HL_NONE ? get_other_end (&graph->edges[cursor.edge], cursor.node) : HL_NONE;
  HlGraphCursor next = cursor;
  double nearest = INFINITY;

  for (guint i = 0; i < graph->n_edges && pivot != HL_NONE; i++)
    {
      guint32 node = get_other_end (&graph->edges[i], pivot);
      double distance = node != HL_NONE ? sign * (get_place (layout, node).x - here.x) : 0;
      gboolean is_alike
          = (graph->edges[i].from == pivot) == (graph->edges[cursor.edge].from == pivot);

      if (is_alike && distance > 0 && distance < nearest)
        {
          next = (HlGraphCursor){ node, i };
          nearest = distance;
        }
    }
  if (next.node != cursor.node)
    return next;

  for (guint node = 0; node < graph->n_nodes; node++)
    {
      HlPoint there = get_place (layout, node);
      double distance = fabs (there.x - here.x) + 8 * fabs (there.y - here.y);

      if (sign * (there.x - here.x) > 0 && distance < nearest)
        {
          next = (HlGraphCursor){ node, HL_NONE };
          nearest = distance;
        }
    }
  return next;
}

HlGraphCursor
hl_graph_cursor_move (HlGraphCursor cursor, const HlGraphLayout *layout, GtkDirectionType direction)
{
  gboolean is_vertical = direction == GTK_DIR_UP || direction == GTK_DIR_DOWN;
  gboolean is_forward = direction == GTK_DIR_DOWN || direction == GTK_DIR_RIGHT;

  if (cursor.node == HL_NONE)
    return (HlGraphCursor){ 0, HL_NONE };
  if (is_vertical != layout->is_sideways)
    return move_along (cursor, layout->graph, is_forward);
  return move_across (cursor, layout, is_forward ? 1 : -1);
}
