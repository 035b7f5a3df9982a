#include "ui/widgets/hl-zoom-canvas.h"

#include <math.h>

#define X GTK_ORIENTATION_HORIZONTAL
#define Y GTK_ORIENTATION_VERTICAL

typedef struct
{
  HlZoomAxis axes[2]; /* by orientation */
  double scale;
  double min_scale;
  double max_scale;
  double drag_offsets[2]; /* when a drag began */
  gboolean is_panning;
} HlZoomCanvasPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (HlZoomCanvas, hl_zoom_canvas, HL_TYPE_CANVAS)

static HlZoomCanvasPrivate *
get_private (HlZoomCanvas *self)
{
  return hl_zoom_canvas_get_instance_private (self);
}

/* How far into its room the picture starts while it is not scrolled. */
static double
get_lead (const HlZoomAxis *axis, double scale)
{
  double spare = MAX (axis->room - axis->size * scale, 0);

  return axis->alignment == HL_ZOOM_ANYWHERE   ? spare + axis->margin
         : axis->alignment == HL_ZOOM_CENTERED ? MAX (spare / 2, axis->margin)
                                               : axis->margin;
}

static double
get_origin (HlZoomCanvas *self, GtkOrientation orientation)
{
  const HlZoomCanvasPrivate *priv = get_private (self);
  const HlZoomAxis *axis = &priv->axes[orientation];

  return axis->start + get_lead (axis, priv->scale)
         - hl_canvas_get_offset (HL_CANVAS (self), orientation);
}

static void
set_origin (HlZoomCanvas *self, GtkOrientation orientation, double origin)
{
  const HlZoomCanvasPrivate *priv = get_private (self);
  const HlZoomAxis *axis = &priv->axes[orientation];
  double lead = get_lead (axis, priv->scale), size = axis->size * priv->scale;

  if (axis->size == 0)
    return;
  if (axis->alignment == HL_ZOOM_ANYWHERE)
    size = MAX (size, axis->room);
  hl_canvas_configure (HL_CANVAS (self), orientation, lead + size + axis->margin, axis->room);
  hl_canvas_set_offset (HL_CANVAS (self), orientation, axis->start + lead - origin);
}

static void
on_drag_begun (HlZoomCanvas *self)
{
  get_private (self)->is_panning = FALSE;
  for (GtkOrientation i = X; i <= Y; i++)
    get_private (self)->drag_offsets[i] = hl_canvas_get_offset (HL_CANVAS (self), i);
}

static void
on_dragged (HlZoomCanvas *self, double dx, double dy, GtkGesture *drag)
{
  HlZoomCanvasPrivate *priv = get_private (self);

  priv->is_panning |= gtk_drag_check_threshold (GTK_WIDGET (self), 0, 0, (int)dx, (int)dy);
  if (!priv->is_panning)
    return;
  gtk_gesture_set_state (drag, GTK_EVENT_SEQUENCE_CLAIMED);
  hl_canvas_set_offset (HL_CANVAS (self), X, priv->drag_offsets[X] - dx);
  hl_canvas_set_offset (HL_CANVAS (self), Y, priv->drag_offsets[Y] - dy);
}

static void
zoom (HlCanvas *canvas, double factor, double x, double y)
{
  hl_zoom_canvas_zoom (HL_ZOOM_CANVAS (canvas), factor, x, y);
}

static void
hl_zoom_canvas_constructed (GObject *object)
{
  GtkGesture *drag = gtk_gesture_drag_new ();

  G_OBJECT_CLASS (hl_zoom_canvas_parent_class)->constructed (object);
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (drag),
                                 HL_ZOOM_CANVAS_GET_CLASS (object)->pan_button);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_drag_begun), object);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_dragged), object);
  gtk_widget_add_controller (GTK_WIDGET (object), GTK_EVENT_CONTROLLER (drag));
}

static void
hl_zoom_canvas_class_init (HlZoomCanvasClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = hl_zoom_canvas_constructed;
  HL_CANVAS_CLASS (klass)->zoom = zoom;
  klass->pan_button = GDK_BUTTON_PRIMARY;
}

static void
hl_zoom_canvas_init (HlZoomCanvas *self)
{
  HlZoomCanvasPrivate *priv = get_private (self);

  priv->scale = priv->min_scale = priv->max_scale = 1;
}

static void
set_axis (HlZoomCanvas *self, GtkOrientation orientation, const HlZoomAxis *axis)
{
  HlZoomCanvasPrivate *priv = get_private (self);
  HlZoomAxis old = priv->axes[orientation];
  double passed = old.start - get_origin (self, orientation);

  /* Rounding would move the picture a little each time. */
  if (axis->size == old.size && axis->start == old.start && axis->room == old.room)
    return;
  priv->axes[orientation] = *axis;
  set_origin (self, orientation, axis->start - (old.size > 0 ? passed * axis->size / old.size : 0));
}

void
hl_zoom_canvas_set_axes (HlZoomCanvas *self,
                         const HlZoomAxis *horizontal,
                         const HlZoomAxis *vertical)
{
  set_axis (self, X, horizontal);
  if (vertical != NULL)
    set_axis (self, Y, vertical);
}

void
hl_zoom_canvas_set_limits (HlZoomCanvas *self, double min_scale, double max_scale)
{
  get_private (self)->min_scale = min_scale;
  get_private (self)->max_scale = MAX (min_scale, max_scale);
}

double
hl_zoom_canvas_get_scale (HlZoomCanvas *self)
{
  return get_private (self)->scale;
}

double
hl_zoom_canvas_to_picture (HlZoomCanvas *self, GtkOrientation orientation, double position)
{
  return (position - get_origin (self, orientation)) / get_private (self)->scale;
}

double
hl_zoom_canvas_to_widget (HlZoomCanvas *self, GtkOrientation orientation, double position)
{
  return get_origin (self, orientation) + position * get_private (self)->scale;
}

void
hl_zoom_canvas_transform (HlZoomCanvas *self, cairo_t *cr)
{
  cairo_translate (cr, round (get_origin (self, X)), round (get_origin (self, Y)));
  cairo_scale (cr, get_private (self)->scale, get_private (self)->scale);
}

static double
limit_scale (HlZoomCanvas *self, double scale)
{
  return CLAMP (scale, get_private (self)->min_scale, get_private (self)->max_scale);
}

void
hl_zoom_canvas_place (
    HlZoomCanvas *self, double scale, double picture_x, double picture_y, double x, double y)
{
  scale = get_private (self)->scale = limit_scale (self, scale);
  set_origin (self, X, x - picture_x * scale);
  set_origin (self, Y, y - picture_y * scale);
  hl_canvas_redraw (HL_CANVAS (self));
}

void
hl_zoom_canvas_zoom (HlZoomCanvas *self, double factor, double x, double y)
{
  const HlZoomAxis *axis = &get_private (self)->axes[X];

  x = CLAMP (x, axis->start, axis->start + axis->room);
  hl_zoom_canvas_place (self, get_private (self)->scale * factor,
                        hl_zoom_canvas_to_picture (self, X, x),
                        hl_zoom_canvas_to_picture (self, Y, y), x, y);
}

void
hl_zoom_canvas_pan (HlZoomCanvas *self, double dx, double dy)
{
  HlCanvas *canvas = HL_CANVAS (self);

  hl_canvas_set_offset (canvas, X, hl_canvas_get_offset (canvas, X) + dx);
  hl_canvas_set_offset (canvas, Y, hl_canvas_get_offset (canvas, Y) + dy);
}

static double
get_shortfall (
    HlZoomCanvas *self, GtkOrientation orientation, double start, double size, double margin)
{
  const HlZoomAxis *axis = &get_private (self)->axes[orientation];
  double before = hl_zoom_canvas_to_widget (self, orientation, start) - axis->start;
  double beyond = before + size * get_private (self)->scale - axis->room;

  if (axis->size == 0 || (before >= 0 && beyond <= 0))
    return 0;
  return before < 0 ? before - margin : MIN (beyond + margin, before);
}

void
hl_zoom_canvas_reveal (HlZoomCanvas *self, cairo_rectangle_t box, double margin)
{
  hl_zoom_canvas_pan (self, get_shortfall (self, X, box.x, box.width, margin),
                      get_shortfall (self, Y, box.y, box.height, margin));
}

void
hl_zoom_canvas_get_range (HlZoomCanvas *self, double *start, double *length)
{
  const HlZoomAxis *axis = &get_private (self)->axes[X];

  *length = axis->size > 0 ? axis->room / axis->size / get_private (self)->scale : 1;
  *start = axis->size > 0 ? hl_zoom_canvas_to_picture (self, X, axis->start) / axis->size : 0;
  *start = CLAMP (*start, 0, MAX (1 - *length, 0));
}

void
hl_zoom_canvas_show_range (HlZoomCanvas *self, double start, double length)
{
  const HlZoomAxis *axis = &get_private (self)->axes[X];

  hl_zoom_canvas_place (self, axis->size > 0 ? axis->room / axis->size / length : 1,
                        start * axis->size, 0, axis->start, 0);
}
