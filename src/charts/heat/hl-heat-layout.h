/* Lays out and paints the heat table. */

#pragma once

#include "report/heat/hl-heat-text.h"
#include "charts/hl-draw.h"

typedef enum
{
  HL_HEAT_SCALE_ABSOLUTE,
  HL_HEAT_SCALE_ROW,
  HL_HEAT_SCALE_COLUMN,
  HL_HEAT_SCALE_LOG,
} HlHeatScale;

/* As settings and options spell them; ends with NULL. */
extern const char *const hl_heat_scale_names[];

typedef struct
{
  HlHeatScale scale;
  gboolean percent;
  gboolean short_names;
} HlHeatStyle;

/* Where everything in a heat table goes. The header and the columns of names and totals stay in
 * place; the cells scroll under them. Only the thread that made it may use it. */
typedef struct
{
  HlHeatGrid *grid;
  HlHeatStyle style;
  HlHeatLabel *column_labels; /* with places to break their lines at */
  int decimals;               /* of the cells' shares */

  PangoLayout *text;
  PangoLayout *bold;
  PangoLayout *small;
  PangoLayout *title; /* these two wrap */
  PangoLayout *subtitle;

  double line_height;
  double small_line_height;
  double padding;
  double row_height;
  double titles_height;
  double header_height; /* the titles, then the columns' totals */
  double name_width;
  double total_width;
  double column_width;

  /*< private >*/
  double natural_name_width;
  double least_column_width;
  double natural_column_width;
} HlHeatLayout;

/* What part of a layout is seen, and what is marked in it. */
typedef struct
{
  double width;
  double height;
  double scroll_x;
  double scroll_y;
  guint32 function;         /* rows of this one are highlighted; may be HL_NONE */
  const HlHeatSpot *cursor; /* these may be NULL */
  const HlHeatSpot *hover;
} HlHeatViewport;

/* It starts as wide as its text needs. FONT may be NULL. */
HlHeatLayout *
hl_heat_layout_new (HlHeatGrid *grid, const HlHeatStyle *style, const PangoFontDescription *font);
void hl_heat_layout_free (HlHeatLayout *self);

/* Makes the most of WIDTH. */
void hl_heat_layout_fit (HlHeatLayout *self, double width);
double hl_heat_layout_get_width (const HlHeatLayout *self);
double hl_heat_layout_get_height (const HlHeatLayout *self);

cairo_rectangle_t
hl_heat_layout_get_box (const HlHeatLayout *self, const HlHeatViewport *viewport, HlHeatSpot spot);
/* FALSE if nothing is there. */
gboolean hl_heat_layout_find_spot (
    const HlHeatLayout *self, const HlHeatViewport *viewport, double x, double y, HlHeatSpot *spot);
/* Whether X is on the arrow that looks inside a row. */
gboolean hl_heat_layout_is_on_arrow (const HlHeatLayout *self, double x);

/* Sets TEXT, wrapped to the width of a column, and gives its height. */
double hl_heat_layout_wrap (const HlHeatLayout *self, PangoLayout *layout, const char *text);
char *hl_heat_layout_format_value (const HlHeatLayout *self, HlHeatValue value, HlHeatSpot spot);
/* The place of a value on its ramp. ROW_PEAK is the largest weight in its row. */
double hl_heat_layout_get_level (const HlHeatLayout *self,
                                 HlHeatValue value,
                                 gint64 column,
                                 double row_peak);
void hl_heat_layout_get_legend (const HlHeatLayout *self, HlLegend *legend);

void hl_heat_layout_paint (const HlHeatLayout *self,
                           const HlHeatViewport *viewport,
                           cairo_t *cr,
                           const HlPalette *palette);

/* A layout in FONT, which may be NULL, at SCALE times its size. */
PangoLayout *hl_heat_new_text (const PangoFontDescription *font, double scale, PangoWeight weight);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlHeatLayout, hl_heat_layout_free)
