#include "ui/record/hl-record-actions.h"

#include <glib/gi18n.h>

#include "base/hl-plain-text.h"
#include "base/hl-strv.h"
#include "model/hl-job.h"
#include "model/record/hl-recordings.h"
#include "ui/record/hl-record-dialog.h"
#include "ui/record/hl-recording-window.h"
#include "ui/widgets/hl-file-chooser.h"
#include "ui/widgets/hl-action.h"

#define STATE_KEY "hl-record-actions"

typedef struct
{
  HlSession *session;
  AdwToastOverlay *toasts;
  HlRecorder *recorder;                /* NULL unless one is at work */
  HlRecordingWindow *recording_window; /* of the last one */
  HlRecordPlan *plan; /* the last of this window, which goes before that in the settings */
  char *base;         /* its last recording; may be NULL */
  char *snapshot;     /* what "Look Now" opened; may be NULL */
  HlJob saving;
} State;

static State *
get_state (gpointer window)
{
  return g_object_get_data (window, STATE_KEY);
}

static const char *
get_shown_path (State *self)
{
  const HlRecipe *recipe = hl_session_get_recipe (self->session);

  return recipe != NULL && recipe->paths[1] == NULL ? recipe->paths[0] : NULL;
}

static HlRecordPlan *
get_last_plan (State *self)
{
  return self->plan != NULL ? hl_record_plan_copy (self->plan)
                            : hl_record_plan_load (hl_session_get_settings (self->session));
}

static void
enable_actions (GtkWindow *window)
{
  State *self = get_state (window);
  g_autoptr (HlRecordPlan) plan = get_last_plan (self);
  g_autofree char *folder = hl_recordings_get_folder ();
  GActionMap *actions = G_ACTION_MAP (window);

  hl_action_set_enabled (actions, "record-again", plan != NULL && self->recorder == NULL);
  hl_action_set_enabled (actions, "show-run", self->recording_window != NULL);
  hl_action_set_enabled (actions, "save-recording",
                         g_str_has_prefix (get_shown_path (self) ?: "", folder));
}

/* Within the loop of editing and recording, the view and the selected function stay. */
static void
show_recording (State *self, const char *path, const char *base)
{
  const char *shown = get_shown_path (self);
  gboolean stays
      = shown != NULL
        && (g_strcmp0 (shown, self->base) == 0 || g_strcmp0 (shown, self->snapshot) == 0);
  HlRecipe after = { (char **)HL_STRV (path) }, before = { (char **)HL_STRV (base) };
  gboolean has_base = base != NULL && g_file_test (base, G_FILE_TEST_EXISTS);

  if (stays)
    after.source_dirs = before.source_dirs = hl_session_get_recipe (self->session)->source_dirs;
  (stays ? hl_session_replace : hl_session_open) (self->session, &after, has_base ? &before : NULL);
}

static void
on_answered (GtkWindow *window, const char *path)
{
  State *self = get_state (window);

  if (path == NULL)
    return;
  show_recording (self, path, NULL);
  g_free (self->snapshot);
  self->snapshot = g_strdup (path);
}

static void
announce (State *self, const char *path)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *text = g_strdup_printf (_ ("Recorded %s"), name);
  g_autofree char *markup = hl_plain_markup (text);

  adw_toast_overlay_add_toast (self->toasts,
                               g_object_new (ADW_TYPE_TOAST, "title", markup, "button-label",
                                             _ ("Show Output"), "action-name", "win.show-run",
                                             "priority", ADW_TOAST_PRIORITY_HIGH, NULL));
}

static void
on_finished (GtkWindow *window, const GError *error)
{
  State *self = get_state (window);
  g_autoptr (HlRecorder) recorder = g_steal_pointer (&self->recorder);
  GSettings *settings = hl_session_get_settings (self->session);
  const char *path = hl_recorder_get_output (recorder);

  g_signal_handlers_disconnect_by_data (recorder, window);
  if (error == NULL)
    {
      show_recording (self, path, self->base);
      announce (self, path);
      g_free (self->base);
      self->base = g_strdup (path);
      hl_record_plan_store (self->plan, settings);
      g_settings_set (settings, "record-base", "^ay", path);
    }
  enable_actions (window);
}

/* Takes BASE. */
static void
start (GtkWindow *window, const HlRecordPlan *plan, char *base)
{
  State *self = get_state (window);
  GApplication *application = G_APPLICATION (gtk_window_get_application (window));
  g_autoptr (GError) error = NULL;

  g_free (self->base);
  self->base = base;
  g_clear_pointer (&self->plan, hl_record_plan_free);
  self->plan = hl_record_plan_copy (plan);
  if ((self->recorder = hl_recorder_start (plan, NULL, &error)) == NULL)
    {
      hl_session_set_error (self->session, error);
      return;
    }

  /* A recording is saved even if its window is closed first. */
  g_application_hold (application);
  g_signal_connect_swapped (self->recorder, "finished", G_CALLBACK (g_application_release),
                            application);
  if (self->recording_window != NULL)
    gtk_window_destroy (GTK_WINDOW (self->recording_window));
  self->recording_window = hl_recording_window_new (window, self->recorder);
  g_signal_connect_swapped (self->recorder, "answered", G_CALLBACK (on_answered), window);
  g_signal_connect_swapped (self->recorder, "finished", G_CALLBACK (on_finished), window);
  gtk_window_present (GTK_WINDOW (self->recording_window));
  enable_actions (window);
}

static void
on_chosen (GtkWindow *window, const HlRecordPlan *plan)
{
  if (get_state (window)->recorder == NULL)
    start (window, plan, NULL);
}

static void
on_show_run (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  gtk_window_present (GTK_WINDOW (get_state (window)->recording_window));
}

static void
on_record (GSimpleAction *action, GVariant *program, gpointer window)
{
  g_autoptr (HlRecordPlan) last = get_last_plan (get_state (window));

  if (get_state (window)->recorder != NULL)
    on_show_run (action, NULL, window);
  else
    hl_record_dialog_show (window, last,
                           program != NULL ? g_variant_get_bytestring (program) : NULL, on_chosen);
}

static void
on_record_again (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  State *self = get_state (window);
  g_autoptr (HlRecordPlan) plan = get_last_plan (self);
  char *base = g_strdup (self->base);

  if (self->plan == NULL)
    g_settings_get (hl_session_get_settings (self->session), "record-base", "^ay", &base);
  if (plan != NULL)
    start (window, plan, g_steal_pointer (&base));
  g_free (base);
}

static gpointer
save (gpointer input, GCancellable *cancellable, GError **error)
{
  char **paths = input;

  hl_recordings_save (paths[0], paths[1], error);
  return NULL;
}

static void
on_saved (gpointer window, gpointer result, const GError *error)
{
  if (error != NULL)
    hl_session_set_error (get_state (window)->session, error);
  else
    gtk_widget_activate_action (window, "win.toast", "s", _ ("Recording saved"));
}

static void
save_as (GtkWidget *window, const char *const *paths)
{
  static const HlJobKind kind = { save, on_saved, (GDestroyNotify)g_strfreev };
  const char *shown = get_shown_path (get_state (window));

  if (shown != NULL)
    hl_job_start (&get_state (window)->saving, &kind, window,
                  g_strdupv ((char **)HL_STRV (shown, paths[0])));
}

static void
on_save (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_autofree char *name = g_filename_display_basename (get_shown_path (get_state (window)));

  hl_choose_files (window, HL_CHOOSE_SAVE, _ ("Save Recording"), name, save_as);
}

static void
on_unrealized (GtkWindow *window, State *self)
{
  if (self->recorder != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->recorder, window);
      hl_recorder_stop (self->recorder);
    }
  if (self->recording_window != NULL)
    gtk_window_destroy (GTK_WINDOW (g_steal_pointer (&self->recording_window)));
  hl_job_cancel (&self->saving);
}

static void
free_state (gpointer data)
{
  State *self = data;

  g_clear_object (&self->recorder);
  g_clear_pointer (&self->plan, hl_record_plan_free);
  g_free (self->base);
  g_free (self->snapshot);
  g_free (self);
}

void
hl_record_actions_install (GtkWindow *window, HlSession *session, AdwToastOverlay *toasts)
{
  static const GActionEntry entries[] = {
    { "record", on_record },
    { "record-program", on_record, "ay" },
    { "record-again", on_record_again },
    { "show-run", on_show_run },
    { "save-recording", on_save },
  };
  State *self = g_memdup2 (&(State){ session, toasts }, sizeof (State));

  g_object_set_data_full (G_OBJECT (window), STATE_KEY, self, free_state);
  g_action_map_add_action_entries (G_ACTION_MAP (window), entries, G_N_ELEMENTS (entries), window);
  g_signal_connect (window, "unrealize", G_CALLBACK (on_unrealized), self);
  g_signal_connect_object (session, "changed", G_CALLBACK (enable_actions), window,
                           G_CONNECT_SWAPPED);
  enable_actions (window);
}
