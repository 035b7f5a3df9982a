#include "ui/record/hl-record-actions.h"

#include <glib-unix.h>
#include <glib/gi18n.h>

#include "base/hl-plain-text.h"
#include "base/hl-strv.h"
#include "model/hl-job.h"
#include "record/hl-plan-store.h"
#include "record/hl-profiler.h"
#include "record/hl-recordings.h"
#include "ui/record/hl-record-dialog.h"
#include "ui/record/hl-recording-window.h"
#include "ui/widgets/hl-action.h"
#include "ui/widgets/hl-file-chooser.h"

#define STATE_KEY "hl-record-actions"
/* Enough to tell a change from noise. */
#define USUAL_REPEATS 5

static const int ending_signals[] = { SIGTERM, SIGINT, SIGHUP };

typedef struct
{
  HlSession *session;
  AdwToastOverlay *toasts;
  AdwToast *toast;                     /* of the last recording, while it is up */
  HlRecorder *recorder;                /* NULL unless one is at work */
  HlRecordingWindow *recording_window; /* of the last one */
  HlRecordPlan *tried; /* the plan of that, until it has made a recording or another is opened */
  char *base;          /* what its recording is compared with; may be NULL */
  char *replaced;      /* the recording whose view it takes over; may be NULL */
  char *snapshot;      /* what "Look Now" opened; may be NULL */

  char *shown;              /* the one file that is open; may be NULL */
  HlRecordPlan *shown_plan; /* NULL unless this user has recorded that */
  HlJob saving;
} State;

/* What a recorder needs of the application, whether its window stays or not. */
typedef struct
{
  GApplication *application;
  GSettings *settings;
  guint signal_watches[G_N_ELEMENTS (ending_signals)];
} Guard;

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

static const HlProjection *
get_projection (State *self)
{
  return hl_selection_get_projection (hl_session_get_selection (self->session));
}

/* What the dialog starts from. RECORDING is set to what it made, or to NULL. */
static HlRecordPlan *
get_last_plan (State *self, char **recording)
{
  *recording = g_strdup (self->tried != NULL        ? self->base
                         : self->shown_plan != NULL ? self->shown
                                                    : NULL);
  if (self->tried != NULL || self->shown_plan != NULL)
    return hl_record_plan_copy (self->tried ?: self->shown_plan);
  return hl_plan_store_get_last (hl_session_get_settings (self->session), recording);
}

/* NULL unless other options would spare the open recording one of its warnings. */
static HlRecordPlan *
make_remedy (State *self)
{
  const HlProjection *projection = get_projection (self);
  g_autoptr (HlRecordPlan) plan
      = self->shown_plan != NULL ? hl_record_plan_copy (self->shown_plan) : NULL;

  return plan != NULL && projection != NULL && plan->profiler->remedy != NULL
                 && plan->profiler->remedy (plan, projection->profile->caveats)
             ? g_steal_pointer (&plan)
             : NULL;
}

static void
follow_shown (State *self)
{
  const char *path = get_shown_path (self);

  if (g_strcmp0 (path, self->shown) == 0)
    return;
  g_free (self->shown);
  self->shown = g_strdup (path);
  g_clear_pointer (&self->shown_plan, hl_record_plan_free);
  self->shown_plan = path != NULL ? hl_plan_store_read (path) : NULL;
  if (self->recorder == NULL && path != NULL)
    g_clear_pointer (&self->tried, hl_record_plan_free);
}

static void
enable_actions (GtkWindow *window)
{
  State *self = get_state (window);
  g_autofree char *folder = hl_recordings_get_folder ();
  GActionMap *actions = G_ACTION_MAP (window);
  gboolean is_idle = self->recorder == NULL;
  g_autofree char *recording = NULL;
  g_autoptr (HlRecordPlan) last = NULL;
  g_autoptr (HlRecordPlan) remedy = NULL;

  follow_shown (self);
  last = get_last_plan (self, &recording);
  remedy = make_remedy (self);
  hl_action_set_enabled (actions, "record-again", is_idle && last != NULL);
  hl_action_set_enabled (actions, "record-repeats",
                         is_idle && self->shown_plan != NULL && self->shown_plan->pid == 0);
  hl_action_set_enabled (actions, "record-remedy", is_idle && remedy != NULL);
  hl_action_set_enabled (actions, "show-output", self->recording_window != NULL);
  hl_action_set_enabled (actions, "save-recording", g_str_has_prefix (self->shown ?: "", folder));
}

/* Within the loop of editing and recording, the view and the selected function stay. */
static void
show_recording (State *self, const char *path, const char *base)
{
  const char *shown = get_shown_path (self);
  gboolean stays
      = shown != NULL
        && (g_strcmp0 (shown, self->replaced) == 0 || g_strcmp0 (shown, self->snapshot) == 0);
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

  /* It would come back after the new one. */
  if (self->toast != NULL)
    adw_toast_dismiss (self->toast);
  g_set_weak_pointer (&self->toast,
                      g_object_new (ADW_TYPE_TOAST, "title", markup, "button-label",
                                    _ ("Show Output"), "action-name", "win.show-output", "priority",
                                    ADW_TOAST_PRIORITY_HIGH, NULL));
  adw_toast_overlay_add_toast (self->toasts, self->toast);
}

static void
on_finished (GtkWindow *window, const GError *error)
{
  State *self = get_state (window);
  g_autoptr (HlRecorder) recorder = g_steal_pointer (&self->recorder);

  g_signal_handlers_disconnect_by_data (recorder, window);
  if (error == NULL)
    {
      g_clear_pointer (&self->tried, hl_record_plan_free);
      show_recording (self, hl_recorder_get_output (recorder), self->base);
      announce (self, hl_recorder_get_output (recorder));
    }
  enable_actions (window);
}

static gboolean
quit (gpointer application)
{
  g_action_group_activate_action (application, "quit", NULL);
  return G_SOURCE_CONTINUE;
}

static void
end_guard (HlRecorder *recorder, const GError *error, Guard *guard)
{
  if (error == NULL)
    hl_plan_store_set_last (guard->settings, hl_recorder_get_plan (recorder),
                            hl_recorder_get_output (recorder));
  for (gsize i = 0; i < G_N_ELEMENTS (ending_signals); i++)
    g_source_remove (guard->signal_watches[i]);
  g_application_release (guard->application);
  g_object_unref (guard->settings);
  g_free (guard);
}

/* A recording is saved even if its window is closed first, or this process is told to end. */
static void
guard_recorder (State *self, GApplication *application)
{
  Guard *guard = g_new (Guard, 1);

  *guard = (Guard){ application, g_object_ref (hl_session_get_settings (self->session)) };
  for (gsize i = 0; i < G_N_ELEMENTS (ending_signals); i++)
    guard->signal_watches[i] = g_unix_signal_add (ending_signals[i], quit, application);
  g_application_hold (application);
  g_signal_connect (self->recorder, "finished", G_CALLBACK (end_guard), guard);
}

/* BASE and REPLACED may be NULL. */
static void
start (GtkWindow *window, const HlRecordPlan *plan, const char *base, const char *replaced)
{
  State *self = get_state (window);

  g_clear_pointer (&self->tried, hl_record_plan_free);
  g_free (self->base);
  g_free (self->replaced);
  self->tried = hl_record_plan_copy (plan);
  self->base = g_strdup (base);
  self->replaced = g_strdup (replaced);
  self->recorder = hl_recorder_start (plan, NULL);
  guard_recorder (self, G_APPLICATION (gtk_window_get_application (window)));

  if (self->recording_window != NULL)
    gtk_window_destroy (GTK_WINDOW (self->recording_window));
  self->recording_window = hl_recording_window_new (window, plan, self->recorder);
  g_signal_connect_swapped (self->recorder, "answered", G_CALLBACK (on_answered), window);
  g_signal_connect_swapped (self->recorder, "finished", G_CALLBACK (on_finished), window);
  gtk_window_present (GTK_WINDOW (self->recording_window));
  enable_actions (window);
}

static void
on_chosen (GtkWindow *window, const HlRecordPlan *plan)
{
  if (get_state (window)->recorder == NULL)
    start (window, plan, NULL, NULL);
}

static void
on_show_output (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  gtk_window_present (GTK_WINDOW (get_state (window)->recording_window));
}

static void
on_record (GSimpleAction *action, GVariant *program, gpointer window)
{
  g_autofree char *recording = NULL;
  g_autoptr (HlRecordPlan) last = get_last_plan (get_state (window), &recording);

  if (get_state (window)->recorder != NULL)
    on_show_output (action, NULL, window);
  else
    hl_record_dialog_show (window, last,
                           program != NULL ? g_variant_get_bytestring (program) : NULL, on_chosen);
}

/* A profile that this user has not recorded here has no command to run, so the dialog asks. */
static void
on_record_again (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  State *self = get_state (window);
  g_autofree char *recording = NULL;
  g_autoptr (HlRecordPlan) plan = get_last_plan (self, &recording);
  gboolean is_of_shown = self->tried != NULL || hl_session_get_recipe (self->session) == NULL
                         || (recording != NULL && g_strcmp0 (recording, self->shown) == 0);

  if (plan != NULL && is_of_shown)
    start (window, plan, recording, recording);
  else
    on_record (action, NULL, window);
}

/* These two make a better recording of the same program, so it is compared with the same base. */
static void
replace_shown (GtkWindow *window, const HlRecordPlan *plan)
{
  const HlProjection *projection = get_projection (get_state (window));

  start (window, plan,
         projection != NULL && projection->base != NULL ? projection->base->profile->paths[0]
                                                        : NULL,
         get_state (window)->shown);
}

static void
on_record_repeats (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_autoptr (HlRecordPlan) plan = hl_record_plan_copy (get_state (window)->shown_plan);

  plan->repeats = MAX (plan->repeats, USUAL_REPEATS);
  replace_shown (window, plan);
}

static void
on_record_remedy (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_autoptr (HlRecordPlan) plan = make_remedy (get_state (window));

  if (plan != NULL)
    replace_shown (window, plan);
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
      if (hl_recorder_get_state (self->recorder) != HL_RECORDER_STOPPING)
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

  g_clear_weak_pointer (&self->toast);
  g_clear_object (&self->recorder);
  g_clear_pointer (&self->tried, hl_record_plan_free);
  g_clear_pointer (&self->shown_plan, hl_record_plan_free);
  g_free (self->shown);
  g_free (self->base);
  g_free (self->replaced);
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
    { "record-repeats", on_record_repeats },
    { "record-remedy", on_record_remedy },
    { "show-output", on_show_output },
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
