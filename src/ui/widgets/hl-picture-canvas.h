/* A canvas whose picture its owner keeps. */

#pragma once

#include "ui/widgets/hl-zoom-canvas.h"

/* What the owner of a canvas does for it; see HlCanvasClass. */
typedef struct
{
  void (*fit) (gpointer owner, int width, int height);
  void (*paint) (gpointer owner, cairo_t *cr, const HlPalette *palette);
  void (*scrolled) (gpointer owner); /* may be NULL */
} HlPictureSource;

#define HL_TYPE_PICTURE_CANVAS (hl_picture_canvas_get_type ())
G_DECLARE_FINAL_TYPE (HlPictureCanvas, hl_picture_canvas, HL, PICTURE_CANVAS, HlZoomCanvas)

/* SOURCE is static. OWNER, which contains the canvas, is not referenced. */
void
hl_picture_canvas_set_source (HlPictureCanvas *self, const HlPictureSource *source, gpointer owner);
