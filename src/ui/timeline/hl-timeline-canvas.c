#include "ui/timeline/hl-timeline-canvas-private.h"

#include <math.h>

#include "report/timeline/hl-timeline-text.h"
#include "base/hl-locale.h"

#define LEAST_BIN_WIDTH 2.5
#define N_HOTTEST 5
/* The least that zooming shows: some periods or dumps, or some nanoseconds or basic blocks. */
#define LEAST_STEPS 10
#define LEAST_UNITS 1000

G_DEFINE_FINAL_TYPE (HlTimelineCanvas, hl_timeline_canvas, HL_TYPE_ZOOM_CANVAS)

static guint panned_signal;

typedef struct
{
  HlTimeline *timeline;
  guint32 lane;
  guint32 bin;
} Moment;

static double
get_length (HlSpan span)
{
  return (double)(span.end - span.start);
}

static double
get_plot_width (HlTimelineCanvas *self)
{
  double width = gtk_widget_get_width (GTK_WIDGET (self));

  return self->layout != NULL ? hl_timeline_layout_get_plot_width (self->layout, width)
                              : 0.75 * width;
}

static void
get_seen (HlTimelineCanvas *self, HlSpan extent, double *start, double *end)
{
  double length;

  hl_zoom_canvas_get_range (HL_ZOOM_CANVAS (self), start, &length);
  *start = (double)extent.start + *start * get_length (extent);
  *end = *start + length * get_length (extent);
}

HlTimelineViewport
hl_timeline_canvas_get_viewport (HlTimelineCanvas *self)
{
  double start, end;

  get_seen (self, self->layout->timeline->extent, &start, &end);
  return (HlTimelineViewport){
    .width = gtk_widget_get_width (GTK_WIDGET (self)),
    .height = gtk_widget_get_height (GTK_WIDGET (self)),
    .scroll_y = round (hl_canvas_get_offset (HL_CANVAS (self), GTK_ORIENTATION_VERTICAL)),
    .start = start,
    .end = end,
  };
}

void
hl_timeline_canvas_get_range (HlTimelineCanvas *self, guint32 *bins)
{
  bins[0] = hl_timeline_find_bin (self->layout->timeline, MIN (self->anchor, self->cursor));
  bins[1] = hl_timeline_find_bin (self->layout->timeline, MAX (self->anchor, self->cursor));
}

static double
get_least_length (HlTimelineCanvas *self)
{
  const HlTimeline *timeline = self->layout->timeline;
  double period = (double)hl_timeline_get_period (timeline->projection->profile);
  double least
      = timeline->axis == HL_AXIS_DUMPS ? LEAST_STEPS : fmax (LEAST_STEPS * period, LEAST_UNITS);

  /* Below this, a double no longer tells the pixels apart. */
  return CLAMP (least / get_length (timeline->extent), 1e-10, 1);
}

static void
hl_timeline_canvas_scrolled (HlCanvas *area)
{
  if (HL_TIMELINE_CANVAS (area)->layout != NULL)
    g_signal_emit (area, panned_signal, 0);
}

static void
hl_timeline_canvas_fit (HlCanvas *area, int width, int height)
{
  HlTimelineCanvas *self = HL_TIMELINE_CANVAS (area);
  HlTimelineLayout *layout = self->layout;

  if (layout == NULL)
    return;
  hl_timeline_layout_fit (layout, width, height);
  hl_zoom_canvas_set_limits (HL_ZOOM_CANVAS (self), 1, 1 / get_least_length (self));
  hl_zoom_canvas_set_axes (
      HL_ZOOM_CANVAS (self),
      &(HlZoomAxis){ get_plot_width (self), layout->label_width, get_plot_width (self) }, NULL);
  g_signal_emit (self, panned_signal, 0);
  hl_canvas_configure (area, GTK_ORIENTATION_VERTICAL,
                       hl_timeline_layout_get_height (layout) - layout->header_height,
                       height - layout->header_height);
}

static void
hl_timeline_canvas_paint (HlCanvas *area, cairo_t *cr, const HlPalette *palette)
{
  HlTimelineCanvas *self = HL_TIMELINE_CANVAS (area);
  HlTimelineViewport viewport;
  HlTimelineSpot cursor;
  guint32 range[2];

  if (self->layout == NULL)
    return;
  cursor = (HlTimelineSpot){ self->cursor_row,
                             hl_timeline_find_bin (self->layout->timeline, self->cursor) };
  hl_timeline_canvas_get_range (self, range);

  viewport = hl_timeline_canvas_get_viewport (self);
  viewport.filter = &hl_selection_get_view_options (self->selection)->filter;
  viewport.dragged = self->is_dragging ? range : NULL;
  viewport.hover = self->is_hovered ? &self->hover : NULL;
  viewport.cursor = gtk_widget_has_visible_focus (GTK_WIDGET (self)) ? &cursor : NULL;
  hl_timeline_layout_paint (self->layout, &viewport, cr, palette);
}

static void
free_moment (gpointer data)
{
  hl_timeline_unref (((Moment *)data)->timeline);
  g_free (data);
}

static gpointer
list_hottest (gpointer input, GCancellable *cancellable, GError **error)
{
  const Moment *moment = input;

  return hl_timeline_list_hottest (moment->timeline, moment->lane, moment->bin, N_HOTTEST);
}

static void
show_hottest (gpointer owner, gpointer result, const GError *error)
{
  HL_TIMELINE_CANVAS (owner)->hottest = result;
  gtk_widget_trigger_tooltip_query (owner);
}

static void
forget_hover (HlTimelineCanvas *self)
{
  hl_job_cancel (&self->hottest_job);
  g_clear_pointer (&self->hottest, g_array_unref);
  self->is_hovered = FALSE;
}

static void
hl_timeline_canvas_point (HlCanvas *area, double x, double y)
{
  static const HlJobKind kind
      = { list_hottest, show_hottest, free_moment, (GDestroyNotify)g_array_unref };
  HlTimelineCanvas *self = HL_TIMELINE_CANVAS (area);
  HlTimelineViewport viewport;
  HlTimelineSpot spot;
  gboolean is_hovered;
  Moment moment;

  if (self->layout == NULL)
    return;
  viewport = hl_timeline_canvas_get_viewport (self);
  is_hovered = hl_timeline_layout_find_spot (self->layout, &viewport, x, y, &spot);
  if (x < self->layout->label_width)
    spot.bin = HL_NONE;
  if (is_hovered == self->is_hovered && spot.row == self->hover.row && spot.bin == self->hover.bin)
    return;

  forget_hover (self);
  self->is_hovered = is_hovered;
  self->hover = spot;
  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (!is_hovered || spot.bin == HL_NONE || self->is_dragging)
    return;

  moment = (Moment){ hl_timeline_ref (self->layout->timeline),
                     hl_timeline_layout_get_lane (self->layout, spot.row), spot.bin };
  hl_job_start (&self->hottest_job, &kind, self, g_memdup2 (&moment, sizeof moment));
}

static char *
hl_timeline_canvas_describe (
    HlCanvas *canvas, int x, int y, gboolean by_keyboard, GdkRectangle *area)
{
  HlTimelineCanvas *self = HL_TIMELINE_CANVAS (canvas);
  guint32 lane;

  if (self->layout == NULL || !self->is_hovered || self->is_dragging)
    return NULL;
  lane = hl_timeline_layout_get_lane (self->layout, self->hover.row);
  if (self->hover.bin != HL_NONE)
    return hl_timeline_describe_bin (self->layout->timeline, lane, self->hover.bin, self->hottest);
  return lane != HL_NONE ? hl_locale_translate_name (
             self->layout->timeline->projection->profile->threads[lane].name)
                         : NULL;
}

static void
hl_timeline_canvas_dispose (GObject *object)
{
  HlTimelineCanvas *self = HL_TIMELINE_CANVAS (object);

  forget_hover (self);
  g_clear_pointer (&self->layout, hl_timeline_layout_free);
  g_clear_object (&self->selection);
  G_OBJECT_CLASS (hl_timeline_canvas_parent_class)->dispose (object);
}

static void
hl_timeline_canvas_class_init (HlTimelineCanvasClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  HlCanvasClass *area_class = HL_CANVAS_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_timeline_canvas_dispose;
  area_class->describe = hl_timeline_canvas_describe;
  HL_ZOOM_CANVAS_CLASS (klass)->pan_button = GDK_BUTTON_MIDDLE;
  area_class->fit = hl_timeline_canvas_fit;
  area_class->paint = hl_timeline_canvas_paint;
  area_class->point = hl_timeline_canvas_point;
  area_class->scrolled = hl_timeline_canvas_scrolled;

  panned_signal = g_signal_new ("panned", HL_TYPE_TIMELINE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GRID);
}

static void
hl_timeline_canvas_init (HlTimelineCanvas *self)
{
  self->cursor_row = HL_TIMELINE_SUM;
}

void
hl_timeline_canvas_set_layout (HlTimelineCanvas *self,
                               HlTimelineLayout *layout,
                               HlSelection *selection)
{
  forget_hover (self);
  g_clear_pointer (&self->layout, hl_timeline_layout_free);
  self->layout = layout;
  g_set_object (&self->selection, selection);

  if (layout != NULL)
    self->cursor_row = MIN (self->cursor_row, (int)layout->lanes->len - 1);
  else
    {
      hl_zoom_canvas_show_range (HL_ZOOM_CANVAS (self), 0, 1);
      self->cursor = 0;
      self->is_dragging = self->is_extending = FALSE;
    }
  hl_canvas_refit (HL_CANVAS (self));
}

HlSpan
hl_timeline_canvas_get_span (HlTimelineCanvas *self, HlSpan extent)
{
  double start, end;

  get_seen (self, extent, &start, &end);
  return (HlSpan){ hl_timeline_to_position (start),
                   MIN (hl_timeline_to_position (ceil (end)), extent.end) };
}

guint32
hl_timeline_canvas_count_bins (HlTimelineCanvas *self)
{
  return (guint32)fmax (get_plot_width (self) / LEAST_BIN_WIDTH, 50);
}

gboolean
hl_timeline_canvas_is_zoomed (HlTimelineCanvas *self)
{
  return hl_zoom_canvas_get_scale (HL_ZOOM_CANVAS (self)) > 1;
}

void
hl_timeline_canvas_zoom (HlTimelineCanvas *self, double factor)
{
  if (self->layout != NULL)
    hl_zoom_canvas_zoom (HL_ZOOM_CANVAS (self), factor,
                         self->layout->label_width + get_plot_width (self) / 2, 0);
}

void
hl_timeline_canvas_show_span (HlTimelineCanvas *self, HlSpan span)
{
  HlSpan extent;

  if (self->layout == NULL)
    return;
  extent = self->layout->timeline->extent;
  hl_zoom_canvas_show_range (HL_ZOOM_CANVAS (self),
                             (double)(span.start - extent.start) / get_length (extent),
                             get_length (span) / get_length (extent));
}
