/* Paints annotated source or machine code, for the screen and for exports. */

#pragma once

#include "charts/source/hl-highlighter.h"
#include "charts/hl-label-paint.h"
#include "report/source/hl-listing-words.h"

/* A part of the last picture that can be pointed at. */
typedef struct
{
  cairo_rectangle_t area;
  const HlNote *note; /* NULL for the count of a row's notes that had no room */
  guint32 row;        /* the note's */
  guint32 target;     /* the row that an arc leads to; HL_NONE for a label */
} HlListingHit;

/* What is in view, and what the user is doing there. */
typedef struct
{
  double width;
  double height;
  double scroll_x; /* of the code alone */
  double scroll_y;
  gboolean is_interactive; /* the rest counts, and the heat marks and the legend show */
  gboolean has_focus;
  guint32 cursor; /* the rows from here to the anchor are selected */
  guint32 anchor;
  const HlListingHit *hover; /* may be NULL */
  const char *search;        /* may be NULL */
} HlListingViewport;

/* Draws a listing for the screen and for export. It belongs to the thread that made it. */
typedef struct _HlListingPainter HlListingPainter;

/* LISTING and HIGHLIGHTER must outlive it. FONT may be NULL. */
HlListingPainter *hl_listing_painter_new (const HlListing *listing,
                                          const HlHighlighter *highlighter,
                                          const HlListingStyle *style,
                                          const PangoFontDescription *font);
void hl_listing_painter_free (HlListingPainter *self);

double hl_listing_painter_get_row_height (const HlListingPainter *self);
/* The titles of the columns stay in place above the rows. */
double hl_listing_painter_get_header_height (const HlListingPainter *self);
/* Where the code starts, and where the heat marks do, in a view of that WIDTH. */
double hl_listing_painter_get_code_x (HlListingPainter *self, double width);
double hl_listing_painter_get_marks_x (const HlListingPainter *self, double width);
/* About how wide the longest row is, with a short note. */
double hl_listing_painter_get_code_width (const HlListingPainter *self);
/* The width at which the rows from FIRST to LAST show all their code and words. */
double hl_listing_painter_measure (HlListingPainter *self, guint32 first, guint32 last);
/* FALSE if no row is tinted. */
gboolean hl_listing_painter_has_legend (const HlListingPainter *self);
void hl_listing_painter_get_legend (const HlListingPainter *self, HlLegend *legend);

void hl_listing_painter_paint (HlListingPainter *self,
                               cairo_t *cr,
                               const HlPalette *palette,
                               const HlListingViewport *viewport);
/* NULL if nothing was painted there. Good until the next painting. */
const HlListingHit *hl_listing_painter_hit (const HlListingPainter *self, double x, double y);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlListingPainter, hl_listing_painter_free)
