#include "ui/widgets/hl-picture-canvas.h"

#include "charts/hl-draw.h"

struct _HlPictureCanvas
{
  HlCanvas parent_instance;

  const HlPictureSource *source;
  gpointer owner;
  double drag_x; /* the offsets when a drag began */
  double drag_y;
};

G_DEFINE_FINAL_TYPE (HlPictureCanvas, hl_picture_canvas, HL_TYPE_CANVAS)

static void
hl_picture_canvas_fit (HlCanvas *canvas, int width, int height)
{
  HlPictureCanvas *self = HL_PICTURE_CANVAS (canvas);

  self->source->fit (self->owner, width, height);
}

static void
hl_picture_canvas_paint (HlCanvas *canvas, cairo_t *cr, const HlPalette *palette)
{
  HlPictureCanvas *self = HL_PICTURE_CANVAS (canvas);

  hl_draw_set_color (cr, palette->background);
  cairo_paint (cr);
  self->source->paint (self->owner, cr, palette);
}

static void
hl_picture_canvas_zoom (HlCanvas *canvas, double factor, double x, double y)
{
  HlPictureCanvas *self = HL_PICTURE_CANVAS (canvas);

  self->source->zoom (self->owner, factor, x, y);
}

static void
hl_picture_canvas_scrolled (HlCanvas *canvas)
{
  HlPictureCanvas *self = HL_PICTURE_CANVAS (canvas);

  if (self->source != NULL && self->source->scrolled != NULL)
    self->source->scrolled (self->owner);
}

static void
on_drag_begun (HlPictureCanvas *self)
{
  self->drag_x = hl_canvas_get_offset (HL_CANVAS (self), GTK_ORIENTATION_HORIZONTAL);
  self->drag_y = hl_canvas_get_offset (HL_CANVAS (self), GTK_ORIENTATION_VERTICAL);
}

static void
on_dragged (HlPictureCanvas *self, double x, double y, GtkGesture *drag)
{
  if (!gtk_drag_check_threshold (GTK_WIDGET (self), 0, 0, (int)x, (int)y))
    return;
  gtk_gesture_set_state (drag, GTK_EVENT_SEQUENCE_CLAIMED);
  hl_canvas_set_offset (HL_CANVAS (self), GTK_ORIENTATION_HORIZONTAL, self->drag_x - x);
  hl_canvas_set_offset (HL_CANVAS (self), GTK_ORIENTATION_VERTICAL, self->drag_y - y);
}

static void
hl_picture_canvas_class_init (HlPictureCanvasClass *klass)
{
  HL_CANVAS_CLASS (klass)->fit = hl_picture_canvas_fit;
  HL_CANVAS_CLASS (klass)->paint = hl_picture_canvas_paint;
  HL_CANVAS_CLASS (klass)->zoom = hl_picture_canvas_zoom;
  HL_CANVAS_CLASS (klass)->scrolled = hl_picture_canvas_scrolled;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void
hl_picture_canvas_init (HlPictureCanvas *self)
{
  GtkGesture *drag = gtk_gesture_drag_new ();

  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_drag_begun), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_dragged), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drag));
}

void
hl_picture_canvas_set_source (HlPictureCanvas *self, const HlPictureSource *source, gpointer owner)
{
  self->source = source;
  self->owner = owner;
}
