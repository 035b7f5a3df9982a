/* Text, shapes and legends that all charts draw alike. */

#pragma once

#include <pango/pangocairo.h>

#include "charts/hl-palette.h"
#include "profile/hl-name-steps.h"
#include "charts/hl-svg.h"

/* The font of charts that no window styles. */
#define HL_DEFAULT_FONT "Cantarell, Sans 10"

/* A single-line layout for the calling thread. FONT may be NULL; its points are 96 dpi pixels. Text
 * measures the same at any zoom and on any surface. */
PangoLayout *hl_draw_new_layout (const PangoFontDescription *font);
double hl_draw_measure_text (PangoLayout *layout, const char *text);
double hl_draw_get_line_height (PangoLayout *layout);
/* All text is drawn through this, so that it stays text in an SVG. */
void hl_draw_layout (cairo_t *cr, PangoLayout *layout, double x, double y);
/* Draws plain TEXT, aligned and ellipsized within WIDTH from X, with its top at Y. */
void hl_draw_text (cairo_t *cr,
                   PangoLayout *layout,
                   const char *text,
                   double x,
                   double y,
                   double width,
                   PangoAlignment alignment);

void hl_draw_set_color (cairo_t *cr, HlColor color);
/* Adds a path. */
void hl_draw_rounded_rectangle (
    cairo_t *cr, double x, double y, double width, double height, double radius);

#define HL_LEGEND_MAX_KEYS 8

/* The key to a ramp, "title  low ▁▃▅▇ high", and to single colours: "■ word". */
typedef struct
{
  char *title;
  char *low; /* NULL for no ramp */
  char *high;
  gboolean is_change;                       /* the diverging ramp */
  const char *keys[HL_LEGEND_MAX_KEYS + 1]; /* never freed; NULL ends them */
  HlColor (*get_key_color) (const HlPalette *palette, guint key);
} HlLegend;

void hl_legend_clear (HlLegend *self);
/* It is one line high. */
double hl_legend_measure (const HlLegend *self, PangoLayout *layout);
void hl_legend_paint (const HlLegend *self,
                      cairo_t *cr,
                      PangoLayout *layout,
                      const HlPalette *palette,
                      double x,
                      double y);
/* To fit in WIDTH, it shortens the ramp, and then leaves out the title. */
void hl_legend_paint_within (const HlLegend *self,
                             cairo_t *cr,
                             PangoLayout *layout,
                             const HlPalette *palette,
                             double x,
                             double y,
                             double width);

/* Where to cut a name that does not fit: in its namespaces, or in the callers appended to it. */
PangoEllipsizeMode hl_draw_choose_ellipsis (const char *name);
/* NAME, shortened by its structure until it fits in WIDTH, or no further. */
char *hl_draw_fit_name (PangoLayout *layout, const char *name, double width, HlNameLoss loss);
