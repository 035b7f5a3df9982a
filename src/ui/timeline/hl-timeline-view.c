#include "ui/timeline/hl-timeline-view.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/hl-error.h"
#include "charts/timeline/hl-timeline-chart.h"
#include "model/hl-job.h"
#include "ui/widgets/hl-legend-bar.h"
#include "ui/widgets/hl-note-bar.h"
#include "ui/timeline/hl-timeline-canvas.h"
#include "ui/timeline/hl-timeline-input.h"
#include "profile/hl-short-names.h"
#include "profile/hl-name-steps.h"

#define NAME_LENGTH 30

#define ZOOM_STEP 2.0
/* The most of the window's height that the strips take. */
#define HEIGHT_SHARE 0.25

typedef struct
{
  HlProjection *projection;
  HlTimelineQuery query;
  GArray *lanes; /* their order over the whole axis, which zooming keeps; NULL until known */
  HlTimeline *timeline;
} Strips;

struct _HlTimelineView
{
  HlView parent_instance;

  GtkScrolledWindow *scroller;
  HlTimelineCanvas *canvas;
  HlLegendBar *legend;
  HlNoteBar *hint;
  GtkWidget *marked;
  GtkLabel *marked_name;

  HlJob job;
  Strips asked; /* last; it has no timeline */
  Strips shown;
  double natural_height;
  double least_height;
};

G_DEFINE_FINAL_TYPE (HlTimelineView, hl_timeline_view, HL_TYPE_VIEW)

static void
clear_strips (Strips *strips)
{
  g_clear_pointer (&strips->projection, hl_projection_unref);
  g_clear_pointer (&strips->lanes, g_array_unref);
  g_clear_pointer (&strips->timeline, hl_timeline_unref);
}

static void
free_strips (gpointer data)
{
  clear_strips (data);
  g_free (data);
}

static GArray *
order_all_lanes (HlTimeline *timeline, GCancellable *cancellable)
{
  HlTimelineQuery query = { 0, timeline->extent.end, 1, HL_NONE };
  g_autoptr (HlTimeline) whole
      = hl_timeline_get_bin_span (timeline, 0).start <= timeline->extent.start
                && hl_timeline_get_bin_span (timeline, timeline->n_bins - 1).end
                       >= timeline->extent.end
            ? hl_timeline_ref (timeline)
            : hl_timeline_new (timeline->projection, &query, cancellable);

  return whole != NULL ? hl_timeline_order_lanes (whole) : NULL;
}

static gpointer
make_strips (gpointer input, GCancellable *cancellable, GError **error)
{
  Strips *asked = input;
  Strips *made = g_memdup2 (asked, sizeof *asked);

  *asked = (Strips){ 0 };
  made->timeline = hl_timeline_new (made->projection, &made->query, cancellable);
  if (made->timeline != NULL && made->lanes == NULL)
    made->lanes = order_all_lanes (made->timeline, cancellable);
  return made;
}

static void
update_height (HlTimelineView *self)
{
  GtkNative *native = gtk_widget_get_native (GTK_WIDGET (self));
  GdkSurface *surface = native != NULL ? gtk_native_get_surface (native) : NULL;
  double most = surface != NULL ? HEIGHT_SHARE * gdk_surface_get_height (surface) : 0;

  gtk_widget_set_size_request (GTK_WIDGET (self->scroller), -1,
                               (int)fmin (self->natural_height, fmax (most, self->least_height)));
}

static void
show_marked_function (HlTimelineView *self)
{
  const HlTimeline *timeline = self->shown.timeline;
  const HlFunction *function;
  g_autofree char *name = NULL;
  g_autofree char *brief = NULL;
  g_autofree char *text = NULL;

  gtk_widget_set_visible (self->marked, timeline->query.function != HL_NONE);
  if (timeline->query.function == HL_NONE)
    return;
  function = &timeline->projection->functions[timeline->query.function];
  name = hl_function_get_short_name (function);
  brief = hl_name_limit (name, NAME_LENGTH);
  /* Translators: a legend: the self cost of a function */
  text = g_strdup_printf (_ ("%s itself"), brief);
  gtk_label_set_text (self->marked_name, text);
}

static void
lay_out (HlTimelineView *self)
{
  g_autoptr (PangoFontDescription) font = hl_theme_copy_font (GTK_WIDGET (self));
  HlTimelineLayout *layout = hl_timeline_layout_new (self->shown.timeline, self->shown.lanes, font);
  HlLegend legend;

  hl_timeline_layout_get_legend (layout, &legend);
  hl_legend_bar_take (self->legend, &legend);
  hl_note_bar_set_text (self->hint, !hl_timeline_can_filter (self->shown.timeline) ? ""
                                    : self->shown.timeline->live != NULL
                                        ? _ ("Bytes in use. Drag to find the peak of a range")
                                        : _ ("Drag to filter"));
  self->natural_height = hl_timeline_layout_get_height (layout);
  self->least_height = layout->header_height + 3 * layout->row_height;
  update_height (self);
  show_marked_function (self);
  hl_timeline_canvas_set_layout (self->canvas, layout, hl_view_get_selection (HL_VIEW (self)));
}

static void
show_strips (gpointer owner, gpointer result, const GError *error)
{
  HlTimelineView *self = owner;

  clear_strips (&self->shown);
  self->shown = *(Strips *)result;
  g_free (result);
  lay_out (self);
}

static HlTimelineQuery
plan (HlTimelineView *self, const HlProjection *projection)
{
  HlSpan whole = { 0, hl_timeline_get_length (projection->profile) };
  HlTimelineQuery query = { 0 };

  if (hl_profile_has (projection->profile, HL_HAS_SAMPLES))
    query = hl_timeline_plan (projection, hl_timeline_canvas_get_span (self->canvas, whole),
                              hl_timeline_canvas_count_bins (self->canvas));
  query.function = hl_live_bytes_find_track (projection) != NULL
                       ? HL_NONE
                       : hl_selection_get_function (hl_view_get_selection (HL_VIEW (self)));
  return query;
}

static void
request_strips (HlTimelineView *self, HlProjection *projection)
{
  static const HlJobKind kind = { make_strips, show_strips, free_strips, free_strips };
  HlTimelineQuery query = plan (self, projection);
  const HlTimelineQuery *asked = &self->asked.query;
  Strips strips = { projection, query };

  if (self->asked.projection != NULL && hl_timeline_is_same_for (self->asked.projection, projection)
      && asked->start == query.start && asked->bin_width == query.bin_width
      && asked->n_bins == query.n_bins && asked->function == query.function)
    return;

  clear_strips (&self->asked);
  self->asked = (Strips){ hl_projection_ref (projection), query };
  hl_projection_ref (projection);
  if (self->shown.projection != NULL
      && hl_timeline_is_same_for (self->shown.projection, projection))
    strips.lanes = g_array_ref (self->shown.lanes);
  hl_job_start (&self->job, &kind, self, g_memdup2 (&strips, sizeof strips));
}

static GArray *
get_kept_spans (HlTimelineView *self)
{
  HlSelection *selection = hl_view_get_selection (HL_VIEW (self));

  if (self->shown.timeline == NULL)
    return NULL;
  return hl_timeline_get_kept_spans (self->shown.timeline,
                                     &hl_selection_get_view_options (selection)->filter);
}

static void
hl_timeline_view_update (HlView *view, HlChanges changes)
{
  HlTimelineView *self = HL_TIMELINE_VIEW (view);
  HlProjection *projection = hl_view_get_projection (view);
  g_autoptr (GArray) kept = get_kept_spans (self);
  gboolean is_zoomed = hl_timeline_canvas_is_zoomed (self->canvas);
  GtkWidget *widget = GTK_WIDGET (self);

  if (self->asked.projection == NULL && !hl_timeline_suits (projection->profile))
    return;
  request_strips (self, projection);
  if (self->shown.timeline != NULL && (changes & HL_CHANGE_STYLE))
    lay_out (self);

  gtk_widget_action_set_enabled (widget, "timeline.zoom-out", is_zoomed);
  gtk_widget_action_set_enabled (widget, "timeline.zoom-all", is_zoomed);
  gtk_widget_action_set_enabled (widget, "timeline.zoom-range", kept != NULL && kept->len > 0);
  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
}

static void
on_panned (HlTimelineView *self)
{
  hl_view_queue_update (HL_VIEW (self), 0);
}

static void
zoom_in (GtkWidget *widget, const char *name, GVariant *parameter)
{
  hl_timeline_canvas_zoom (HL_TIMELINE_VIEW (widget)->canvas, ZOOM_STEP);
}

static void
zoom_out (GtkWidget *widget, const char *name, GVariant *parameter)
{
  hl_timeline_canvas_zoom (HL_TIMELINE_VIEW (widget)->canvas, 1 / ZOOM_STEP);
}

static void
zoom_all (GtkWidget *widget, const char *name, GVariant *parameter)
{
  HlTimelineView *self = HL_TIMELINE_VIEW (widget);

  if (self->shown.timeline != NULL)
    hl_timeline_canvas_show_span (self->canvas, self->shown.timeline->extent);
}

static void
zoom_range (GtkWidget *widget, const char *name, GVariant *parameter)
{
  HlTimelineView *self = HL_TIMELINE_VIEW (widget);
  g_autoptr (GArray) kept = get_kept_spans (self);

  if (kept != NULL && kept->len > 0)
    hl_timeline_canvas_show_span (self->canvas,
                                  (HlSpan){ g_array_index (kept, HlSpan, 0).start,
                                            g_array_index (kept, HlSpan, kept->len - 1).end });
}

static void
hl_timeline_view_clear (HlView *view)
{
  HlTimelineView *self = HL_TIMELINE_VIEW (view);

  hl_job_cancel (&self->job);
  clear_strips (&self->asked);
  clear_strips (&self->shown);
  if (self->canvas != NULL)
    hl_timeline_canvas_set_layout (self->canvas, NULL, NULL);
}

static HlChart *
hl_timeline_view_create_chart (HlView *view, GError **error)
{
  HlTimelineView *self = HL_TIMELINE_VIEW (view);
  HlTimeline *timeline = self->shown.timeline;

  if (timeline != NULL)
    return hl_timeline_chart_new (timeline, self->shown.lanes,
                                  hl_timeline_canvas_get_span (self->canvas, timeline->extent),
                                  hl_view_get_projection (view));
  g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA, _ ("The timeline is not ready yet"));
  return NULL;
}

static void
hl_timeline_view_realize (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (hl_timeline_view_parent_class)->realize (widget);
  g_signal_connect_object (gtk_native_get_surface (gtk_widget_get_native (widget)),
                           "notify::height", G_CALLBACK (update_height), widget, G_CONNECT_SWAPPED);
}

static void
hl_timeline_view_unrealize (GtkWidget *widget)
{
  g_signal_handlers_disconnect_by_func (gtk_native_get_surface (gtk_widget_get_native (widget)),
                                        update_height, widget);
  GTK_WIDGET_CLASS (hl_timeline_view_parent_class)->unrealize (widget);
}

static void
hl_timeline_view_dispose (GObject *object)
{
  hl_timeline_view_clear (HL_VIEW (object));
  gtk_widget_dispose_template (GTK_WIDGET (object), HL_TYPE_TIMELINE_VIEW);
  G_OBJECT_CLASS (hl_timeline_view_parent_class)->dispose (object);
}

static void
install_actions (GtkWidgetClass *widget_class)
{
  static const struct
  {
    const char *name;
    GtkWidgetActionActivateFunc activate;
    guint keys[4];
  } actions[] = {
    { "timeline.zoom-in", zoom_in, { GDK_KEY_plus, GDK_KEY_equal, GDK_KEY_KP_Add } },
    { "timeline.zoom-out", zoom_out, { GDK_KEY_minus, GDK_KEY_KP_Subtract } },
    { "timeline.zoom-all", zoom_all, { GDK_KEY_0, GDK_KEY_KP_0 } },
    { "timeline.zoom-range", zoom_range, { GDK_KEY_z } },
  };

  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      gtk_widget_class_install_action (widget_class, actions[i].name, NULL, actions[i].activate);
      for (const guint *key = actions[i].keys; *key != 0; key++)
        gtk_widget_class_add_binding_action (widget_class, *key, 0, actions[i].name, NULL);
    }
}

static void
hl_timeline_view_class_init (HlTimelineViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  HlViewClass *view_class = HL_VIEW_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_timeline_view_dispose;
  widget_class->realize = hl_timeline_view_realize;
  widget_class->unrealize = hl_timeline_view_unrealize;
  view_class->name = "timeline";
  view_class->title = N_ ("Timeline");
  view_class->icon_name = "heatline-timeline-symbolic";
  view_class->role = HL_VIEW_DOCK;
  view_class->position = 6;
  view_class->update = hl_timeline_view_update;
  view_class->clear = hl_timeline_view_clear;
  view_class->suits = hl_timeline_suits;
  view_class->create_chart = hl_timeline_view_create_chart;

  g_type_ensure (HL_TYPE_LEGEND_BAR);
  g_type_ensure (HL_TYPE_NOTE_BAR);
  g_type_ensure (HL_TYPE_TIMELINE_CANVAS);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/timeline/hl-timeline-view.ui");
  gtk_widget_class_bind_template_child (widget_class, HlTimelineView, scroller);
  gtk_widget_class_bind_template_child (widget_class, HlTimelineView, canvas);
  gtk_widget_class_bind_template_child (widget_class, HlTimelineView, legend);
  gtk_widget_class_bind_template_child (widget_class, HlTimelineView, hint);
  gtk_widget_class_bind_template_child (widget_class, HlTimelineView, marked);
  gtk_widget_class_bind_template_child (widget_class, HlTimelineView, marked_name);
  gtk_widget_class_bind_template_callback (widget_class, on_panned);
  install_actions (widget_class);
}

static void
hl_timeline_view_init (HlTimelineView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  hl_timeline_input_attach (self->canvas);
}
