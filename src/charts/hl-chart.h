/* A picture that is laid out and ready to export. It paints with the painter that its view uses. It
 * is exported on another thread, so it shares nothing that changes with a widget. */

#pragma once

#include "analysis/hl-projection.h"
#include "charts/hl-draw.h"

#define HL_TYPE_CHART (hl_chart_get_type ())
G_DECLARE_DERIVABLE_TYPE (HlChart, hl_chart, HL, CHART, GObject)

struct _HlChartClass
{
  GObjectClass parent_class;

  /* The size of the picture itself, cropped, without title and legend. */
  void (*measure) (HlChart *self, double *width, double *height);
  void (*paint) (HlChart *self, cairo_t *cr, const HlPalette *palette);

  /* Optional: a text form, such as "dot" or "tsv", and its writer. */
  const char *text_extension;
  void (*write_text) (HlChart *self, GString *text);
};

/* TITLE goes above the picture, with the projection's file, event and filters below it. */
void hl_chart_set_caption (HlChart *self, const char *title, HlProjection *projection);
/* Copies LEGEND. It goes under the picture, followed by the notes. */
void hl_chart_set_legend (HlChart *self, const HlLegend *legend);
void hl_chart_add_note (HlChart *self, const char *note);

/* The whole page: caption, picture, legend and notes. */
void hl_chart_measure_page (HlChart *self, double *width, double *height);
void hl_chart_paint_page (HlChart *self, cairo_t *cr, const HlPalette *palette);
/* The files that the chart was made from; NULL before it has a caption. */
char **hl_chart_list_inputs (HlChart *self);

/* The page as an image, SCALE pixels to a unit. */
cairo_surface_t *
hl_chart_render (HlChart *self, const HlPalette *palette, double scale, GError **error);
/* Writes PNG, SVG, PDF or the text form, as PATH's extension says. SCALE applies to PNG. */
gboolean hl_chart_export (
    HlChart *self, const char *path, const HlPalette *palette, double scale, GError **error);
