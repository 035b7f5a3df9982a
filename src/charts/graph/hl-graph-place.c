/* Dot gets numbered boxes of the right sizes, and never any text of a profile. */

#include "charts/graph/hl-graph-place.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/hl-error.h"
#include "charts/graph/hl-dot.h"

#define POINTS_PER_INCH 72.0
#define CURVE_STEPS 12
#define MARGIN 4.0
/* Beyond this many edges dot is told to give up early on the best order and straightness. */
#define MANY_EDGES 120

static void
append_inches (GString *text, const char *name, double points)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (
      text, "%s=%s ", name,
      g_ascii_formatd (number, sizeof number, "%.4f", points / POINTS_PER_INCH));
}

static void
append_edge (GString *text, const HlGraphLayout *layout, guint index)
{
  const HlGraphEdge *edge = &layout->graph->edges[index];
  const cairo_rectangle_t *label = &layout->edges[index].label_box;

  g_string_append_printf (
      text,
      "n%u->n%u[id=e%u weight=%d label=<<table border=\"0\" cellpadding=\"0\" cellspacing=\"0\" "
      "fixedsize=\"true\" width=\"%d\" height=\"%d\"><tr><td></td></tr></table>>]\n",
      edge->is_upward ? edge->to : edge->from, edge->is_upward ? edge->from : edge->to, index,
      edge->is_hot && !layout->is_sideways ? 8 : 1 + (int)(4 * sqrt (edge->weight)),
      (int)ceil (label->width), (int)ceil (label->height));
}

static char *
write_input (const HlGraphLayout *layout, gboolean groups_cycles)
{
  const HlCallGraph *graph = layout->graph;
  GString *text = g_string_new ("digraph{graph[");

  g_string_append_printf (text, "rankdir=%s ", layout->is_sideways ? "LR" : "TB");
  append_inches (text, "nodesep", layout->is_sideways ? 6 : 8);
  append_inches (text, "ranksep", layout->is_sideways ? 16 : 17);
  /* Ranked apart, a cycle can have a caller beside it, with no room for the label between them. */
  if (graph->n_cycles > 0 && groups_cycles)
    g_string_append (text, "newrank=true ");
  if (graph->n_edges > MANY_EDGES)
    g_string_append (text, "nslimit=2 nslimit1=2 mclimit=0.3 ");
  g_string_append (text, "]\nnode[shape=box fixedsize=true label=\"\"]\nedge[dir=none]\n");

  for (guint nth = 0; nth < graph->n_nodes; nth++)
    {
      /* Sideways, dot puts the first nodes at the bottom. */
      guint i = layout->is_sideways ? graph->n_nodes - 1 - nth : nth;

      g_string_append_printf (text, "n%u[", i);
      append_inches (text, "width", layout->nodes[i].box.width);
      append_inches (text, "height", layout->nodes[i].box.height);
      g_string_append (text, "]\n");
    }
  for (guint cycle = 0; cycle < graph->n_cycles && groups_cycles; cycle++)
    {
      g_string_append_printf (text, "subgraph cluster%u{margin=7 ", cycle);
      for (guint i = 0; i < graph->n_nodes; i++)
        if (graph->nodes[i].cycle == cycle)
          g_string_append_printf (text, "n%u ", i);
      g_string_append (text, "}\n");
    }
  for (guint i = 0; i < graph->n_edges; i++)
    append_edge (text, layout, i);
  return g_string_free (g_string_append (text, "}\n"), FALSE);
}

static const char *
get_text (JsonObject *object, const char *member)
{
  JsonNode *node = json_object_get_member (object, member);

  return node != NULL && json_node_get_value_type (node) == G_TYPE_STRING
             ? json_node_get_string (node)
             : "";
}

/* The "x,y" pairs of a member, with y turned downward. */
static GArray *
get_points (JsonObject *object, const char *member)
{
  GArray *points = g_array_new (FALSE, FALSE, sizeof (HlPoint));

  for (const char *at = get_text (object, member); *at != '\0'; at += strspn (at, ", "))
    {
      char *end;
      HlPoint point = { g_ascii_strtod (at, &end), 0 };

      if (end == at || *end != ',')
        break;
      point.y = -g_ascii_strtod (end + 1, &end);
      if (!isfinite (point.x + point.y))
        break;
      g_array_append_val (points, point);
      at = end;
    }
  return points;
}

/* The number in a member such as "n12", if that has PREFIX and is below COUNT; else HL_NONE. */
static guint32
get_index (JsonObject *object, const char *member, const char *prefix, guint count)
{
  const char *text = get_text (object, member);
  guint64 index;

  if (count > 0 && g_str_has_prefix (text, prefix)
      && g_ascii_string_to_unsigned (text + strlen (prefix), 10, 0, count - 1, &index, NULL))
    return (guint32)index;
  return HL_NONE;
}

static gboolean
center_box (cairo_rectangle_t *box, JsonObject *object, const char *member)
{
  g_autoptr (GArray) points = get_points (object, member);

  if (points->len == 0)
    return FALSE;
  box->x = g_array_index (points, HlPoint, 0).x - box->width / 2;
  box->y = g_array_index (points, HlPoint, 0).y - box->height / 2;
  return TRUE;
}

static gboolean
read_object (HlGraphLayout *layout, JsonObject *object)
{
  guint32 node = get_index (object, "name", "n", layout->graph->n_nodes);
  guint32 cycle = get_index (object, "name", "cluster", layout->graph->n_cycles);
  g_autoptr (GArray) corners = get_points (object, "bb");

  if (cycle != HL_NONE && corners->len == 2)
    {
      const HlPoint *corner = &g_array_index (corners, HlPoint, 0);

      layout->cycles[cycle]
          = (cairo_rectangle_t){ corner[0].x, corner[1].y, corner[1].x - corner[0].x,
                                 corner[0].y - corner[1].y };
    }
  return node != HL_NONE && center_box (&layout->nodes[node].box, object, "pos");
}

static void
flatten_curve (GArray *points, const HlPoint *c)
{
  for (int step = 1; step <= CURVE_STEPS; step++)
    {
      double t = (double)step / CURVE_STEPS;
      double u = 1 - t;
      double w[] = { u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t };
      HlPoint point = { w[0] * c[0].x + w[1] * c[1].x + w[2] * c[2].x + w[3] * c[3].x,
                        w[0] * c[0].y + w[1] * c[1].y + w[2] * c[2].y + w[3] * c[3].y };

      g_array_append_val (points, point);
    }
}

static gboolean
read_edge (HlGraphLayout *layout, JsonObject *object)
{
  guint32 index = get_index (object, "id", "e", layout->graph->n_edges);
  g_autoptr (GArray) controls = get_points (object, "pos");
  HlPoint *c = (HlPoint *)(gpointer)controls->data;
  HlEdgeShape *shape;

  if (index == HL_NONE || controls->len < 4)
    return FALSE;
  for (guint i = 0; i < controls->len / 2 && layout->graph->edges[index].is_upward; i++)
    {
      HlPoint first = c[i];

      c[i] = c[controls->len - 1 - i];
      c[controls->len - 1 - i] = first;
    }

  shape = &layout->edges[index];
  g_array_set_size (shape->points, 0);
  g_array_append_val (shape->points, c[0]);
  for (guint i = 0; i + 3 < controls->len; i += 3)
    flatten_curve (shape->points, c + i);
  return center_box (&shape->label_box, object, "lp");
}

/* How many of the objects in an array READ accepts. */
static guint
read_all (HlGraphLayout *layout,
          JsonObject *output,
          const char *member,
          gboolean (*read) (HlGraphLayout *layout, JsonObject *object))
{
  JsonNode *list = json_object_get_member (output, member);
  JsonArray *array
      = list != NULL && JSON_NODE_HOLDS_ARRAY (list) ? json_node_get_array (list) : NULL;
  guint count = 0;

  for (guint i = 0; array != NULL && i < json_array_get_length (array); i++)
    {
      JsonNode *element = json_array_get_element (array, i);

      count += JSON_NODE_HOLDS_OBJECT (element) && read (layout, json_node_get_object (element));
    }
  return count;
}

/* Every corner and point of a layout, to measure or move it. */
static void
visit_places (
    HlGraphLayout *layout,
    void (*visit) (double *x, double *y, double width, double height, cairo_rectangle_t *bounds),
    cairo_rectangle_t *bounds)
{
  const HlCallGraph *graph = layout->graph;

  for (guint i = 0; i < graph->n_nodes + graph->n_edges + graph->n_cycles; i++)
    {
      guint edge = i - graph->n_nodes;
      cairo_rectangle_t *box = i < graph->n_nodes      ? &layout->nodes[i].box
                               : edge < graph->n_edges ? &layout->edges[edge].label_box
                                                       : &layout->cycles[edge - graph->n_edges];

      if (box->width > 0)
        visit (&box->x, &box->y, box->width, box->height, bounds);
    }
  for (guint i = 0; i < graph->n_edges; i++)
    for (guint j = 0; j < layout->edges[i].points->len; j++)
      {
        HlPoint *point = &g_array_index (layout->edges[i].points, HlPoint, j);

        visit (&point->x, &point->y, 0, 0, bounds);
      }
}

static void
include_place (double *x, double *y, double width, double height, cairo_rectangle_t *bounds)
{
  double right = MAX (bounds->x + bounds->width, *x + width);
  double bottom = MAX (bounds->y + bounds->height, *y + height);

  bounds->x = MIN (bounds->x, *x);
  bounds->y = MIN (bounds->y, *y);
  bounds->width = right - bounds->x;
  bounds->height = bottom - bounds->y;
}

static void
shift_place (double *x, double *y, double width, double height, cairo_rectangle_t *bounds)
{
  *x -= bounds->x;
  *y -= bounds->y;
}

void
hl_graph_crop (HlGraphLayout *layout)
{
  cairo_rectangle_t bounds = layout->nodes[0].box;

  visit_places (layout, include_place, &bounds);
  bounds
      = hl_box_grow (bounds, layout->graph->n_cycles > 0 ? layout->small_height / 2 + 1 : MARGIN);
  visit_places (layout, shift_place, &bounds);
  layout->width = bounds.width;
  layout->height = bounds.height;
}

static gboolean
try_placing (HlGraphLayout *layout,
             gboolean groups_cycles,
             GCancellable *cancellable,
             GError **error)
{
  g_autofree char *input = write_input (layout, groups_cycles);
  g_autoptr (JsonObject) output = hl_dot_run (input, HL_DOT_TIME_LIMIT_MS, cancellable, error);

  if (output == NULL)
    return FALSE;
  memset (layout->cycles, 0, layout->graph->n_cycles * sizeof (cairo_rectangle_t));
  if (read_all (layout, output, "objects", read_object) == layout->graph->n_nodes
      && read_all (layout, output, "edges", read_edge) == layout->graph->n_edges)
    return TRUE;
  g_set_error_literal (error, HL_ERROR, HL_ERROR_DAMAGED,
                       _ ("Graphviz’s “dot” laid out only a part of the graph. Try another number "
                          "of functions."));
  return FALSE;
}

gboolean
hl_graph_place (HlGraphLayout *layout, GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) failure = NULL;

  if (!try_placing (layout, TRUE, cancellable, &failure))
    {
      /* Dot's faults are nearly all in its clusters.  A graph without them is better than none. */
      if (layout->graph->n_cycles == 0 || !g_error_matches (failure, HL_ERROR, HL_ERROR_DAMAGED))
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
      if (!try_placing (layout, FALSE, cancellable, error))
        return FALSE;
    }
  hl_graph_crop (layout);
  return TRUE;
}
