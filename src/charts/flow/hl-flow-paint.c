#include <glib/gi18n.h>
#include <math.h>

#include "charts/hl-plain-chart.h"
#include "charts/flow/hl-flow-layout.h"
#include "profile/hl-short-names.h"
#include "report/hl-search.h"

#define RADIUS 4.0

typedef struct
{
  const HlFlowLayout *layout;
  cairo_t *cr;
  const HlPalette *palette;
  PangoLayout *code;
  PangoLayout *figures;
} Painter;

gboolean
hl_flow_box_matches (const HlFlowBox *self, const char *search)
{
  gboolean matches = hl_search_matches (search, self->heading);

  for (guint i = 0; i < self->lines->len && !matches; i++)
    matches = hl_search_matches (search, self->lines->pdata[i]);
  return matches && *search != '\0';
}

static void
paint_link (const Painter *self, guint index)
{
  const GArray *links = self->layout->graph.links;
  const HlBlockLink *link = &g_array_index (links, HlBlockLink, index);
  double share = hl_share (link->count, g_array_index (links, HlBlockLink, 0).count);

  hl_draw_set_color (self->cr, link->closes_loop ? hl_color_mix (
                                   self->palette->line, hl_palette_heat (self->palette, 0.8), 0.75)
                                                 : self->palette->line);
  hl_edge_shape_paint (&self->layout->edges[index], self->cr, 1 + 4 * sqrt (share), FALSE);
}

static void
paint_label (const Painter *self, const HlEdgeShape *shape)
{
  cairo_rectangle_t box = shape->label_box;

  for (char **line = shape->label; *line != NULL; line++, box.y += self->layout->line_height)
    {
      double width = hl_draw_measure_text (self->figures, *line);

      hl_draw_set_color (self->cr, hl_color_with_alpha (self->palette->background, 0.8));
      cairo_rectangle (self->cr, box.x + (box.width - width) / 2, box.y + 2, width,
                       self->layout->line_height - 2);
      cairo_fill (self->cr);
      hl_draw_set_color (self->cr, self->palette->dim_text);
      hl_draw_text (self->cr, self->figures, *line, box.x, box.y + 1, box.width,
                    PANGO_ALIGN_CENTER);
    }
}

static void
paint_box (const Painter *self, guint index, gboolean is_selected, gboolean is_match)
{
  const HlFlowLayout *layout = self->layout;
  const HlBlockNode *node = &g_array_index (layout->graph.nodes, HlBlockNode, index);
  const HlFlowBox *shape = &layout->boxes[index];
  const HlPalette *palette = self->palette;
  cairo_rectangle_t box = shape->box;
  HlColor fill = is_match ? palette->match
                 : node->is_cold
                     ? palette->background
                     : hl_palette_self_cost (palette, (double)node->self + (double)node->calls,
                                             (double)layout->most);
  double x = box.x + HL_FLOW_PADDING, width = box.width - 2 * HL_FLOW_PADDING;
  cairo_t *cr = self->cr;

  HL_SVG_TITLE (cr, box, hl_flow_layout_describe (layout, index));
  cairo_save (cr);
  hl_draw_rounded_rectangle (cr, box.x, box.y, box.width, box.height, RADIUS);
  cairo_clip (cr);
  hl_draw_set_color (cr, hl_color_mix (palette->background, fill, 0.18));
  cairo_paint (cr);
  hl_draw_set_color (cr, fill);
  cairo_rectangle (cr, box.x, box.y, box.width, layout->line_height + 2);
  cairo_fill (cr);
  cairo_restore (cr);

  hl_draw_rounded_rectangle (cr, box.x, box.y, box.width, box.height, RADIUS);
  hl_draw_set_color (cr, is_selected ? palette->accent : palette->line);
  cairo_set_line_width (cr, is_selected ? 2.5 : 1);
  cairo_set_dash (cr, (double[]){ 3, 2 }, node->is_cold ? 2 : 0, 0);
  cairo_stroke (cr);
  cairo_set_dash (cr, NULL, 0, 0);

  hl_draw_set_color (cr, node->is_cold && !is_match ? palette->dim_text : hl_color_get_text (fill));
  hl_draw_text (cr, self->figures, shape->heading, x, box.y + 1, width, PANGO_ALIGN_LEFT);
  hl_draw_set_color (cr, palette->text);
  for (guint i = 0; i < shape->lines->len; i++)
    hl_draw_text (cr, self->code, shape->lines->pdata[i], x,
                  box.y + (i + 1) * layout->line_height + 4, width, PANGO_ALIGN_LEFT);
}

void
hl_flow_layout_paint (const HlFlowLayout *self,
                      cairo_t *cr,
                      const HlPalette *palette,
                      guint32 selected,
                      const char *search)
{
  g_autoptr (PangoLayout) code = hl_flow_layout_new_text (self, TRUE);
  g_autoptr (PangoLayout) figures = hl_flow_layout_new_text (self, FALSE);
  Painter painter = { self, cr, palette, code, figures };
  cairo_rectangle_t clip;

  cairo_clip_extents (cr, &clip.x, &clip.y, &clip.width, &clip.height);
  clip.width -= clip.x;
  clip.height -= clip.y;
  for (guint i = self->graph.links->len; i-- > 0;)
    paint_link (&painter, i);
  for (guint i = self->graph.links->len; i-- > 0;)
    if (hl_box_overlaps (self->edges[i].label_box, clip))
      paint_label (&painter, &self->edges[i]);
  for (guint i = 0; i < self->graph.nodes->len; i++)
    if (hl_box_overlaps (self->boxes[i].box, clip))
      paint_box (&painter, i, i == selected,
                 search != NULL && hl_flow_box_matches (&self->boxes[i], search));
}

static void
paint_page (gconstpointer layout, cairo_t *cr, const HlPalette *palette)
{
  hl_flow_layout_paint (layout, cr, palette, HL_NONE, NULL);
}

HlChart *
hl_flow_chart_new (HlFlowLayout *layout)
{
  HlProjection *projection = layout->blocks->projection;
  const HlFunction *function = &projection->functions[layout->blocks->code->function];
  HlChart *chart
      = hl_plain_chart_new (hl_flow_layout_ref (layout), (GDestroyNotify)hl_flow_layout_unref,
                            paint_page, layout->size.x, layout->size.y);
  g_autofree char *name = layout->style.short_names ? hl_function_get_short_name (function)
                                                    : g_strdup (function->name);
  g_autofree char *title = g_strdup_printf (_ ("Control flow of %s"), name);
  g_autofree char *note = g_strdelimit (hl_flow_layout_get_note (layout), "\n", ' ');
  HlLegend legend;

  hl_chart_set_caption (chart, title, projection);
  hl_flow_layout_get_legend (layout, &legend);
  hl_chart_set_legend (chart, &legend);
  hl_legend_clear (&legend);
  hl_chart_add_note (chart, note);
  return chart;
}
