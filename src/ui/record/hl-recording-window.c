#include "ui/record/hl-recording-window.h"

#include <glib/gi18n.h>

#include "base/hl-plain-text.h"
#include "base/hl-strv.h"

#define REFRESH_MS 500

struct _HlRecordingWindow
{
  AdwWindow parent_instance;

  AdwWindowTitle *heading;
  GtkLabel *problem;
  GtkScrolledWindow *scroller;
  GtkTextView *printed;
  GtkWidget *look_button;
  GtkWidget *zero_button;
  GtkWidget *stop_button;
  GtkWidget *close_button;

  HlRecorder *recorder;
  char *shown; /* of what was printed */
  guint timer; /* 0 once it has finished */
  gint64 started;
  guint n_runs;
  gboolean is_stopping;
};

G_DEFINE_FINAL_TYPE (HlRecordingWindow, hl_recording_window, ADW_TYPE_WINDOW)

/* It follows the end, unless the user has scrolled away to read. */
static void
show_printed (HlRecordingWindow *self)
{
  GtkAdjustment *scroll = gtk_scrolled_window_get_vadjustment (self->scroller);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->printed);
  g_autofree char *printed = hl_recorder_get_printed (self->recorder);
  gboolean is_at_end
      = gtk_adjustment_get_value (scroll) + 1.5 * gtk_adjustment_get_page_size (scroll)
        >= gtk_adjustment_get_upper (scroll);
  GtkTextIter start, end;

  if (g_str_equal (printed, self->shown))
    return;
  if (!g_str_has_prefix (printed, self->shown))
    {
      /* The first line is the command. */
      gtk_text_buffer_get_iter_at_mark (buffer, &start, gtk_text_buffer_get_mark (buffer, "start"));
      gtk_text_buffer_get_end_iter (buffer, &end);
      gtk_text_buffer_delete (buffer, &start, &end);
      *self->shown = '\0';
      is_at_end = TRUE;
    }
  gtk_text_buffer_get_end_iter (buffer, &end);
  gtk_text_buffer_insert (buffer, &end, printed + strlen (self->shown), -1);
  if (is_at_end)
    gtk_text_view_scroll_mark_onscreen (self->printed, gtk_text_buffer_get_mark (buffer, "end"));
  g_free (self->shown);
  self->shown = g_steal_pointer (&printed);
}

static char *
describe_state (HlRecordingWindow *self)
{
  guint seconds = (guint)((g_get_monotonic_time () - self->started) / G_USEC_PER_SEC);
  g_autofree char *time = g_strdup_printf ("%u:%02u", seconds / 60, seconds % 60);
  guint number = hl_recorder_get_run_number (self->recorder);

  switch (hl_recorder_get_state (self->recorder))
    {
    case HL_RECORDER_BUILDING:
      return g_strdup (_ ("Building…"));
    case HL_RECORDER_RUNNING:
      if (self->n_runs > 1)
        /* Translators: %s is minutes and seconds, such as 1:05. */
        return g_strdup_printf (_ ("Running for %s, in run %u of %u"), time, MAX (number, 1),
                                self->n_runs);
      /* Translators: %s is minutes and seconds, such as 1:05. */
      return g_strdup_printf (_ ("Running for %s"), time);
    case HL_RECORDER_STOPPING:
      return g_strdup (_ ("Stopping…"));
    case HL_RECORDER_SAVING:
      return g_strdup (_ ("Saving…"));
    default:
      return g_strdup_printf (_ ("Ran for %s"), time);
    }
}

static gboolean
refresh (gpointer data)
{
  HlRecordingWindow *self = data;
  g_autofree char *state = describe_state (self);
  gboolean has_requests = hl_recorder_has_requests (self->recorder);

  adw_window_title_set_subtitle (self->heading, state);
  gtk_widget_set_sensitive (self->stop_button, !self->is_stopping);
  gtk_widget_set_visible (self->look_button, has_requests);
  gtk_widget_set_visible (self->zero_button, has_requests);
  gtk_widget_set_visible (self->stop_button, self->timer != 0);
  gtk_widget_set_visible (self->close_button, self->timer == 0);
  gtk_widget_set_sensitive (self->look_button, hl_recorder_takes_requests (self->recorder));
  gtk_widget_set_sensitive (self->zero_button, hl_recorder_takes_requests (self->recorder));
  show_printed (self);
  return G_SOURCE_CONTINUE;
}

static void
show_problem (HlRecordingWindow *self, const char *text)
{
  g_autofree char *lines = hl_plain_lines (text);

  gtk_label_set_text (self->problem, lines);
  gtk_widget_set_visible (GTK_WIDGET (self->problem), *text != '\0');
}

static void
on_answered (HlRecordingWindow *self, const char *path, const GError *error)
{
  show_problem (self, error != NULL ? error->message : "");
  refresh (self);
}

static void
on_announced (HlRecordingWindow *self, const char *command, char **warnings)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->printed);
  g_autofree char *lines = g_strjoinv ("\n", warnings);
  GtkTextIter start;

  gtk_text_buffer_get_start_iter (buffer, &start);
  gtk_text_buffer_insert_with_tags_by_name (buffer, &start, command, -1, "command", NULL);
  show_problem (self, lines);
  refresh (self);
}

static void
on_stalled (HlRecordingWindow *self, const char *text)
{
  self->is_stopping = FALSE;
  show_problem (self, text);
  refresh (self);
  gtk_window_present (GTK_WINDOW (self));
}

static void
on_finished (HlRecordingWindow *self, const GError *error)
{
  g_autofree char *remarks
      = g_strjoinv ("\n", (char **)(hl_recorder_get_remarks (self->recorder) ?: HL_STRV (NULL)));

  g_clear_handle_id (&self->timer, g_source_remove);
  refresh (self);
  show_problem (self, error != NULL ? error->message : remarks);
  gtk_widget_set_visible (GTK_WIDGET (self), error != NULL || *remarks != '\0');
}

static void
look (HlRecordingWindow *self)
{
  hl_recorder_look (self->recorder);
  refresh (self);
}

static void
zero (HlRecordingWindow *self)
{
  hl_recorder_zero (self->recorder);
  refresh (self);
}

static void
stop (HlRecordingWindow *self)
{
  if (self->timer == 0 || self->is_stopping)
    return;
  self->is_stopping = TRUE;
  hl_recorder_stop (self->recorder);
  refresh (self);
}

static gboolean
hl_recording_window_close_request (GtkWindow *window)
{
  stop (HL_RECORDING_WINDOW (window));
  return GTK_WINDOW_CLASS (hl_recording_window_parent_class)->close_request (window);
}

static void
hl_recording_window_dispose (GObject *object)
{
  HlRecordingWindow *self = HL_RECORDING_WINDOW (object);

  g_clear_handle_id (&self->timer, g_source_remove);
  if (self->recorder != NULL)
    g_signal_handlers_disconnect_by_data (self->recorder, self);
  g_clear_object (&self->recorder);
  g_clear_pointer (&self->shown, g_free);
  G_OBJECT_CLASS (hl_recording_window_parent_class)->dispose (object);
}

static void
hl_recording_window_class_init (HlRecordingWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_recording_window_dispose;
  GTK_WINDOW_CLASS (klass)->close_request = hl_recording_window_close_request;
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/record/recording-window.ui");
  gtk_widget_class_bind_template_child (widget_class, HlRecordingWindow, heading);
  gtk_widget_class_bind_template_child (widget_class, HlRecordingWindow, problem);
  gtk_widget_class_bind_template_child (widget_class, HlRecordingWindow, scroller);
  gtk_widget_class_bind_template_child (widget_class, HlRecordingWindow, printed);
  gtk_widget_class_bind_template_child (widget_class, HlRecordingWindow, look_button);
  gtk_widget_class_bind_template_child (widget_class, HlRecordingWindow, zero_button);
  gtk_widget_class_bind_template_child (widget_class, HlRecordingWindow, stop_button);
  gtk_widget_class_bind_template_child (widget_class, HlRecordingWindow, close_button);
  gtk_widget_class_bind_template_callback (widget_class, look);
  gtk_widget_class_bind_template_callback (widget_class, zero);
  gtk_widget_class_bind_template_callback (widget_class, stop);
}

static void
hl_recording_window_init (HlRecordingWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->shown = g_strdup ("");
}

/* The first line is left for the command. */
static void
prepare_buffer (HlRecordingWindow *self)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->printed);
  GtkTextIter end;

  gtk_text_buffer_create_tag (buffer, "command", "foreground", "gray", "scale", PANGO_SCALE_SMALL,
                              "pixels-below-lines", 9, NULL);
  gtk_text_buffer_get_end_iter (buffer, &end);
  gtk_text_buffer_insert (buffer, &end, "\n", -1);
  gtk_text_buffer_create_mark (buffer, "start", &end, TRUE);
  gtk_text_buffer_create_mark (buffer, "end", &end, FALSE);
}

HlRecordingWindow *
hl_recording_window_new (GtkWindow *parent, const HlRecordPlan *plan, HlRecorder *recorder)
{
  g_autofree char *name = g_filename_display_basename (plan->command[0]);
  g_autofree char *title = g_strdup_printf (_ ("Recording of %s"), name);
  HlRecordingWindow *self
      = g_object_new (HL_TYPE_RECORDING_WINDOW, "transient-for", parent, "title", title, NULL);

  self->recorder = g_object_ref (recorder);
  self->timer = g_timeout_add (REFRESH_MS, refresh, self);
  self->started = g_get_monotonic_time ();
  self->n_runs = plan->repeats;
  g_signal_connect_swapped (recorder, "announced", G_CALLBACK (on_announced), self);
  g_signal_connect_swapped (recorder, "answered", G_CALLBACK (on_answered), self);
  g_signal_connect_swapped (recorder, "stalled", G_CALLBACK (on_stalled), self);
  g_signal_connect_swapped (recorder, "finished", G_CALLBACK (on_finished), self);
  adw_window_title_set_title (self->heading, title);
  if (plan->pid != 0)
    gtk_widget_set_tooltip_text (self->stop_button,
                                 _ ("Keep the Recording, and Leave the Process Running"));
  prepare_buffer (self);
  refresh (self);
  return self;
}
