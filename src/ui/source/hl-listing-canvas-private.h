#pragma once

#include "charts/source/hl-listing-painter.h"
#include "ui/source/hl-listing-canvas.h"

struct _HlListingCanvas
{
  GtkWidget parent_instance;

  HlListing *listing; /* these three are NULL together */
  HlHighlighter *highlighter;
  HlListingPainter *painter;
  HlListingStyle style;

  GtkAdjustment *adjustments[2]; /* by GtkOrientation */
  gboolean must_show_cursor;     /* once the size is known */
  guint32 cursor;
  guint32 anchor;
  HlListingHit hover; /* its `row` is HL_NONE for none */
  char *search;
  gboolean is_narrow;
  guint narrow_source;

  GtkWidget *menu;
};

void hl_listing_canvas_class_install_input (GtkWidgetClass *widget_class);
void hl_listing_canvas_add_controllers (HlListingCanvas *self);

/* Scrolls no further than it takes to show the row. EXTEND keeps the anchor. */
void hl_listing_canvas_move_cursor (HlListingCanvas *self, gint64 row, gboolean extend);
/* It may lie outside the listing. */
gint64 hl_listing_canvas_get_row_at (HlListingCanvas *self, double y);
/* HIT may be NULL. */
void hl_listing_canvas_set_hover (HlListingCanvas *self, const HlListingHit *hit);
