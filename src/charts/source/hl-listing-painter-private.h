/* What the painters of a listing's columns, notes and arcs share. */

#pragma once

#include "charts/source/hl-listing-painter.h"

#define HL_N_HEAT_MARKS 400
/* In lines of words: the most that notes take of a long line. */
#define HL_HOT_NOTE_ROOM 17

struct _HlListingPainter
{
  const HlListing *listing;
  const HlHighlighter *highlighter;
  HlListingStyle style;
  PangoLayout *code;  /* a row's text, with its colours */
  PangoLayout *fixed; /* positions */
  PangoLayout *words; /* numbers and labels */
  double unit;        /* the height of a line of words */
  double character_width;
  double header_height;
  double row_height;
  double position_width;
  double code_width;
  double notes_offset; /* from the start of the code; 0 to go by the width of the view */
  double column_widths[HL_N_COST_COLUMNS];
  double column_scales[HL_N_COST_COLUMNS]; /* the value of a full bar */
  double tint_scale;
  float marks[HL_N_HEAT_MARKS]; /* the strongest tint in each stretch of rows */

  /* These depend on the view's width. */
  HlCostColumn columns[HL_N_COST_COLUMNS];
  guint n_columns;
  gboolean is_narrow;
  double lane_width;
  double positions_x;
  double pictures_x; /* a narrow view has the picture of each row's main note in its gutter */
  double pictures_width;
  double code_x;
  GHashTable *note_widths; /* for a note, its width in each of HlWords; 0 until measured */

  /* And these hold while painting. */
  cairo_t *cr;
  const HlPalette *palette;
  const HlListingViewport *viewport;
  double right; /* where the code and its notes end */
  GArray *hits;
};

static inline double
hl_listing_painter_get_row_y (const HlListingPainter *self, guint32 row)
{
  return self->header_height + row * self->row_height - self->viewport->scroll_y;
}

/* The width of a row's notes with all their words. */
double hl_listing_painter_measure_notes (HlListingPainter *self, const HlRow *row);
/* The row's text ends at TEXT_END, and without its comment at CODE_END. FILL is behind it. */
void hl_listing_painter_paint_notes (
    HlListingPainter *self, const HlRow *row, double code_end, double text_end, HlColor fill);
void hl_listing_painter_paint_gutter_note (HlListingPainter *self, const HlRow *row);
void hl_listing_painter_paint_arcs (HlListingPainter *self, guint32 first, guint32 last);
/* What bars and arcs mean, ending at RIGHT, if there is room after LEFT. */
void hl_listing_painter_paint_key (HlListingPainter *self, double left, double right);
