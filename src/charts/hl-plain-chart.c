#include "charts/hl-plain-chart.h"

#define HL_TYPE_PLAIN_CHART (hl_plain_chart_get_type ())
G_DECLARE_FINAL_TYPE (HlPlainChart, hl_plain_chart, HL, PLAIN_CHART, HlChart)

struct _HlPlainChart
{
  HlChart parent_instance;

  gpointer picture;
  GDestroyNotify free_picture;
  HlPaintFunc paint;
  double width;
  double height;
};

G_DEFINE_FINAL_TYPE (HlPlainChart, hl_plain_chart, HL_TYPE_CHART)

static void
hl_plain_chart_measure (HlChart *chart, double *width, double *height)
{
  *width = HL_PLAIN_CHART (chart)->width;
  *height = HL_PLAIN_CHART (chart)->height;
}

static void
hl_plain_chart_paint (HlChart *chart, cairo_t *cr, const HlPalette *palette)
{
  HlPlainChart *self = HL_PLAIN_CHART (chart);

  cairo_save (cr);
  cairo_rectangle (cr, 0, 0, self->width, self->height);
  cairo_clip (cr);
  self->paint (self->picture, cr, palette);
  cairo_restore (cr);
}

static void
hl_plain_chart_finalize (GObject *object)
{
  HL_PLAIN_CHART (object)->free_picture (HL_PLAIN_CHART (object)->picture);

  G_OBJECT_CLASS (hl_plain_chart_parent_class)->finalize (object);
}

static void
hl_plain_chart_class_init (HlPlainChartClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = hl_plain_chart_finalize;
  HL_CHART_CLASS (klass)->measure = hl_plain_chart_measure;
  HL_CHART_CLASS (klass)->paint = hl_plain_chart_paint;
}

static void
hl_plain_chart_init (HlPlainChart *self)
{
}

HlChart *
hl_plain_chart_new (
    gpointer picture, GDestroyNotify free_picture, HlPaintFunc paint, double width, double height)
{
  HlPlainChart *self = g_object_new (HL_TYPE_PLAIN_CHART, NULL);

  self->picture = picture;
  self->free_picture = free_picture;
  self->paint = paint;
  self->width = width;
  self->height = height;
  return HL_CHART (self);
}
