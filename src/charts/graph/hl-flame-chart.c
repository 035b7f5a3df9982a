#include <glib/gi18n.h>

#include "charts/graph/hl-flame-picture.h"

/* A narrow tower, as of a recursion, would leave most of a picture blank below this row. */
#define USUAL_ROWS 30
#define LEAST_WIDE_SHARE 0.05

#define HL_TYPE_FLAME_CHART (hl_flame_chart_get_type ())
G_DECLARE_FINAL_TYPE (HlFlameChart, hl_flame_chart, HL, FLAME_CHART, HlChart)

struct _HlFlameChart
{
  HlChart parent_instance;

  HlLabelStyle style;
  HlFlamePicture picture;
  guint32 n_rows;
};

G_DEFINE_FINAL_TYPE (HlFlameChart, hl_flame_chart, HL_TYPE_CHART)

static void
hl_flame_chart_measure (HlChart *chart, double *width, double *height)
{
  const HlFlamePicture *picture = &HL_FLAME_CHART (chart)->picture;

  *width = picture->width;
  *height = picture->row_height * HL_FLAME_CHART (chart)->n_rows;
}

static void
hl_flame_chart_paint (HlChart *chart, cairo_t *cr, const HlPalette *palette)
{
  double width, height;

  hl_flame_chart_measure (chart, &width, &height);
  cairo_save (cr);
  cairo_rectangle (cr, 0, 0, width, height);
  cairo_clip (cr);
  hl_flame_picture_paint (&HL_FLAME_CHART (chart)->picture, cr, palette, &HL_FLAME_NO_MARKS);
  cairo_restore (cr);
}

static void
hl_flame_chart_finalize (GObject *object)
{
  HlFlameChart *self = HL_FLAME_CHART (object);

  hl_flame_unref (self->picture.flame);
  hl_label_style_clear (&self->style);
  G_OBJECT_CLASS (hl_flame_chart_parent_class)->finalize (object);
}

static void
hl_flame_chart_class_init (HlFlameChartClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = hl_flame_chart_finalize;
  HL_CHART_CLASS (klass)->measure = hl_flame_chart_measure;
  HL_CHART_CLASS (klass)->paint = hl_flame_chart_paint;
}

static void
hl_flame_chart_init (HlFlameChart *self)
{
}

static guint32
count_telling_rows (const HlFlame *flame)
{
  guint32 n_rows = USUAL_ROWS;

  for (guint32 i = 0; i < flame->n_frames; i++)
    if (flame->frames[i].width >= LEAST_WIDE_SHARE)
      n_rows = MAX (n_rows, flame->frames[i].row + 3);
  return MIN (n_rows, flame->n_rows);
}

HlChart *
hl_flame_chart_new (const HlFlamePicture *picture)
{
  HlFlameChart *self = g_object_new (HL_TYPE_FLAME_CHART, NULL);
  HlChart *chart = HL_CHART (self);
  HlFlame *flame = hl_flame_ref (picture->flame);
  g_autofree char *note = g_strdelimit (hl_flame_get_note (flame), "\n", ' ');
  HlLegend legend;

  hl_label_style_copy (&self->style, picture->style);
  hl_flame_picture_init (&self->picture, flame, &self->style, picture->width);
  hl_chart_set_caption (chart,
                        flame->is_bottom_up ? _ ("Flame graph, bottom-up") : _ ("Flame graph"),
                        flame->projection);
  hl_flame_picture_get_legend (picture, &legend);
  hl_chart_set_legend (chart, &legend);
  hl_legend_clear (&legend);
  hl_chart_add_note (chart, note);
  self->n_rows = count_telling_rows (flame);
  if (self->n_rows < flame->n_rows)
    hl_chart_add_note (
        chart, _ ("Deeper rows have only narrow frames, and are left out. Zoom in to see them."));
  return chart;
}
