/* Dot gets numbered boxes of the right sizes, and never any text of a profile. */

#include "charts/hl-placement.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/hl-error.h"

#define POINTS_PER_INCH 72.0
#define CURVE_STEPS 12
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
append_edge (GString *text, const HlPlacement *self, guint index)
{
  const HlPlacedEdge *edge = &self->edges[index];
  const cairo_rectangle_t *label = &self->edges[index].shape->label_box;

  g_string_append_printf (
      text,
      "n%u->n%u[id=e%u weight=%d label=<<table border=\"0\" cellpadding=\"0\" cellspacing=\"0\" "
      "fixedsize=\"true\" width=\"%d\" height=\"%d\"><tr><td></td></tr></table>>]\n",
      edge->is_upward ? edge->to : edge->from, edge->is_upward ? edge->from : edge->to, index,
      edge->weight, (int)ceil (label->width), (int)ceil (label->height));
}

static char *
write_input (const HlPlacement *self, gboolean has_groups)
{
  GString *text = g_string_new ("digraph{graph[");

  g_string_append_printf (text, "rankdir=%s ", self->is_sideways ? "LR" : "TB");
  append_inches (text, "nodesep", self->is_sideways ? 6 : 8);
  append_inches (text, "ranksep", self->is_sideways ? 16 : 17);
  /* Ranked apart, a group can have a node beside it, with no room for the label between them. */
  if (self->n_groups > 0 && has_groups)
    g_string_append (text, "newrank=true ");
  if (self->n_edges > MANY_EDGES)
    g_string_append (text, "nslimit=2 nslimit1=2 mclimit=0.3 ");
  g_string_append (text, "]\nnode[shape=box fixedsize=true label=\"\"]\nedge[dir=none]\n");

  for (guint nth = 0; nth < self->n_nodes; nth++)
    {
      /* Sideways, dot puts the first nodes at the bottom. */
      guint i = self->is_sideways ? self->n_nodes - 1 - nth : nth;

      g_string_append_printf (text, "n%u[", i);
      append_inches (text, "width", self->nodes[i].box->width);
      append_inches (text, "height", self->nodes[i].box->height);
      g_string_append (text, "]\n");
    }
  for (guint group = 0; group < self->n_groups && has_groups; group++)
    {
      g_string_append_printf (text, "subgraph cluster%u{margin=7 ", group);
      for (guint i = 0; i < self->n_nodes; i++)
        if (self->nodes[i].group == group)
          g_string_append_printf (text, "n%u ", i);
      g_string_append (text, "}\n");
    }
  for (guint i = 0; i < self->n_edges; i++)
    append_edge (text, self, i);
  return g_string_free (g_string_append (text, "}\n"), FALSE);
}

static const char *
get_text (yajl_val object, const char *member)
{
  yajl_val value = yajl_tree_get (object, (const char *[]){ member, NULL }, yajl_t_string);

  return value != NULL ? value->u.string : "";
}

/* The "x,y" pairs of a member, with y turned downward. */
static GArray *
get_points (yajl_val object, const char *member)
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
get_index (yajl_val object, const char *member, const char *prefix, guint count)
{
  const char *text = get_text (object, member);
  guint64 index;

  if (count > 0 && g_str_has_prefix (text, prefix)
      && g_ascii_string_to_unsigned (text + strlen (prefix), 10, 0, count - 1, &index, NULL))
    return (guint32)index;
  return HL_NONE;
}

static gboolean
center_box (cairo_rectangle_t *box, yajl_val object, const char *member)
{
  g_autoptr (GArray) points = get_points (object, member);

  if (points->len == 0)
    return FALSE;
  box->x = g_array_index (points, HlPoint, 0).x - box->width / 2;
  box->y = g_array_index (points, HlPoint, 0).y - box->height / 2;
  return TRUE;
}

static gboolean
read_object (HlPlacement *self, yajl_val object)
{
  guint32 node = get_index (object, "name", "n", self->n_nodes);
  guint32 group = get_index (object, "name", "cluster", self->n_groups);
  g_autoptr (GArray) corners = get_points (object, "bb");

  if (group != HL_NONE && corners->len == 2)
    {
      const HlPoint *corner = &g_array_index (corners, HlPoint, 0);

      self->groups[group]
          = (cairo_rectangle_t){ corner[0].x, corner[1].y, corner[1].x - corner[0].x,
                                 corner[0].y - corner[1].y };
    }
  return node != HL_NONE && center_box (self->nodes[node].box, object, "pos");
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
read_edge (HlPlacement *self, yajl_val object)
{
  guint32 index = get_index (object, "id", "e", self->n_edges);
  g_autoptr (GArray) controls = get_points (object, "pos");
  HlPoint *c = (HlPoint *)(gpointer)controls->data;
  HlEdgeShape *shape;

  if (index == HL_NONE || controls->len < 4)
    return FALSE;
  for (guint i = 0; i < controls->len / 2 && self->edges[index].is_upward; i++)
    {
      HlPoint first = c[i];

      c[i] = c[controls->len - 1 - i];
      c[controls->len - 1 - i] = first;
    }

  shape = self->edges[index].shape;
  g_array_set_size (shape->points, 0);
  g_array_append_val (shape->points, c[0]);
  for (guint i = 0; i + 3 < controls->len; i += 3)
    flatten_curve (shape->points, c + i);
  return center_box (&shape->label_box, object, "lp");
}

/* How many of the objects in an array READ accepts. */
static guint
read_all (HlPlacement *self,
          yajl_val output,
          const char *member,
          gboolean (*read) (HlPlacement *self, yajl_val object))
{
  yajl_val list = yajl_tree_get (output, (const char *[]){ member, NULL }, yajl_t_array);
  guint count = 0;

  for (gsize i = 0; list != NULL && i < list->u.array.len; i++)
    count += read (self, list->u.array.values[i]);
  return count;
}

/* Every corner and point of a layout, to measure or move it. */
static void
visit_places (
    HlPlacement *self,
    void (*visit) (double *x, double *y, double width, double height, cairo_rectangle_t *bounds),
    cairo_rectangle_t *bounds)
{
  for (guint i = 0; i < self->n_nodes + self->n_edges + self->n_groups; i++)
    {
      guint edge = i - self->n_nodes;
      cairo_rectangle_t *box = i < self->n_nodes      ? self->nodes[i].box
                               : edge < self->n_edges ? &self->edges[edge].shape->label_box
                                                      : &self->groups[edge - self->n_edges];

      if (box->width > 0)
        visit (&box->x, &box->y, box->width, box->height, bounds);
    }
  for (guint i = 0; i < self->n_edges; i++)
    for (guint j = 0; j < self->edges[i].shape->points->len; j++)
      {
        HlPoint *point = &g_array_index (self->edges[i].shape->points, HlPoint, j);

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

HlPoint
hl_placement_crop (HlPlacement *self, double margin)
{
  cairo_rectangle_t bounds = *self->nodes[0].box;

  visit_places (self, include_place, &bounds);
  bounds = hl_box_grow (bounds, margin);
  visit_places (self, shift_place, &bounds);
  return (HlPoint){ bounds.width, bounds.height };
}

static gboolean
try_placing (
    HlPlacement *self, HlDot *dot, gboolean has_groups, GCancellable *cancellable, GError **error)
{
  g_autofree char *input = write_input (self, has_groups);
  g_auto (yajl_val) output = hl_dot_run (dot, input, HL_DOT_TIME_LIMIT_MS, cancellable, error);

  if (output == NULL)
    return FALSE;
  memset (self->groups, 0, self->n_groups * sizeof (cairo_rectangle_t));
  if (read_all (self, output, "objects", read_object) == self->n_nodes
      && read_all (self, output, "edges", read_edge) == self->n_edges)
    return TRUE;
  g_set_error_literal (error, HL_ERROR, HL_ERROR_DAMAGED,
                       _ ("Graphviz’s “dot” laid out only a part of the graph. Try another number "
                          "of functions."));
  return FALSE;
}

gboolean
hl_placement_run (HlPlacement *self, HlDot *dot, GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) failure = NULL;

  if (!try_placing (self, dot, TRUE, cancellable, &failure))
    {
      /* Dot's faults are nearly all in its clusters.  A graph without them is better than none. */
      if (self->n_groups == 0 || !g_error_matches (failure, HL_ERROR, HL_ERROR_DAMAGED))
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
      if (!try_placing (self, dot, FALSE, cancellable, error))
        return FALSE;
    }
  return TRUE;
}

void
hl_placement_clear (HlPlacement *self)
{
  g_free (self->nodes);
  g_free (self->edges);
}

void
hl_edge_shape_paint (const HlEdgeShape *self, cairo_t *cr, double width, gboolean is_dashed)
{
  const HlPoint *points = &g_array_index (self->points, HlPoint, 0);
  double head = 5.5 + 0.9 * width;
  double dashes[] = { 3 + width * 0.6, 2 + width * 0.15 };
  guint last = self->points->len - 1;
  HlPoint tip = points[last];
  double angle;

  while (last > 0 && hypot (tip.x - points[last].x, tip.y - points[last].y) < head)
    last--;
  angle = atan2 (tip.y - points[last].y, tip.x - points[last].x);

  cairo_move_to (cr, tip.x - 0.9 * head * cos (angle), tip.y - 0.9 * head * sin (angle));
  for (guint i = last + 1; i-- > 0;)
    cairo_line_to (cr, points[i].x, points[i].y);
  cairo_set_line_width (cr, width);
  cairo_set_dash (cr, dashes, is_dashed ? 2 : 0, 0);
  cairo_stroke (cr);
  cairo_set_dash (cr, NULL, 0, 0);

  cairo_save (cr);
  cairo_translate (cr, tip.x, tip.y);
  cairo_rotate (cr, angle);
  cairo_move_to (cr, 0, 0);
  cairo_line_to (cr, -head, 2.4 + 0.62 * width);
  cairo_line_to (cr, -head, -2.4 - 0.62 * width);
  cairo_fill (cr);
  cairo_restore (cr);
}
