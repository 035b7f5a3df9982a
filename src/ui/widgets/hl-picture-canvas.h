#pragma once

#include "ui/widgets/hl-canvas.h"

/* What the owner of a canvas does for it; see HlCanvasClass. */
typedef struct
{
  void (*fit) (gpointer owner, int width, int height);
  void (*paint) (gpointer owner, cairo_t *cr, const HlPalette *palette);
  void (*zoom) (gpointer owner, double factor, double x, double y);
  void (*scrolled) (gpointer owner); /* may be NULL */
} HlPictureSource;

/* A canvas whose picture its owner keeps. Dragging pans it. */
#define HL_TYPE_PICTURE_CANVAS (hl_picture_canvas_get_type ())
G_DECLARE_FINAL_TYPE (HlPictureCanvas, hl_picture_canvas, HL, PICTURE_CANVAS, HlCanvas)

/* SOURCE is static. OWNER, which contains the canvas, is not referenced. */
void
hl_picture_canvas_set_source (HlPictureCanvas *self, const HlPictureSource *source, gpointer owner);
