#include "ui/graph/hl-graph-canvas.h"

#include <math.h>

#define MAX_SCALE 4.0
/* After expanding, a graph is fitted only if that leaves it this large. */
#define MIN_REFITTED_SCALE 0.75
/* A graph that would be smaller when fitted starts zoomed in. */
#define MIN_STARTING_SCALE 0.5
#define WHEEL_FACTOR 1.2
#define MARGIN 4.0
#define PAN_MARGIN 80.0
#define EDGE_SLACK 5.0
#define MAP_SIZE 150.0
#define MAP_MARGIN 12.0
#define GLIDE_MS 350

struct _HlGraphCanvas
{
  HlZoomCanvas parent_instance;

  HlGraphLayout *layout;
  HlGraphMarks marks;
  char *search;
  HlPoint *shifts;
  AdwAnimation *glide;
  gboolean is_fitted;
};

G_DEFINE_FINAL_TYPE (HlGraphCanvas, hl_graph_canvas, HL_TYPE_ZOOM_CANVAS)

static guint resized_signal;

static double
get_scale (HlGraphCanvas *self)
{
  return hl_zoom_canvas_get_scale (HL_ZOOM_CANVAS (self));
}

static cairo_rectangle_t
get_bounds (HlGraphCanvas *self)
{
  return (cairo_rectangle_t){ 0, 0, gtk_widget_get_width (GTK_WIDGET (self)),
                              gtk_widget_get_height (GTK_WIDGET (self)) };
}

static HlPoint
to_layout (HlGraphCanvas *self, HlPoint point)
{
  HlZoomCanvas *canvas = HL_ZOOM_CANVAS (self);

  return (HlPoint){ hl_zoom_canvas_to_picture (canvas, GTK_ORIENTATION_HORIZONTAL, point.x),
                    hl_zoom_canvas_to_picture (canvas, GTK_ORIENTATION_VERTICAL, point.y) };
}

static HlPoint
to_widget (HlGraphCanvas *self, HlPoint point)
{
  HlZoomCanvas *canvas = HL_ZOOM_CANVAS (self);

  return (HlPoint){ hl_zoom_canvas_to_widget (canvas, GTK_ORIENTATION_HORIZONTAL, point.x),
                    hl_zoom_canvas_to_widget (canvas, GTK_ORIENTATION_VERTICAL, point.y) };
}

static double
get_fitting_scale (HlGraphCanvas *self)
{
  cairo_rectangle_t room = hl_box_grow (get_bounds (self), -MARGIN);

  return CLAMP (MIN (room.width / self->layout->width, room.height / self->layout->height), 0.01,
                HL_GRAPH_MAX_FITTED_SCALE);
}

/* Puts PLACE of the layout at POINT of the widget. */
static void
align (HlGraphCanvas *self, double scale, HlPoint place, HlPoint point)
{
  hl_zoom_canvas_place (HL_ZOOM_CANVAS (self), scale, place.x, place.y, point.x, point.y);
}

static void
set_axes (HlGraphCanvas *self)
{
  cairo_rectangle_t bounds = get_bounds (self);

  hl_zoom_canvas_set_limits (HL_ZOOM_CANVAS (self), 0.6 * get_fitting_scale (self), MAX_SCALE);
  hl_zoom_canvas_set_axes (
      HL_ZOOM_CANVAS (self),
      &(HlZoomAxis){ self->layout->width, 0, bounds.width, PAN_MARGIN, HL_ZOOM_ANYWHERE },
      &(HlZoomAxis){ self->layout->height, 0, bounds.height, PAN_MARGIN, HL_ZOOM_ANYWHERE });
}

static void
hl_graph_canvas_scrolled (HlCanvas *canvas)
{
  HL_GRAPH_CANVAS (canvas)->is_fitted = FALSE;
}

/* Empty while all of the graph is in sight. */
static cairo_rectangle_t
get_map (HlGraphCanvas *self)
{
  cairo_rectangle_t bounds = get_bounds (self);
  HlPoint size = { self->layout->width, self->layout->height };
  double scale = MIN (MAP_SIZE, bounds.height / 3) / MAX (size.x / 1.3, size.y);
  HlPoint start = to_widget (self, (HlPoint){ 0, 0 }), end = to_widget (self, size);

  if (start.x >= -MARGIN && start.y >= -MARGIN && end.x <= bounds.width + MARGIN
      && end.y <= bounds.height + MARGIN)
    return (cairo_rectangle_t){ 0 };
  return (cairo_rectangle_t){ bounds.width - MAP_MARGIN - size.x * scale,
                              bounds.height - MAP_MARGIN - size.y * scale, size.x * scale,
                              size.y * scale };
}

static void
paint_map (HlGraphCanvas *self, cairo_t *cr, const HlPalette *palette, cairo_rectangle_t map)
{
  cairo_rectangle_t frame = hl_box_grow (map, MARGIN);
  cairo_rectangle_t bounds = get_bounds (self);
  HlPoint corner = to_layout (self, (HlPoint){ 0, 0 });
  double scale = map.width / self->layout->width;

  hl_draw_rounded_rectangle (cr, frame.x, frame.y, frame.width, frame.height, 6);
  hl_draw_set_color (cr, palette->background);
  cairo_fill_preserve (cr);
  hl_draw_set_color (cr, palette->line);
  cairo_set_line_width (cr, 1);
  cairo_stroke_preserve (cr);
  cairo_clip (cr);

  cairo_translate (cr, map.x, map.y);
  cairo_scale (cr, scale, scale);
  hl_graph_layout_sketch (self->layout, cr, palette);
  cairo_rectangle (cr, corner.x, corner.y, bounds.width / get_scale (self),
                   bounds.height / get_scale (self));
  hl_draw_set_color (cr, hl_color_with_alpha (palette->accent, 0.12));
  cairo_fill_preserve (cr);
  hl_draw_set_color (cr, palette->accent);
  cairo_set_line_width (cr, 1.5 / scale);
  cairo_stroke (cr);
}

static void
hl_graph_canvas_paint (HlCanvas *canvas, cairo_t *cr, const HlPalette *palette)
{
  HlGraphCanvas *self = HL_GRAPH_CANVAS (canvas);

  hl_draw_set_color (cr, palette->background);
  cairo_paint (cr);
  if (self->layout != NULL)
    {
      cairo_save (cr);
      hl_zoom_canvas_transform (HL_ZOOM_CANVAS (self), cr);
      hl_graph_layout_paint (self->layout, cr, palette, &self->marks);
      cairo_restore (cr);
      if (get_map (self).width > 0)
        paint_map (self, cr, palette, get_map (self));
    }
}

static void
fit_to_size (HlCanvas *canvas, int width, int height)
{
  HlGraphCanvas *self = HL_GRAPH_CANVAS (canvas);

  if (self->is_fitted)
    hl_graph_canvas_fit (self);
  else if (self->layout != NULL)
    set_axes (self);
  g_signal_emit (self, resized_signal, 0);
}

/* A wheel zooms; two fingers on a touchpad pan, or zoom with Ctrl. */
static gboolean
on_scroll (HlGraphCanvas *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  GdkModifierType state
      = gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  gboolean is_wheel = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL;
  double pixels = is_wheel ? 40 : 1;
  graphene_point_t pointer;

  if (state & GDK_CONTROL_MASK)
    return FALSE;
  hl_canvas_get_pointer (HL_CANVAS (self), &pointer);
  if (is_wheel && dx == 0)
    hl_zoom_canvas_zoom (HL_ZOOM_CANVAS (self), pow (WHEEL_FACTOR, -dy), pointer.x, pointer.y);
  else
    hl_zoom_canvas_pan (HL_ZOOM_CANVAS (self), dx * pixels, dy * pixels);
  return TRUE;
}

static void
on_map_dragged (HlGraphCanvas *self, double dx, double dy, GtkGestureDrag *gesture)
{
  cairo_rectangle_t map = self->layout != NULL ? get_map (self) : (cairo_rectangle_t){ 0 };
  HlPoint start;

  gtk_gesture_drag_get_start_point (gesture, &start.x, &start.y);
  if (self->layout != NULL && map.width > 0)
    align (self, get_scale (self),
           (HlPoint){ (start.x + dx - map.x) / map.width * self->layout->width,
                      (start.y + dy - map.y) / map.height * self->layout->height },
           hl_box_get_center (get_bounds (self)));
}

static void
on_drag_begun (HlGraphCanvas *self, double x, double y, GtkGestureDrag *gesture)
{
  gboolean is_on_map = self->layout != NULL && hl_box_contains (get_map (self), (HlPoint){ x, y });

  gtk_gesture_set_state (GTK_GESTURE (gesture),
                         is_on_map ? GTK_EVENT_SEQUENCE_CLAIMED : GTK_EVENT_SEQUENCE_DENIED);
  if (is_on_map)
    on_map_dragged (self, 0, 0, gesture);
}

static void
on_glide (double value, gpointer data)
{
  HlGraphCanvas *self = data;

  self->marks.unseen = value;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
hl_graph_canvas_dispose (GObject *object)
{
  HlGraphCanvas *self = HL_GRAPH_CANVAS (object);

  g_clear_object (&self->glide);
  g_clear_pointer (&self->layout, hl_graph_layout_unref);
  g_clear_pointer (&self->shifts, g_free);
  g_clear_pointer (&self->search, g_free);
  G_OBJECT_CLASS (hl_graph_canvas_parent_class)->dispose (object);
}

static void
hl_graph_canvas_class_init (HlGraphCanvasClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_graph_canvas_dispose;
  HL_CANVAS_CLASS (klass)->fit = fit_to_size;
  HL_CANVAS_CLASS (klass)->paint = hl_graph_canvas_paint;
  HL_CANVAS_CLASS (klass)->scrolled = hl_graph_canvas_scrolled;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);

  resized_signal = g_signal_new ("resized", HL_TYPE_GRAPH_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
hl_graph_canvas_init (HlGraphCanvas *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkEventController *scroll
      = gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
  GtkGesture *drag = gtk_gesture_drag_new ();

  self->is_fitted = TRUE;
  self->glide = adw_timed_animation_new (widget, 1, 0, GLIDE_MS,
                                         adw_callback_animation_target_new (on_glide, self, NULL));

  g_signal_connect_swapped (scroll, "scroll", G_CALLBACK (on_scroll), self);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_drag_begun), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_map_dragged), self);
  /* Before the drag that pans. */
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (drag), GTK_PHASE_CAPTURE);
  gtk_widget_add_controller (widget, scroll);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (drag));
}

/* By node of LAYOUT, where the same function is on screen now; NAN if it is not. */
static HlPoint *
locate_counterparts (HlGraphCanvas *self, const HlGraphLayout *layout)
{
  HlPoint *places = g_new (HlPoint, layout->graph->n_nodes);

  for (guint i = 0; i < layout->graph->n_nodes; i++)
    {
      places[i] = (HlPoint){ NAN, NAN };
      for (guint j = 0; j < self->layout->graph->n_nodes; j++)
        if (self->layout->graph->nodes[j].function == layout->graph->nodes[i].function)
          places[i] = hl_graph_canvas_locate (self, j);
    }
  return places;
}

/* Shows the focus or the hottest function legibly, with as much of the graph as there is room for.
 */
static void
zoom_to_start (HlGraphCanvas *self)
{
  const HlGraphLayout *layout = self->layout;
  const HlCallGraph *graph = layout->graph;
  guint32 node = hl_call_graph_find (graph, graph->center != HL_NONE ? graph->center
                                                                     : graph->projection->hottest);
  HlPoint place = hl_box_get_center (layout->nodes[node != HL_NONE ? node : 0].box);
  HlPoint center = hl_box_get_center (get_bounds (self));
  HlPoint half = { MIN (center.x / HL_GRAPH_LEGIBLE_SCALE, layout->width / 2),
                   MIN (center.y / HL_GRAPH_LEGIBLE_SCALE, layout->height / 2) };

  align (self, HL_GRAPH_LEGIBLE_SCALE,
         (HlPoint){ CLAMP (place.x, half.x, layout->width - half.x),
                    CLAMP (place.y, half.y, layout->height - half.y) },
         center);
}

void
hl_graph_canvas_set_layout (HlGraphCanvas *self,
                            HlGraphLayout *layout,
                            gboolean is_related,
                            guint32 kept)
{
  g_autoptr (HlGraphLayout) old = self->layout;
  gboolean glides = is_related && old != NULL && layout != NULL;
  gboolean was_fitted = self->is_fitted;
  double old_scale = get_scale (self);

  adw_animation_skip (self->glide);
  g_clear_pointer (&self->shifts, g_free);
  if (glides)
    self->shifts = locate_counterparts (self, layout);
  self->layout = layout != NULL ? hl_graph_layout_ref (layout) : NULL;
  self->marks = (HlGraphMarks){ .search = self->search, .shifts = self->shifts };
  hl_graph_canvas_fit (self);
  if (layout != NULL && kept == HL_NONE && get_scale (self) < MIN_STARTING_SCALE
      && layout->shape.budget > HL_GRAPH_DEFAULT_BUDGET)
    zoom_to_start (self);
  if (!glides)
    return;

  for (guint i = 0; i < layout->graph->n_nodes && kept != HL_NONE; i++)
    if (layout->graph->nodes[i].function == old->graph->nodes[kept].function
        && (!was_fitted || get_scale (self) < MIN (old_scale, MIN_REFITTED_SCALE)))
      align (self, old_scale, hl_box_get_center (layout->nodes[i].box), self->shifts[i]);
  for (guint i = 0; i < layout->graph->n_nodes; i++)
    {
      HlPoint from = to_layout (self, self->shifts[i]);
      HlPoint to = hl_box_get_center (layout->nodes[i].box);

      self->shifts[i] = (HlPoint){ from.x - to.x, from.y - to.y };
    }
  adw_animation_play (self->glide);
}

HlGraphLayout *
hl_graph_canvas_get_layout (HlGraphCanvas *self)
{
  return self->layout;
}

void
hl_graph_canvas_set_selected (HlGraphCanvas *self, guint32 node)
{
  self->marks.selected = (HlGraphItem){ node != HL_NONE ? HL_GRAPH_NODE : HL_GRAPH_NOTHING, node };
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
hl_graph_canvas_set_hovered (HlGraphCanvas *self, HlGraphItem item)
{
  if (item.kind == self->marks.hovered.kind && item.index == self->marks.hovered.index)
    return;
  self->marks.hovered = item;
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), item.kind > HL_GRAPH_NODE ? "pointer" : NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
hl_graph_canvas_set_search (HlGraphCanvas *self, const char *text)
{
  g_free (self->search);
  self->marks.search = self->search = g_strdup (text);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

HlGraphItem
hl_graph_canvas_pick (HlGraphCanvas *self, HlPoint point)
{
  if (self->layout == NULL || hl_box_contains (get_map (self), point))
    return (HlGraphItem){ HL_GRAPH_NOTHING };
  return hl_graph_layout_pick (self->layout, to_layout (self, point),
                               EDGE_SLACK / get_scale (self));
}

HlPoint
hl_graph_canvas_locate (HlGraphCanvas *self, guint node)
{
  return to_widget (self, hl_box_get_center (self->layout->nodes[node].box));
}

void
hl_graph_canvas_fit (HlGraphCanvas *self)
{
  if (self->layout != NULL)
    {
      set_axes (self);
      align (self, get_fitting_scale (self),
             (HlPoint){ self->layout->width / 2, self->layout->height / 2 },
             hl_box_get_center (get_bounds (self)));
    }
  self->is_fitted = TRUE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

gboolean
hl_graph_canvas_is_fitted (HlGraphCanvas *self)
{
  return self->is_fitted;
}

void
hl_graph_canvas_zoom (HlGraphCanvas *self, double factor)
{
  HlPoint center = hl_box_get_center (get_bounds (self));

  hl_zoom_canvas_zoom (HL_ZOOM_CANVAS (self), factor, center.x, center.y);
  if (self->marks.selected.kind == HL_GRAPH_NODE)
    hl_graph_canvas_reveal (self, self->marks.selected.index);
}

void
hl_graph_canvas_reveal (HlGraphCanvas *self, guint node)
{
  if (!self->is_fitted)
    hl_zoom_canvas_reveal (HL_ZOOM_CANVAS (self), self->layout->nodes[node].box, PAN_MARGIN / 2);
}
