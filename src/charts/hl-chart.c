#include "charts/hl-chart.h"

#include <math.h>

#include "report/hl-describe.h"

#define MARGIN 20.0
#define GAP 12.0
#define NARROWEST_PAGE 560.0
#define TITLE_FONT "Cantarell, Sans Bold 13"
#define MOST_TEXT_LINES 4

typedef struct
{
  char *title;
  char *subtitle;
  char **inputs;
  HlLegend legend;
  gboolean has_legend;
  GPtrArray *notes;
} HlChartPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (HlChart, hl_chart, G_TYPE_OBJECT)

static void
hl_chart_finalize (GObject *object)
{
  HlChartPrivate *priv = hl_chart_get_instance_private (HL_CHART (object));

  g_free (priv->title);
  g_free (priv->subtitle);
  g_strfreev (priv->inputs);
  hl_legend_clear (&priv->legend);
  g_ptr_array_unref (priv->notes);

  G_OBJECT_CLASS (hl_chart_parent_class)->finalize (object);
}

static void
hl_chart_class_init (HlChartClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = hl_chart_finalize;
}

static void
hl_chart_init (HlChart *self)
{
  HlChartPrivate *priv = hl_chart_get_instance_private (self);

  priv->notes = g_ptr_array_new_with_free_func (g_free);
}

void
hl_chart_set_caption (HlChart *self, const char *title, HlProjection *projection)
{
  HlChartPrivate *priv = hl_chart_get_instance_private (self);
  g_autoptr (GStrvBuilder) inputs = g_strv_builder_new ();

  g_free (priv->title);
  g_free (priv->subtitle);
  g_strfreev (priv->inputs);
  priv->title = g_strdup (title);
  priv->subtitle = hl_describe_projection (projection);
  for (const HlProjection *side = projection; side != NULL; side = side->base)
    g_strv_builder_addv (inputs, (const char **)side->profile->paths);
  priv->inputs = g_strv_builder_end (inputs);
}

void
hl_chart_set_legend (HlChart *self, const HlLegend *legend)
{
  HlChartPrivate *priv = hl_chart_get_instance_private (self);

  hl_legend_clear (&priv->legend);
  priv->legend = *legend;
  priv->legend.title = g_strdup (legend->title);
  priv->legend.low = g_strdup (legend->low);
  priv->legend.high = g_strdup (legend->high);
  priv->has_legend = TRUE;
}

void
hl_chart_add_note (HlChart *self, const char *note)
{
  HlChartPrivate *priv = hl_chart_get_instance_private (self);

  g_ptr_array_add (priv->notes, g_strdup (note));
}

char **
hl_chart_list_inputs (HlChart *self)
{
  HlChartPrivate *priv = hl_chart_get_instance_private (self);

  return g_strdupv (priv->inputs);
}

/* Wraps TEXT at Y, and gives the y below it. CR is NULL to measure only. */
static double
place_text (
    cairo_t *cr, PangoLayout *layout, const char *text, double y, double width, HlColor color)
{
  int height;

  if (text == NULL)
    return y;
  pango_layout_set_alignment (layout, PANGO_ALIGN_LEFT);
  pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_width (layout, pango_units_from_double (MIN (width, 1e6)));
  pango_layout_set_height (layout, -MOST_TEXT_LINES);
  pango_layout_set_text (layout, text, -1);
  pango_layout_get_pixel_size (layout, NULL, &height);
  if (cr != NULL)
    {
      hl_draw_set_color (cr, color);
      hl_draw_layout (cr, layout, MARGIN, y);
    }
  return y + height + 2;
}

static void
paint_picture (HlChart *self, cairo_t *cr, const HlPalette *palette, const cairo_rectangle_t *area)
{
  cairo_save (cr);
  cairo_translate (cr, area->x, area->y);
  /* Strokes along the picture's edge reach a little beyond it. */
  cairo_rectangle (cr, -GAP / 2, -GAP / 2, area->width + GAP, area->height + GAP);
  cairo_clip (cr);
  HL_CHART_GET_CLASS (self)->paint (self, cr, palette);
  cairo_restore (cr);
}

/* Measuring and painting are one walk down the page, so they cannot disagree. */
static void
place_page (
    HlChart *self, cairo_t *cr, const HlPalette *palette, double *page_width, double *page_height)
{
  HlChartPrivate *priv = hl_chart_get_instance_private (self);
  g_autoptr (PangoFontDescription) title_font = pango_font_description_from_string (TITLE_FONT);
  g_autoptr (PangoLayout) title = hl_draw_new_layout (title_font);
  g_autoptr (PangoLayout) text = hl_draw_new_layout (NULL);
  cairo_rectangle_t picture;
  double width, y = MARGIN;

  HL_CHART_GET_CLASS (self)->measure (self, &picture.width, &picture.height);
  width = ceil (MAX (picture.width, NARROWEST_PAGE));
  if (priv->has_legend)
    width = MAX (width, hl_legend_measure (&priv->legend, text));

  y = place_text (cr, title, priv->title, y, width, palette->text);
  y = place_text (cr, text, priv->subtitle, y, width, palette->dim_text);

  picture.x = MARGIN + floor ((width - picture.width) / 2);
  picture.y = y + GAP;
  if (cr != NULL)
    paint_picture (self, cr, palette, &picture);
  y = picture.y + ceil (picture.height) + (priv->has_legend || priv->notes->len > 0 ? GAP : 0);

  if (priv->has_legend)
    {
      if (cr != NULL)
        hl_legend_paint (&priv->legend, cr, text, palette, MARGIN, y);
      y += hl_draw_get_line_height (text) + GAP / 2;
    }
  for (guint i = 0; i < priv->notes->len; i++)
    y = place_text (cr, text, priv->notes->pdata[i], y, width, palette->dim_text);

  *page_width = width + 2 * MARGIN;
  *page_height = y + MARGIN;
}

void
hl_chart_measure_page (HlChart *self, double *width, double *height)
{
  place_page (self, NULL, hl_palette_get (FALSE, FALSE), width, height);
}

void
hl_chart_paint_page (HlChart *self, cairo_t *cr, const HlPalette *palette)
{
  double width, height;

  hl_draw_set_color (cr, palette->background);
  cairo_paint (cr);
  place_page (self, cr, palette, &width, &height);
}
