/* Moves the boxes of a layout apart without resizing them. Asking dot for more room instead would
 * give another picture, often a wider one. */

#include <math.h>

#include "charts/graph/hl-graph-place.h"

static HlPoint
scale_point (HlPoint point, HlPoint factor)
{
  return (HlPoint){ point.x * factor.x, point.y * factor.y };
}

static void
move_box (cairo_rectangle_t *box, HlPoint from, HlPoint to)
{
  box->x += to.x - from.x;
  box->y += to.y - from.y;
}

/* What keeps POINT on BOX, which does not grow with the space around it. */
static HlPoint
get_pull (cairo_rectangle_t box, HlPoint point, HlPoint factor)
{
  HlPoint center = hl_box_get_center (box);

  return (HlPoint){ (center.x - point.x) * (factor.x - 1), (center.y - point.y) * (factor.y - 1) };
}

static double
get_distance (HlPoint a, HlPoint b)
{
  return hypot (a.x - b.x, a.y - b.y);
}

static void
stretch_edge (HlGraphLayout *layout, guint index, HlPoint factor)
{
  const HlGraphEdge *edge = &layout->graph->edges[index];
  HlEdgeShape *shape = &layout->edges[index];
  HlPoint *points = &g_array_index (shape->points, HlPoint, 0);
  guint last = shape->points->len - 1;
  HlPoint tail = get_pull (layout->nodes[edge->from].box, points[0], factor);
  HlPoint head = get_pull (layout->nodes[edge->to].box, points[last], factor);
  HlPoint label = hl_box_get_center (shape->label_box);
  HlPoint previous = points[0];
  HlPoint anchor;
  guint nearest = 0;
  double length = 0;
  double walked = 0;

  /* Dot puts a label to the right of its edge, or above it. */
  if (layout->is_sideways)
    label.y += shape->label_box.height / 2;
  else
    label.x -= shape->label_box.width / 2;
  for (guint i = 1; i <= last; i++)
    {
      length += get_distance (points[i - 1], points[i]);
      if (get_distance (points[i], label) < get_distance (points[nearest], label))
        nearest = i;
    }
  anchor = points[nearest];

  for (guint i = 0; i <= last; i++)
    {
      double along;

      walked += get_distance (previous, points[i]);
      along = walked / MAX (length, 1e-9);
      previous = points[i];
      points[i] = scale_point (points[i], factor);
      points[i].x += tail.x + along * (head.x - tail.x);
      points[i].y += tail.y + along * (head.y - tail.y);
    }
  move_box (&shape->label_box, anchor, points[nearest]);
}

void
hl_graph_stretch (HlGraphLayout *layout, HlPoint factor)
{
  const HlCallGraph *graph = layout->graph;

  for (guint i = 0; i < graph->n_edges; i++)
    stretch_edge (layout, i, factor);
  for (guint i = 0; i < graph->n_nodes; i++)
    {
      HlPoint center = hl_box_get_center (layout->nodes[i].box);

      move_box (&layout->nodes[i].box, center, scale_point (center, factor));
    }
  for (guint i = 0; i < graph->n_cycles; i++)
    {
      cairo_rectangle_t *box = &layout->cycles[i];

      *box = (cairo_rectangle_t){ box->x * factor.x, box->y * factor.y, box->width * factor.x,
                                  box->height * factor.y };
    }
  hl_graph_crop (layout);
}
