/* A canvas whose picture can be zoomed, and panned by dragging or scrolling. */

#pragma once

#include "ui/widgets/hl-canvas.h"

#define HL_TYPE_ZOOM_CANVAS (hl_zoom_canvas_get_type ())
G_DECLARE_DERIVABLE_TYPE (HlZoomCanvas, hl_zoom_canvas, HL, ZOOM_CANVAS, HlCanvas)

/* The canvas's scrolled () is called for a zoom too. */
struct _HlZoomCanvasClass
{
  HlCanvasClass parent_class;

  guint pan_button; /* the primary one, unless a subclass needs that */
};

/* Where a picture lies that is smaller than its room. */
typedef enum
{
  HL_ZOOM_AT_START,
  HL_ZOOM_CENTERED,
  HL_ZOOM_ANYWHERE,
} HlZoomAlignment;

/* One direction, in pixels. One that has no size does not zoom, and is left to
 * hl_canvas_configure (). */
typedef struct
{
  double size;  /* of the picture at scale 1 */
  double start; /* of its room in the widget */
  double room;
  double margin; /* how far its edge can be pulled into the room */
  HlZoomAlignment alignment;
} HlZoomAxis;

/* What is at the start of each room stays there. VERTICAL may be NULL. */
void hl_zoom_canvas_set_axes (HlZoomCanvas *self,
                              const HlZoomAxis *horizontal,
                              const HlZoomAxis *vertical);
/* They hold from the next change of scale. */
void hl_zoom_canvas_set_limits (HlZoomCanvas *self, double min_scale, double max_scale);
double hl_zoom_canvas_get_scale (HlZoomCanvas *self);

/* Between positions in the widget and in the picture at scale 1. */
double hl_zoom_canvas_to_picture (HlZoomCanvas *self, GtkOrientation orientation, double position);
double hl_zoom_canvas_to_widget (HlZoomCanvas *self, GtkOrientation orientation, double position);
/* Makes CR draw in the picture's positions. */
void hl_zoom_canvas_transform (HlZoomCanvas *self, cairo_t *cr);

/* Puts a place of the picture at X and Y of the widget, as far as the limits allow. */
void hl_zoom_canvas_place (
    HlZoomCanvas *self, double scale, double picture_x, double picture_y, double x, double y);
/* X and Y stay in place. */
void hl_zoom_canvas_zoom (HlZoomCanvas *self, double factor, double x, double y);
void hl_zoom_canvas_pan (HlZoomCanvas *self, double dx, double dy);
/* Pans as little as it takes to show BOX of the picture, and MARGIN around it if it moves. */
void hl_zoom_canvas_reveal (HlZoomCanvas *self, cairo_rectangle_t box, double margin);

/* What is seen of the picture's width, as shares of it. */
void hl_zoom_canvas_get_range (HlZoomCanvas *self, double *start, double *length);
void hl_zoom_canvas_show_range (HlZoomCanvas *self, double start, double length);
