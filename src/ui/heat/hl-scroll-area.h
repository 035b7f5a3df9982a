#pragma once

#include "ui/hl-view.h"

#define HL_TYPE_SCROLL_AREA (hl_scroll_area_get_type ())
G_DECLARE_DERIVABLE_TYPE (HlScrollArea, hl_scroll_area, HL, SCROLL_AREA, GtkWidget)

/* A focusable canvas for a GtkScrolledWindow, which paints only what is seen. */
struct _HlScrollAreaClass
{
  GtkWidgetClass parent_class;

  /* Lays out for this size, and calls hl_scroll_area_configure () for both directions. */
  void (*fit) (HlScrollArea *self, int width, int height);
  void (*paint) (HlScrollArea *self, cairo_t *cr, const HlPalette *palette);
  /* The pointer is at X and Y, which are negative once it has left, or the picture moved under it.
   */
  void (*point) (HlScrollArea *self, double x, double y);
  void (*scrolled) (HlScrollArea *self); /* optional */
};

double hl_scroll_area_get_offset (HlScrollArea *self, GtkOrientation orientation);
void hl_scroll_area_configure (
    HlScrollArea *self, GtkOrientation orientation, double offset, double size, double page);
/* Scrolls as little as possible to show START up to END of the content. */
void
hl_scroll_area_reveal (HlScrollArea *self, GtkOrientation orientation, double start, double end);
/* Fits the content anew, as after it was replaced. */
void hl_scroll_area_refit (HlScrollArea *self);
/* Where the pointer last was; negative if it is outside. */
double hl_scroll_area_get_pointer_x (HlScrollArea *self);
/* Tells a screen reader the focused item. Takes TEXT. */
void hl_scroll_area_announce (HlScrollArea *self, char *text);
