#include "charts/graph/hl-graph-layout.h"

#include <glib/gi18n.h>
#include <math.h>

#include "charts/graph/hl-graph-place.h"
#include "report/graph/hl-graph-text.h"
#include "report/hl-format.h"

/* The widest name on one line, in lines of its height. */
#define NAME_WIDTH 10.5
#define SIDEWAYS_NAME_WIDTH 12.0
#define FULL_NAME_WIDTH 16.0
#define MIN_FULL_COLOR_SHARE 0.05
#define MAX_NAME_LINES 3
#define MAX_FULL_NAME_LINES 5

static gboolean
may_break_before (const char *at)
{
  return strchr ("_.: ,/\\>-", at[-1]) != NULL
             ? strchr ("_:>", *at) == NULL
             : strchr ("(<'", *at) != NULL || (g_ascii_islower (at[-1]) && g_ascii_isupper (*at));
}

/* The end of the first line of TEXT: between two of its words, if that fills a third of WIDTH. */
static const char *
find_line_end (PangoLayout *layout, const char *text, double width)
{
  const char *end;
  int index;

  hl_draw_measure_text (layout, text);
  pango_layout_line_x_to_index (pango_layout_get_line_readonly (layout, 0),
                                (int)(width * PANGO_SCALE), &index, NULL);
  end = MAX (text + index, g_utf8_next_char (text));
  for (const char *at = end; at > text + (end - text) / 3; at--)
    if (may_break_before (at) && (*at & 0xc0) != 0x80)
      return at;
  return end;
}

/* Lines of about equal width. Only the last of MAX_LINES can be wider than WIDTH. */
static char **
wrap_name (PangoLayout *layout, const char *name, double width, guint max_lines)
{
  GPtrArray *lines = g_ptr_array_new ();
  double rest;

  while (lines->len + 1 < max_lines && (rest = hl_draw_measure_text (layout, name)) > width)
    {
      const char *end = find_line_end (layout, name, MIN (width, 1.3 * rest / ceil (rest / width)));

      g_ptr_array_add (lines, g_strndup (name, end - name));
      name = end;
    }
  g_ptr_array_add (lines, g_strdup (name));
  g_ptr_array_add (lines, NULL);
  return (char **)g_ptr_array_free (lines, FALSE);
}

static void
measure_node (HlGraphLayout *self, guint index, PangoLayout *large, PangoLayout *small)
{
  const HlCallGraph *graph = self->graph;
  const HlGraphNode *node = &graph->nodes[index];
  const HlLabelStyle *style = &self->style;
  HlNodeShape *shape = &self->nodes[index];
  double most = self->name_height
                * (!style->short_names ? FULL_NAME_WIDTH
                   : self->is_sideways ? SIDEWAYS_NAME_WIDTH
                                       : NAME_WIDTH);
  g_autofree char *name
      = node->function == HL_NONE
            ? g_strdup (_ ("Whole program"))
            : hl_label_style_get_name (style, &graph->projection->functions[node->function], large,
                                       most, HL_NAME_CUT_CLASS);
  char **const lines[] = { &shape->figures, &shape->change, &shape->others[0], &shape->others[1] };
  double width = 0;
  double height = 2 * HL_GRAPH_PADDING_Y;

  shape->name
      = wrap_name (large, name, most, style->short_names ? MAX_NAME_LINES : MAX_FULL_NAME_LINES);
  shape->figures = hl_graph_label_figures (graph, node, style->percent);
  shape->change = hl_graph_label_change (graph, node, style->percent);
  for (HlToward toward = HL_TOWARD_CALLEES; toward <= HL_TOWARD_CALLERS; toward++)
    shape->others[toward] = hl_graph_label_others (graph, node, toward, style->percent);

  for (guint i = 0; shape->name[i] != NULL; i++)
    {
      width = MAX (width, MIN (hl_draw_measure_text (large, shape->name[i]), 1.2 * most));
      height += self->name_height;
    }
  for (guint i = 0; i < G_N_ELEMENTS (lines); i++)
    if (*lines[i] != NULL)
      {
        /* The mark of recursion stands beside the figures. */
        double mark = i == 0 && node->is_recursive ? 2 * self->small_height : 0;

        width = MAX (width, hl_draw_measure_text (small, *lines[i]) + mark);
        height += self->small_height;
      }
  shape->box.width = ceil (width + 2 * HL_GRAPH_PADDING_X);
  shape->box.height = height;

  self->most = MAX (self->most, graph->projection->base != NULL
                                    ? fabs (hl_cost_pair_get_change (node->self))
                                    : (double)node->self.now);
}

/* A label is short in the direction of the calls, where room is scarce. */
static void
measure_edge (HlGraphLayout *self, guint index, PangoLayout *small)
{
  HlEdgeShape *shape = &self->edges[index];
  g_auto (GStrv) parts
      = hl_graph_label_edge (self->graph, &self->graph->edges[index], self->style.percent);
  g_autofree char *text = g_strjoinv (self->is_sideways ? "\n" : " · ", parts);

  shape->points = g_array_new (FALSE, FALSE, sizeof (HlPoint));
  shape->label = g_strsplit (text, "\n", -1);
  shape->label_box.height = self->is_sideways ? 6 : 0;
  for (guint i = 0; shape->label[i] != NULL; i++)
    {
      double width = hl_draw_measure_text (small, shape->label[i]) + 2 * HL_GRAPH_LABEL_PADDING;

      shape->label_box.width = MAX (shape->label_box.width, width);
      shape->label_box.height += self->small_height;
    }
}

static void
measure (HlGraphLayout *self)
{
  g_autoptr (PangoLayout) name
      = hl_label_style_new_layout (&self->style, HL_GRAPH_NAME_SIZE, FALSE);
  g_autoptr (PangoLayout) bold = hl_label_style_new_layout (&self->style, HL_GRAPH_NAME_SIZE, TRUE);
  g_autoptr (PangoLayout) small
      = hl_label_style_new_layout (&self->style, HL_GRAPH_SMALL_SIZE, FALSE);
  const HlCallGraph *graph = self->graph;

  /* Fonts leave more room between lines than a label needs. */
  self->name_height = hl_draw_get_line_height (name);
  self->small_height = round (hl_draw_get_line_height (small) * 0.9);

  for (guint i = 0; i < graph->n_nodes; i++)
    measure_node (self, i, graph->nodes[i].is_hot ? bold : name, small);
  for (guint i = 0; i < graph->n_edges; i++)
    measure_edge (self, i, small);

  /* The hottest of many lukewarm functions must not look alarming. */
  self->most
      = MAX (self->most, MIN_FULL_COLOR_SHARE
                             * (double)(graph->center != HL_NONE ? graph->nodes[0].total.now
                                                                 : graph->projection->total));
}

HlGraphLayout *
hl_graph_layout_new (HlCallGraph *graph,
                     const HlLabelStyle *style,
                     gboolean is_sideways,
                     HlDot *dot,
                     GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (HlGraphLayout) self = g_atomic_rc_box_new0 (HlGraphLayout);

  self->graph = hl_call_graph_ref (graph);
  hl_label_style_copy (&self->style, style);
  self->is_sideways = is_sideways;
  self->nodes = g_new0 (HlNodeShape, graph->n_nodes);
  self->edges = g_new0 (HlEdgeShape, graph->n_edges + 1);
  self->cycles = g_new0 (cairo_rectangle_t, graph->n_cycles + 1);

  measure (self);
  return hl_graph_place (self, dot, cancellable, error) ? g_steal_pointer (&self) : NULL;
}

HlGraphLayout *
hl_graph_layout_ref (HlGraphLayout *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_layout (gpointer data)
{
  HlGraphLayout *self = data;

  for (guint i = 0; i < self->graph->n_nodes; i++)
    {
      HlNodeShape *shape = &self->nodes[i];

      g_strfreev (shape->name);
      g_free (shape->figures);
      g_free (shape->change);
      g_free (shape->others[HL_TOWARD_CALLEES]);
      g_free (shape->others[HL_TOWARD_CALLERS]);
    }
  for (guint i = 0; i < self->graph->n_edges; i++)
    {
      g_array_unref (self->edges[i].points);
      g_strfreev (self->edges[i].label);
    }
  g_free (self->nodes);
  g_free (self->edges);
  g_free (self->cycles);
  hl_label_style_clear (&self->style);
  hl_call_graph_unref (self->graph);
}

void
hl_graph_layout_unref (HlGraphLayout *self)
{
  g_atomic_rc_box_release_full (self, clear_layout);
}

cairo_rectangle_t
hl_graph_layout_get_strip (const HlGraphLayout *self, guint node, HlToward toward)
{
  cairo_rectangle_t strip = self->nodes[node].box;
  double height = self->nodes[node].others[toward] != NULL ? self->small_height : 0;

  if (toward == HL_TOWARD_CALLEES)
    strip.y += strip.height - height;
  strip.height = height;
  return strip;
}

static double
measure_distance (const GArray *points, HlPoint point)
{
  double nearest = INFINITY;

  for (guint i = 1; i < points->len; i++)
    {
      HlPoint from = g_array_index (points, HlPoint, i - 1);
      double dx = g_array_index (points, HlPoint, i).x - from.x;
      double dy = g_array_index (points, HlPoint, i).y - from.y;
      double along
          = ((point.x - from.x) * dx + (point.y - from.y) * dy) / MAX (dx * dx + dy * dy, 1e-9);

      along = CLAMP (along, 0, 1);
      nearest = MIN (nearest, hypot (from.x + along * dx - point.x, from.y + along * dy - point.y));
    }
  return nearest;
}

HlGraphItem
hl_graph_layout_pick (const HlGraphLayout *self, HlPoint point, double slack)
{
  HlGraphItem item = { HL_GRAPH_NOTHING };

  for (guint i = 0; i < self->graph->n_nodes; i++)
    {
      if (hl_box_contains (hl_graph_layout_get_strip (self, i, HL_TOWARD_CALLEES), point))
        return (HlGraphItem){ HL_GRAPH_OTHER_CALLEES, i };
      if (hl_box_contains (hl_graph_layout_get_strip (self, i, HL_TOWARD_CALLERS), point))
        return (HlGraphItem){ HL_GRAPH_OTHER_CALLERS, i };
      if (hl_box_contains (self->nodes[i].box, point))
        return (HlGraphItem){ HL_GRAPH_NODE, i };
    }

  for (guint i = 0; i < self->graph->n_edges; i++)
    {
      double distance = measure_distance (self->edges[i].points, point);

      if (hl_box_contains (self->edges[i].label_box, point))
        distance = MIN (distance, slack / 2);
      if (distance < slack)
        {
          item = (HlGraphItem){ HL_GRAPH_EDGE, i };
          slack = distance;
        }
    }
  return item;
}

void
hl_graph_layout_get_legend (const HlGraphLayout *self, HlLegend *legend)
{
  const HlProjection *projection = self->graph->projection;

  if (projection->base == NULL)
    {
      hl_legend_init_self_cost (legend, projection, hl_cost_scale (1, self->most),
                                self->style.percent);
      return;
    }
  *legend = (HlLegend){
    .title = g_strdup (_ ("Change of self cost")),
    .low = hl_format_change (projection, -self->most, self->style.percent),
    .high = hl_format_change (projection, self->most, self->style.percent),
    .is_change = TRUE,
  };
}
