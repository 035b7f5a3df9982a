#include "ui/timeline/hl-timeline-input.h"

#include <math.h>

#include "report/timeline/hl-timeline-text.h"
#include "ui/timeline/hl-timeline-canvas-private.h"

#define DRAG_THRESHOLD 3
#define BINS_PER_PAGE 10
#define FAR G_MAXINT32

static void
copy_filter (HlTimelineCanvas *self, HlFilter *filter)
{
  hl_filter_copy (filter, &hl_selection_get_view_options (self->selection)->filter);
}

static void
set_filter (HlTimelineCanvas *self, const HlFilter *filter)
{
  hl_selection_set_filter (self->selection, filter);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
filter_to_range (HlTimelineCanvas *self)
{
  g_auto (HlFilter) filter = HL_FILTER_INIT;
  guint32 bins[2];

  copy_filter (self, &filter);
  hl_timeline_canvas_get_range (self, bins);
  hl_timeline_filter_bins (self->layout->timeline, bins[0], bins[1], &filter);
  set_filter (self, &filter);
}

/* FALSE if there was no range. */
static gboolean
clear_range (HlTimelineCanvas *self)
{
  g_auto (HlFilter) filter = HL_FILTER_INIT;

  copy_filter (self, &filter);
  hl_timeline_unfilter (self->layout->timeline, &filter);
  if (hl_filter_equal (&filter, &hl_selection_get_view_options (self->selection)->filter))
    return FALSE;
  set_filter (self, &filter);
  return TRUE;
}

/* Doing it again, or on the sum, shows all threads. */
static void
filter_to_thread (HlTimelineCanvas *self)
{
  guint32 thread = hl_timeline_layout_get_lane (self->layout, self->cursor_row);
  g_auto (HlFilter) filter = HL_FILTER_INIT;
  g_autoptr (GArray) old = NULL;

  copy_filter (self, &filter);
  old = g_steal_pointer (&filter.threads);
  if (thread != HL_NONE
      && !(old != NULL && old->len == 1 && g_array_index (old, guint32, 0) == thread))
    filter.threads = g_array_append_val (g_array_new (FALSE, FALSE, sizeof (guint32)), thread);
  set_filter (self, &filter);
}

static guint64
get_position (HlTimelineCanvas *self, double x)
{
  HlTimelineViewport viewport = hl_timeline_canvas_get_viewport (self);

  return hl_timeline_to_position (
      fmin (hl_timeline_layout_get_position (self->layout, &viewport, x), viewport.end - 1));
}

static void
on_drag_begin (HlTimelineCanvas *self, double x, double y, GtkGesture *gesture)
{
  HlTimelineViewport viewport;
  HlTimelineSpot spot;
  gboolean has_row;

  if (self->layout == NULL)
    return;
  viewport = hl_timeline_canvas_get_viewport (self);
  has_row = hl_timeline_layout_find_spot (self->layout, &viewport, x, y, &spot);
  self->cursor_row = has_row ? spot.row : HL_TIMELINE_SUM;
  self->anchor = self->cursor = get_position (self, x);
  self->is_extending = FALSE;
}

static void
on_drag_update (HlTimelineCanvas *self, double dx, double dy, GtkGestureDrag *gesture)
{
  double x;

  if (self->layout == NULL || (!self->is_dragging && fabs (dx) < DRAG_THRESHOLD))
    return;
  gtk_gesture_drag_get_start_point (gesture, &x, NULL);
  gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
  self->is_dragging = TRUE;
  self->cursor = get_position (self, x + dx);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* A click on a name chooses its thread. Elsewhere it drops the range, or else chooses a dump. */
static void
on_drag_end (HlTimelineCanvas *self, double dx, double dy, GtkGestureDrag *gesture)
{
  gboolean was_dragging = self->is_dragging;
  double x;

  self->is_dragging = FALSE;
  if (self->layout == NULL)
    return;
  gtk_gesture_drag_get_start_point (gesture, &x, NULL);
  if (!was_dragging && x < self->layout->label_width)
    filter_to_thread (self);
  else if (was_dragging || (!clear_range (self) && self->layout->timeline->axis != HL_AXIS_TIME))
    filter_to_range (self);
}

/* Bins of time exist only where they are seen, so steps are taken on the axis itself. */
static HlSpan
step_cursor (HlTimelineCanvas *self, int steps)
{
  const HlTimeline *timeline = self->layout->timeline;
  guint64 width = timeline->query.bin_width, start;
  gint64 bin = (gint64)hl_timeline_find_bin (timeline, self->cursor) + steps;

  if (timeline->axis != HL_AXIS_TIME)
    return hl_timeline_get_bin_span (timeline, CLAMP (bin, 0, (gint64)timeline->n_bins - 1));

  start = steps < 0 ? self->cursor - MIN (self->cursor, hl_cost_multiply (-steps, width))
                    : hl_cost_add (self->cursor, hl_cost_multiply (steps, width));
  start = MIN (start, timeline->extent.end - 1) / width * width;
  return (HlSpan){ start, MIN (hl_cost_add (start, width), timeline->extent.end) };
}

static void
reveal_cursor (HlTimelineCanvas *self, HlSpan span)
{
  const HlTimelineLayout *layout = self->layout;
  HlSpan extent = layout->timeline->extent;
  double pixels
      = hl_timeline_layout_get_plot_width (layout, gtk_widget_get_width (GTK_WIDGET (self)))
        / (double)(extent.end - extent.start);

  hl_zoom_canvas_reveal (HL_ZOOM_CANVAS (self),
                         (cairo_rectangle_t){ .x = (double)(span.start - extent.start) * pixels,
                                              .width = (double)(span.end - span.start) * pixels },
                         0);
  if (self->cursor_row >= 0)
    hl_canvas_reveal (HL_CANVAS (self), GTK_ORIENTATION_VERTICAL,
                      self->cursor_row * layout->row_height,
                      (self->cursor_row + 1) * layout->row_height);
}

/* EXTENDS says whether that extends the range. */
static void
move_by (HlTimelineCanvas *self, int rows, int bins, gboolean extends)
{
  const HlTimelineLayout *layout = self->layout;
  HlSpan span;

  if (!self->is_extending)
    self->anchor = self->cursor;
  self->is_extending = extends;

  span = step_cursor (self, bins);
  self->cursor = span.start;
  self->cursor_row = CLAMP (self->cursor_row + rows, HL_TIMELINE_SUM, (int)layout->lanes->len - 1);
  hl_canvas_announce (HL_CANVAS (self),
                      hl_timeline_describe_bin (
                          layout->timeline, hl_timeline_layout_get_lane (layout, self->cursor_row),
                          hl_timeline_find_bin (layout->timeline, self->cursor), NULL));
  reveal_cursor (self, span);
  if (extends)
    filter_to_range (self);
}

static void
choose_bin (GtkWidget *widget, const char *name, GVariant *parameter)
{
  HlTimelineCanvas *self = HL_TIMELINE_CANVAS (widget);

  self->anchor = self->cursor;
  if (self->layout != NULL)
    filter_to_range (self);
}

static void
choose_thread (GtkWidget *widget, const char *name, GVariant *parameter)
{
  if (HL_TIMELINE_CANVAS (widget)->layout != NULL)
    filter_to_thread (HL_TIMELINE_CANVAS (widget));
}

static void
choose_all (GtkWidget *widget, const char *name, GVariant *parameter)
{
  HlTimelineCanvas *self = HL_TIMELINE_CANVAS (widget);

  self->is_extending = FALSE;
  if (self->layout != NULL)
    clear_range (self);
}

static gboolean
on_key (HlTimelineCanvas *self, guint key, guint code, GdkModifierType state)
{
  static const struct
  {
    guint key;
    int rows, bins;
  } moves[] = {
    { GDK_KEY_Up, -1, 0 },
    { GDK_KEY_Down, 1, 0 },
    { GDK_KEY_Left, 0, -1 },
    { GDK_KEY_Right, 0, 1 },
    { GDK_KEY_Page_Up, 0, -BINS_PER_PAGE },
    { GDK_KEY_Page_Down, 0, BINS_PER_PAGE },
    { GDK_KEY_Home, 0, -FAR },
    { GDK_KEY_End, 0, FAR },
  };

  if (self->layout == NULL || (state & (GDK_ALT_MASK | GDK_CONTROL_MASK)))
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (moves); i++)
    if (moves[i].key == key)
      {
        move_by (self, moves[i].rows, moves[i].bins,
                 (state & GDK_SHIFT_MASK) && moves[i].bins != 0);
        return TRUE;
      }
  return FALSE;
}

void
hl_timeline_input_attach (HlTimelineCanvas *canvas)
{
  static const HlCanvasCommand commands[] = {
    { "strip.filter-bin", "space", choose_bin },
    { "strip.filter-thread", "Return|t", choose_thread },
    { "strip.clear-range", "Escape", choose_all },
    { NULL },
  };
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();

  hl_canvas_add_commands (HL_CANVAS (canvas), commands);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), canvas);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_drag_begin), canvas);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), canvas);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), canvas);
  gtk_widget_add_controller (GTK_WIDGET (canvas), keys);
  gtk_widget_add_controller (GTK_WIDGET (canvas), GTK_EVENT_CONTROLLER (drag));
}
