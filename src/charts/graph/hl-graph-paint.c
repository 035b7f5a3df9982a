#include "report/hl-describe.h"
#include "charts/graph/hl-graph-paint.h"

#include <glib/gi18n.h>
#include <math.h>

#include "charts/graph/hl-graph-place.h"
#include "report/graph/hl-graph-text.h"
#include "report/hl-search.h"

#define RADIUS 5.0
#define TAG_PLACES 6
#define FADED 0.3
/* Text that is fewer pixels high only costs time. */
#define MIN_TEXT_PIXELS 4.0

typedef struct
{
  const HlGraphLayout *layout;
  cairo_t *cr;
  const HlPalette *palette;
  const HlGraphMarks *marks;
  PangoLayout *name;
  PangoLayout *bold;
  PangoLayout *small;
  cairo_rectangle_t clip;
  gboolean has_text;
  double opacity; /* of what is being painted */
} Painter;

HlColor
hl_graph_layout_get_fill (const HlGraphLayout *self, guint index, const HlPalette *palette)
{
  const HlGraphNode *node = &self->graph->nodes[index];
  double change;

  if (node->function == HL_NONE)
    return palette->surface;
  if (self->graph->projection->base == NULL)
    return hl_palette_self_cost (palette, (double)node->self.now, self->most);
  /* The colour leaves out what only moved into the function or out of it. */
  change = hl_projection_get_self_news (self->graph->projection, node->function);
  if (change * hl_cost_pair_get_change (node->self) < 0
      || hl_cost_pair_get_change (node->self) == 0)
    change = 0;
  change = copysign (MIN (fabs (change), fabs (hl_cost_pair_get_change (node->self))), change);
  return hl_palette_change (palette,
                            change == 0 ? 0 : copysign (sqrt (fabs (change) / self->most), change));
}

HlColor
hl_graph_layout_get_ink (const HlGraphLayout *self, guint index, const HlPalette *palette)
{
  const HlGraphEdge *edge = &self->graph->edges[index];
  double change = hl_cost_pair_get_news (edge->cost, self->graph->projection);
  HlColor plain = palette->is_high_contrast ? palette->line
                                            : hl_color_mix (palette->background, palette->text,
                                                            0.38 + 0.2 * sqrt (edge->weight));

  if (self->graph->projection->base == NULL)
    return edge->is_hot ? hl_palette_heat (palette, 0.75) : plain;
  if (change == 0 || self->most == 0)
    return plain;
  return hl_color_mix (plain, hl_palette_change (palette, copysign (0.9, change)),
                       MIN (sqrt (fabs (change) / self->most), 1));
}

double
hl_graph_edge_get_width (const HlGraphEdge *edge)
{
  return (edge->is_hot ? 1.6 : 0.9) + 4.2 * pow (edge->weight, 0.7);
}

static void
use_color (const Painter *self, HlColor color)
{
  hl_draw_set_color (self->cr, hl_color_mix (self->palette->background, color, self->opacity));
}

static void
add_box (cairo_t *cr, cairo_rectangle_t box, double radius)
{
  hl_draw_rounded_rectangle (cr, box.x, box.y, box.width, box.height, radius);
}

/* Centres TEXT in BOX. */
static void
write_line (const Painter *self, PangoLayout *layout, const char *text, cairo_rectangle_t box)
{
  if (self->has_text)
    hl_draw_text (self->cr, layout, text, box.x + 1,
                  box.y + (box.height - hl_draw_get_line_height (layout)) / 2, box.width - 2,
                  PANGO_ALIGN_CENTER);
}

static gboolean
is_edge_lit (const Painter *self, guint index)
{
  const HlGraphEdge *edge = &self->layout->graph->edges[index];
  HlGraphItem hovered = self->marks->hovered;

  if (hovered.kind == HL_GRAPH_EDGE)
    return index == hovered.index;
  return hovered.kind == HL_GRAPH_NODE
         && (edge->from == hovered.index || edge->to == hovered.index);
}

static gboolean
is_hovering (const Painter *self)
{
  return self->marks->hovered.kind == HL_GRAPH_NODE;
}

static gboolean
is_node_lit (const Painter *self, guint index)
{
  const HlCallGraph *graph = self->layout->graph;

  for (guint i = 0; i < graph->n_edges; i++)
    if ((graph->edges[i].from == index || graph->edges[i].to == index) && is_edge_lit (self, i))
      return TRUE;
  return self->marks->hovered.kind == HL_GRAPH_NODE && self->marks->hovered.index == index;
}

static HlColor
get_cycle_fill (const HlPalette *palette)
{
  return hl_color_mix (palette->background, palette->text, 0.035);
}

static HlColor
get_ground (const Painter *self, HlPoint point)
{
  for (guint i = 0; i < self->layout->graph->n_cycles; i++)
    if (hl_box_contains (self->layout->cycles[i], point))
      return get_cycle_fill (self->palette);
  return self->palette->background;
}

static void
paint_cycle (Painter *self, cairo_rectangle_t box)
{
  const HlPalette *palette = self->palette;

  add_box (self->cr, box, 2 * RADIUS);
  use_color (self, get_cycle_fill (palette));
  cairo_fill_preserve (self->cr);
  use_color (self, hl_color_mix (palette->background, palette->text,
                                 palette->is_high_contrast ? 0.8 : 0.25));
  cairo_set_line_width (self->cr, 1);
  cairo_stroke (self->cr);
}

/* How much an outline's tag would cover. */
static guint
count_covered (const HlGraphLayout *layout, cairo_rectangle_t tag)
{
  guint count = 0;

  for (guint i = 0; i < layout->graph->n_edges; i++)
    {
      const GArray *points = layout->edges[i].points;

      count += hl_box_overlaps (tag, layout->edges[i].label_box) ? points->len : 0;
      for (guint j = 0; j < points->len; j++)
        count += hl_box_contains (hl_box_grow (tag, 3), g_array_index (points, HlPoint, j));
    }
  return count;
}

/* On the top or bottom of the outline, where it is least in the way. */
static void
name_cycle (Painter *self, cairo_rectangle_t box)
{
  /* Translators: the label of a group of functions that call each other. */
  const char *text = _ ("cycle");
  double width = hl_draw_measure_text (self->small, text) + 6;
  double height = self->layout->small_height - 1;
  guint least = G_MAXUINT;
  cairo_rectangle_t best = { 0 };

  for (int place = 0; place < 2 * TAG_PLACES && least > 0; place++)
    {
      cairo_rectangle_t tag
          = { box.x + RADIUS
                  + (box.width - width - 2 * RADIUS) * (place % TAG_PLACES) / (TAG_PLACES - 1),
              box.y + (place < TAG_PLACES ? 0 : box.height) - height / 2, width, height };
      guint covered = count_covered (self->layout, tag);

      if (covered < least)
        best = tag;
      least = MIN (least, covered);
    }
  add_box (self->cr, best, RADIUS);
  use_color (self, self->palette->background);
  cairo_fill (self->cr);
  use_color (self, self->palette->dim_text);
  write_line (self, self->small, text, best);
}

static void
paint_edge (Painter *self, guint index)
{
  const HlGraphEdge *edge = &self->layout->graph->edges[index];
  HlColor ink = hl_graph_layout_get_ink (self->layout, index, self->palette);

  use_color (self, is_edge_lit (self, index)
                       ? hl_color_mix (ink, self->palette->text, edge->is_hot ? 0.2 : 0.9)
                       : ink);
  hl_edge_shape_paint (&self->layout->edges[index], self->cr, hl_graph_edge_get_width (edge),
                       edge->is_folded || (edge->flags & HL_ARC_INDIRECT));
}

static void
paint_edge_label (Painter *self, guint index)
{
  const HlEdgeShape *shape = &self->layout->edges[index];
  cairo_rectangle_t box = shape->label_box;
  gboolean is_strong = self->layout->graph->edges[index].is_hot || is_edge_lit (self, index);

  if (!self->has_text || !hl_box_overlaps (box, self->clip))
    return;
  box.height = self->layout->small_height * g_strv_length (shape->label);
  /* Sideways it keeps close to its own edge, which runs below it. */
  if (self->layout->is_sideways)
    box.y += shape->label_box.height - box.height
             - hl_graph_edge_get_width (&self->layout->graph->edges[index]) / 2;

  HL_SVG_TITLE (self->cr, box,
                hl_graph_describe_edge (self->layout->graph, &self->layout->graph->edges[index]));

  /* A halo keeps it readable where another edge passes. */
  add_box (self->cr,
           (cairo_rectangle_t){ box.x + HL_GRAPH_LABEL_PADDING - 1, box.y + 1,
                                box.width - 2 * HL_GRAPH_LABEL_PADDING + 2, box.height - 2 },
           3);
  hl_draw_set_color (self->cr, hl_color_with_alpha (get_ground (self, hl_box_get_center (box)),
                                                    0.8 * self->opacity));
  cairo_fill (self->cr);
  use_color (self, is_strong ? self->palette->text : self->palette->dim_text);
  box.height = self->layout->small_height;
  for (guint i = 0; shape->label[i] != NULL; i++, box.y += box.height)
    write_line (self, self->small, shape->label[i], box);
}

static void
paint_recursion (const Painter *self, HlPoint center, double radius)
{
  cairo_t *cr = self->cr;

  cairo_new_path (cr);
  cairo_arc (cr, center.x, center.y, radius, -0.1 * G_PI, 1.5 * G_PI);
  cairo_set_line_width (cr, radius / 3);
  cairo_stroke (cr);
  cairo_move_to (cr, center.x + 0.8 * radius, center.y - radius);
  cairo_rel_line_to (cr, -0.9 * radius, 0.6 * radius);
  cairo_rel_line_to (cr, 0, -1.2 * radius);
  cairo_fill (cr);
}

static void
paint_strip (Painter *self, guint index, HlToward toward)
{
  const HlPalette *palette = self->palette;
  HlGraphItem hovered = self->marks->hovered;
  cairo_rectangle_t strip = hl_graph_layout_get_strip (self->layout, index, toward);
  gboolean is_hovered
      = hovered.index == index
        && hovered.kind
               == (toward == HL_TOWARD_CALLEES ? HL_GRAPH_OTHER_CALLEES : HL_GRAPH_OTHER_CALLERS);

  if (strip.height == 0)
    return;
  HL_SVG_TITLE (
      self->cr, strip,
      hl_graph_describe_others (self->layout->graph, &self->layout->graph->nodes[index], toward));
  cairo_save (self->cr);
  add_box (self->cr, self->layout->nodes[index].box, RADIUS);
  cairo_clip (self->cr);
  cairo_rectangle (self->cr, strip.x, strip.y, strip.width, strip.height);
  use_color (self, hl_color_mix (palette->background, palette->text, is_hovered ? 0.2 : 0.07));
  cairo_fill (self->cr);
  cairo_restore (self->cr);
  use_color (self, hl_color_mix (palette->dim_text, palette->text, is_hovered ? 1 : 0.3));
  strip.y -= toward == HL_TOWARD_CALLEES ? 0.7 : 0;
  write_line (self, self->small, self->layout->nodes[index].others[toward], strip);
}

static void
paint_node_text (Painter *self, guint index, HlColor fill)
{
  const HlGraphLayout *layout = self->layout;
  const HlGraphNode *node = &layout->graph->nodes[index];
  const HlNodeShape *shape = &layout->nodes[index];
  cairo_rectangle_t line = hl_graph_layout_get_strip (layout, index, HL_TOWARD_CALLERS);

  line.y += line.height + HL_GRAPH_PADDING_Y;
  line.height = layout->name_height;
  use_color (self, hl_color_get_text (fill));
  for (guint i = 0; shape->name[i] != NULL; i++, line.y += line.height)
    write_line (self, node->is_hot ? self->bold : self->name, shape->name[i], line);

  line.height = layout->small_height;
  write_line (self, self->small, shape->figures, line);
  if (node->is_recursive)
    paint_recursion (
        self, (HlPoint){ line.x + line.width - 0.75 * line.height, line.y + 0.55 * line.height },
        0.26 * line.height);
  line.y += line.height;
  if (shape->change != NULL)
    write_line (self, self->small, shape->change, line);
}

static void
paint_ring (Painter *self, cairo_rectangle_t box, double distance, double width, HlColor color)
{
  add_box (self->cr, hl_box_grow (box, distance), RADIUS + distance);
  use_color (self, color);
  cairo_set_line_width (self->cr, width);
  cairo_stroke (self->cr);
}

/* A box without its strips. */
static cairo_rectangle_t
get_body (const HlGraphLayout *layout, guint index)
{
  cairo_rectangle_t box = layout->nodes[index].box;
  double above = hl_graph_layout_get_strip (layout, index, HL_TOWARD_CALLERS).height;

  box.y += above;
  box.height -= above + hl_graph_layout_get_strip (layout, index, HL_TOWARD_CALLEES).height;
  return box;
}

static void
paint_node (Painter *self, guint index)
{
  const HlPalette *palette = self->palette;
  const HlGraphMarks *marks = self->marks;
  const HlCallGraph *graph = self->layout->graph;
  guint32 function = graph->nodes[index].function;
  cairo_rectangle_t box = self->layout->nodes[index].box;
  HlColor fill = hl_graph_layout_get_fill (self->layout, index, palette);
  gboolean is_in_one_run
      = function != HL_NONE && hl_describe_presence (graph->projection, function);
  gboolean is_center = function != HL_NONE && function == graph->center;
  gboolean is_strong = is_in_one_run || is_center || palette->is_high_contrast;
  const double dashes[] = { 4, 3 };

  if (function != HL_NONE && marks->search != NULL && *marks->search != '\0'
      && hl_search_matches_function (marks->search, &graph->projection->functions[function],
                                     self->layout->style.short_names))
    paint_ring (self, box, 2.5, 7, palette->match);

  add_box (self->cr, box, RADIUS);
  use_color (self, fill);
  cairo_fill (self->cr);
  paint_strip (self, index, HL_TOWARD_CALLEES);
  paint_strip (self, index, HL_TOWARD_CALLERS);
  HL_SVG_TITLE (self->cr, get_body (self->layout, index),
                hl_graph_describe_node (graph, &graph->nodes[index]));
  paint_node_text (self, index, fill);

  if (is_in_one_run && !(graph->projection->flags[function] & HL_FUNCTION_PRESENT))
    cairo_set_dash (self->cr, dashes, 2, 0);
  paint_ring (self, box, 0, is_strong ? 1.6 : 1,
              is_strong ? palette->text : hl_color_mix (fill, palette->text, 0.3));
  cairo_set_dash (self->cr, NULL, 0, 0);

  if (marks->selected.kind == HL_GRAPH_NODE && marks->selected.index == index)
    paint_ring (self, box, 2, 2.4, palette->accent);
}

static void
paint_nodes (Painter *self)
{
  const HlGraphMarks *marks = self->marks;

  for (guint i = 0; i < self->layout->graph->n_nodes; i++)
    {
      gboolean is_new = marks->shifts == NULL || isnan (marks->shifts[i].x);

      if (is_new && !hl_box_overlaps (hl_box_grow (self->layout->nodes[i].box, 8), self->clip))
        continue;
      self->opacity = is_hovering (self) && !is_node_lit (self, i) ? FADED + 0.15 : 1;
      cairo_save (self->cr);
      if (is_new)
        self->opacity *= 1 - marks->unseen;
      else
        cairo_translate (self->cr, marks->shifts[i].x * marks->unseen,
                         marks->shifts[i].y * marks->unseen);
      paint_node (self, i);
      cairo_restore (self->cr);
    }
}

/* The lightest first and the lit ones last, so that what matters lies on top. */
static void
paint_edges (Painter *self, void (*paint) (Painter *self, guint index))
{
  for (int is_lit = FALSE; is_lit <= TRUE; is_lit++)
    for (guint i = self->layout->graph->n_edges; i-- > 0;)
      if (is_edge_lit (self, i) == is_lit)
        {
          self->opacity
              = pow (1 - self->marks->unseen, 3) * (is_hovering (self) && !is_lit ? FADED : 1);
          paint (self, i);
        }
}

void
hl_graph_layout_paint (const HlGraphLayout *self,
                       cairo_t *cr,
                       const HlPalette *palette,
                       const HlGraphMarks *marks)
{
  g_autoptr (PangoLayout) name
      = hl_label_style_new_layout (&self->style, HL_GRAPH_NAME_SIZE, FALSE);
  g_autoptr (PangoLayout) bold = hl_label_style_new_layout (&self->style, HL_GRAPH_NAME_SIZE, TRUE);
  g_autoptr (PangoLayout) small
      = hl_label_style_new_layout (&self->style, HL_GRAPH_SMALL_SIZE, FALSE);
  Painter painter = { self, cr, palette, marks, name, bold, small };
  HlPoint line = { 0, self->small_height };
  double right, bottom;

  cairo_save (cr);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  cairo_clip_extents (cr, &painter.clip.x, &painter.clip.y, &right, &bottom);
  painter.clip.width = right - painter.clip.x;
  painter.clip.height = bottom - painter.clip.y;
  cairo_user_to_device_distance (cr, &line.x, &line.y);
  painter.has_text = fabs (line.y) >= MIN_TEXT_PIXELS;

  painter.opacity = pow (1 - marks->unseen, 3);
  for (guint i = 0; i < self->graph->n_cycles; i++)
    if (self->cycles[i].width > 0)
      {
        paint_cycle (&painter, self->cycles[i]);
        name_cycle (&painter, self->cycles[i]);
      }
  paint_edges (&painter, paint_edge);
  paint_edges (&painter, paint_edge_label);
  paint_nodes (&painter);
  cairo_restore (cr);
}

void
hl_graph_layout_sketch (const HlGraphLayout *self, cairo_t *cr, const HlPalette *palette)
{
  double pixel = 1;
  double unused = 0;

  cairo_device_to_user_distance (cr, &pixel, &unused);
  for (guint i = self->graph->n_edges; i-- > 0;)
    {
      const GArray *points = self->edges[i].points;

      for (guint j = 0; j < points->len; j += 3)
        cairo_line_to (cr, g_array_index (points, HlPoint, j).x,
                       g_array_index (points, HlPoint, j).y);
      hl_draw_set_color (cr, hl_graph_layout_get_ink (self, i, palette));
      cairo_set_line_width (cr, pixel * (self->graph->edges[i].is_hot ? 1.2 : 0.5));
      cairo_stroke (cr);
    }
  for (guint i = 0; i < self->graph->n_nodes; i++)
    {
      add_box (cr, self->nodes[i].box, RADIUS);
      hl_draw_set_color (
          cr, hl_color_mix (hl_graph_layout_get_fill (self, i, palette), palette->text, 0.15));
      cairo_fill (cr);
    }
}
