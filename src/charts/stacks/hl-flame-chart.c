#include <glib/gi18n.h>

#include "charts/stacks/hl-flame-picture.h"

#include "charts/hl-plain-chart.h"

/* A narrow tower, as of a recursion, would leave most of a picture blank below this row. */
#define USUAL_ROWS 30
#define LEAST_WIDE_SHARE 0.05

typedef struct
{
  HlLabelStyle style;
  HlFlamePicture picture;
} Page;

static void
paint_page (gconstpointer page, cairo_t *cr, const HlPalette *palette)
{
  hl_flame_picture_paint (&((const Page *)page)->picture, cr, palette, &HL_FLAME_NO_MARKS);
}

static void
free_page (gpointer data)
{
  Page *self = data;

  hl_flame_unref (self->picture.flame);
  hl_label_style_clear (&self->style);
  g_free (self);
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
  Page *self = g_new (Page, 1);
  HlFlame *flame = hl_flame_ref (picture->flame);
  guint32 n_rows = count_telling_rows (flame);
  HlChart *chart = hl_plain_chart_new (self, free_page, paint_page, picture->width,
                                       picture->row_height * n_rows);
  g_autofree char *note = g_strdelimit (hl_flame_get_note (flame), "\n", ' ');
  HlLegend legend;

  hl_label_style_copy (&self->style, picture->style);
  self->picture = *picture;
  self->picture.style = &self->style;
  hl_chart_set_caption (chart,
                        flame->is_bottom_up ? _ ("Flame graph, bottom-up") : _ ("Flame graph"),
                        flame->projection);
  hl_flame_picture_get_legend (picture, &legend);
  hl_chart_set_legend (chart, &legend);
  hl_legend_clear (&legend);
  hl_chart_add_note (chart, note);
  if (n_rows < flame->n_rows)
    hl_chart_add_note (chart, _ ("Deeper rows have only narrow frames, and are left out."));
  return chart;
}
