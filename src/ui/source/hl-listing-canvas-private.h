/* What the listing's canvas shares with its keys and clicks. */

#pragma once

#include "charts/source/hl-listing-painter.h"
#include "ui/source/hl-listing-canvas.h"

struct _HlListingCanvas
{
  HlCanvas parent_instance;

  HlListing *listing; /* these three are NULL together */
  HlHighlighter *highlighter;
  HlListingPainter *painter;
  HlListingStyle style;

  gboolean must_show_cursor; /* once the size is known */
  guint32 cursor;
  guint32 anchor;
  HlListingHit hover; /* its `row` is HL_NONE for none */
  gboolean has_scrolled;
  char *search;
  gboolean is_narrow;
  guint narrow_source;
};

/* Scrolls no further than it takes to show the row. EXTEND keeps the anchor. */
void hl_listing_canvas_move_cursor (HlListingCanvas *self, gint64 row, gboolean extend);
/* It may lie outside the listing. */
gint64 hl_listing_canvas_get_row_at (HlListingCanvas *self, double y);
/* NULL if there is nothing but code or costs. */
const HlListingHit *hl_listing_canvas_find_hit (HlListingCanvas *self, double x, double y);
