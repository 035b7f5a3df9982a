#include "ui/opening/hl-opener.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "base/hl-error.h"
#include "base/hl-strv.h"
#include "model/hl-job.h"
#include "ui/opening/hl-example.h"
#include "ui/opening/hl-open-dialogs.h"
#include "ui/widgets/hl-file-chooser.h"

#define OPENER_KEY "hl-opener"

/* What becomes of a profile when the window already shows one. */
#define QUICK_READ_SIZE (16 << 20)

typedef enum
{
  REPLACE,
  ASK,
  COMPARE,
} Intent;

typedef struct
{
  HlSession *session;
  HlNewWindowFunc new_window;
  HlJob job;
  Intent intent;
  HlOpenPlan *plan;            /* the last one, for the dialog that asks about it */
  char **base;                 /* likewise */
  gboolean has_picked;         /* the next request is the answer to that dialog */
  const HlSideKind *asked_for; /* by the file chooser that was opened last */
} Opener;

typedef struct
{
  HlRecipe *recipe;
  HlRecipe *open; /* may be NULL */
  char **base;    /* likewise */
  gboolean has_picked;
  HlProfile *shown; /* if a comparison with it may be offered; else NULL */
} Request;

/* A plan, and the run to compare its first profile with. */
typedef struct
{
  HlOpenPlan *plan;
  HlRecipe *base;
} Answer;

static void
submit (GtkWindow *window, Intent intent, const HlRecipe *recipe, const char *const *base);

static Opener *
get_opener (gpointer window)
{
  return g_object_get_data (window, OPENER_KEY);
}

static HlRecipe *
plan_base (const HlOpenPlan *plan, const char *const *paths)
{
  HlRecipe *base;

  if (paths == NULL)
    return NULL;
  base = hl_recipe_copy (plan->extras);
  base->paths = hl_formats_add_siblings (paths);
  return base;
}

static void
open_in_new_windows (GtkWindow *window, const HlOpenPlan *plan, guint first)
{
  for (guint i = first; i < plan->profiles->len; i++)
    {
      g_autoptr (HlSession) session = hl_session_new ();

      hl_session_open (session, g_ptr_array_index (plan->profiles, i), NULL);
      gtk_window_present (
          get_opener (window)->new_window (gtk_window_get_application (window), session));
    }
}

static void
on_answered (GtkWindow *window, HlSecondRun answer)
{
  HlSession *session = get_opener (window)->session;
  const HlOpenPlan *plan = get_opener (window)->plan;

  if (plan->profiles->len == 0)
    return;
  if (answer == HL_SECOND_RUN_NEW_WINDOW || hl_session_get_recipe (session) == NULL)
    open_in_new_windows (GTK_WINDOW (window), plan, 0);
  else if (answer == HL_SECOND_RUN_MERGE)
    hl_session_add (session, g_ptr_array_index (plan->profiles, 0));
  else
    hl_session_compare (session, g_ptr_array_index (plan->profiles, 0), plan->is_older);
}

static void
on_picked (GtkWindow *window, const char *const *paths)
{
  Opener *self = get_opener (window);
  HlRecipe recipe = *self->plan->extras;

  recipe.paths = (char **)paths;
  self->has_picked = TRUE;
  submit (GTK_WINDOW (window), self->intent, &recipe, (const char *const *)self->base);
}

static void
report (HlSession *session, const char *message)
{
  g_autoptr (GError) error = g_error_new_literal (HL_ERROR, HL_ERROR_NO_DATA, message);

  hl_session_set_error (session, error);
}

/* Adds EXTRAS to the profile in WINDOW, if it can use them. */
static void
add_extras (GtkWindow *window, const HlRecipe *extras)
{
  HlSession *session = get_opener (window)->session;
  HlDocument *document = hl_selection_get_document (hl_session_get_selection (session));
  const char *option = document != NULL ? hl_document_get_profile (document)->side_option : NULL;
  g_auto (GStrv) paths = hl_side_files_get_paths (extras->options.side_files, option);
  gboolean has_side_files = *paths != NULL && (document == NULL || option != NULL);
  HlRecipe useful = { .options.side_files = has_side_files ? extras->options.side_files : NULL,
                      .source_dirs = extras->source_dirs,
                      .build_logs = extras->build_logs };

  if (document == NULL && hl_session_get_loading (session) == NULL)
    report (session, extras->source_dirs != NULL
                         ? _ ("There is no profile in that folder.")
                         : _ ("Such files only add names or lines to a profile. Open the profile "
                              "first, or drop both together."));
  else if (!has_side_files && useful.source_dirs == NULL && useful.build_logs == NULL)
    report (session, _ ("This profile has no use for such files."));
  else
    {
      hl_session_add (session, &useful);
      if (useful.source_dirs != NULL || useful.build_logs != NULL)
        gtk_widget_activate_action (GTK_WIDGET (window), "win.toast", "s",
                                    useful.build_logs != NULL ? _ ("Compiler’s remarks added")
                                                              : _ ("Source folder added"));
    }
}

static gboolean
has_extras (const HlOpenPlan *plan)
{
  const HlRecipe *extras = plan->extras;

  return extras->options.side_files != NULL || extras->source_dirs != NULL
         || extras->build_logs != NULL;
}

/* Then a program that is dropped is meant as the profile's missing binary. */
static gboolean
lacks_side_files (HlSession *session)
{
  HlDocument *document = hl_selection_get_document (hl_session_get_selection (session));

  return document != NULL && hl_document_get_profile (document)->side_advice != NULL;
}

/* Does all that PLAN asks for, but for its profiles before FIRST. */
static void
finish_plan (GtkWindow *window, HlOpenPlan *plan, guint first)
{
  Opener *self = get_opener (window);
  gboolean has_profiles = plan->profiles->len > 0 || plan->choices->len > 0;

  g_clear_pointer (&self->plan, hl_open_plan_free);
  self->plan = plan;
  if (plan->program != NULL && !lacks_side_files (self->session))
    {
      gtk_widget_activate_action (GTK_WIDGET (window), "win.record-program", "^ay", plan->program);
      return;
    }

  open_in_new_windows (window, plan, first);
  if (plan->choices->len > 0)
    hl_ask_which_profiles (GTK_WINDOW (window), plan, on_picked);
  else if (!has_profiles && has_extras (plan))
    add_extras (window, plan->extras);

  if (plan->problem != NULL && has_profiles)
    gtk_widget_activate_action (GTK_WIDGET (window), "win.toast", "s", plan->problem->message);
  else if (plan->problem != NULL)
    hl_session_set_error (get_opener (window)->session, plan->problem);
}

/* Only reading a file tells its events. A large one is given the benefit of the doubt. */
static gboolean
may_share_an_event (const HlProfile *shown, const HlRecipe *recipe, GCancellable *cancellable)
{
  g_autoptr (HlProfile) other = NULL;
  GStatBuf status;

  if (g_stat (recipe->paths[0], &status) == 0 && S_ISREG (status.st_mode)
      && status.st_size <= QUICK_READ_SIZE)
    other = hl_formats_read (HL_STRV (recipe->paths[0]), NULL, NULL, NULL, cancellable, NULL);
  for (guint32 i = 0; other != NULL && i < other->n_recorded; i++)
    if (hl_profile_find_event (shown, other->events[i].name) != HL_NONE)
      return TRUE;
  return other == NULL;
}

static gpointer
make_plan (gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;
  Answer *answer = g_new (Answer, 1);

  answer->plan
      = hl_open_plan_new (request->recipe, request->open, request->has_picked, cancellable);
  if (request->shown != NULL && answer->plan->is_like_open && answer->plan->profiles->len == 1)
    answer->plan->is_like_open
        = may_share_an_event (request->shown, answer->plan->profiles->pdata[0], cancellable);
  answer->base = plan_base (answer->plan, (const char *const *)request->base);
  return answer;
}

static void
free_answer (gpointer data)
{
  Answer *answer = data;

  g_clear_pointer (&answer->plan, hl_open_plan_free);
  g_clear_pointer (&answer->base, hl_recipe_free);
  g_free (answer);
}

static void
follow_plan (gpointer window, gpointer result, const GError *error)
{
  Answer *answer = result;
  HlOpenPlan *plan = g_steal_pointer (&answer->plan);
  HlSession *session = get_opener (window)->session;
  HlDocument *shown = hl_selection_get_document (hl_session_get_selection (session));
  Intent intent = shown != NULL ? get_opener (window)->intent : REPLACE;
  const HlRecipe *recipe = plan->profiles->len > 0 ? g_ptr_array_index (plan->profiles, 0) : NULL;
  guint n_placed = 1;

  if (recipe == NULL || (intent == ASK && (!plan->is_like_open || plan->profiles->len > 1)))
    n_placed = 0;
  else if (intent == REPLACE)
    hl_session_open (session, recipe, answer->base);
  else if (intent == COMPARE)
    hl_session_compare (session, recipe, plan->is_older);
  else
    {
      g_autofree char *name = g_filename_display_basename (recipe->paths[0]);

      hl_ask_about_second_run (window, hl_document_get_profile (shown)->name, name, on_answered);
    }
  finish_plan (window, plan, n_placed);
  free_answer (answer);
}

static void
free_request (gpointer data)
{
  Request *request = data;

  hl_recipe_free (request->recipe);
  g_clear_pointer (&request->open, hl_recipe_free);
  g_strfreev (request->base);
  g_clear_pointer (&request->shown, hl_profile_unref);
  g_free (request);
}

static void
submit (GtkWindow *window, Intent intent, const HlRecipe *recipe, const char *const *base)
{
  static const HlJobKind kind = { make_plan, follow_plan, free_request, free_answer };
  const HlRecipe *open = hl_session_get_recipe (get_opener (window)->session);
  Opener *self = get_opener (window);
  HlDocument *shown = hl_selection_get_document (hl_session_get_selection (self->session));
  Request *request = g_new (Request, 1);

  request->recipe = hl_recipe_copy (recipe);
  request->open = open != NULL && intent != REPLACE ? hl_recipe_copy (open) : NULL;
  request->base = g_strdupv ((char **)base);
  request->shown
      = shown != NULL && intent == ASK ? hl_profile_ref (hl_document_get_profile (shown)) : NULL;
  request->has_picked = self->has_picked;
  self->has_picked = FALSE;
  g_strfreev (self->base);
  self->base = g_strdupv (request->base);
  self->intent = intent;
  hl_job_start (&self->job, &kind, window, request);
}

static void
open_chosen (GtkWidget *window, const char *const *paths)
{
  submit (GTK_WINDOW (window), REPLACE, &(HlRecipe){ .paths = (char **)paths }, NULL);
}

static void
compare_chosen (GtkWidget *window, const char *const *paths)
{
  submit (GTK_WINDOW (window), COMPARE, &(HlRecipe){ .paths = (char **)paths }, NULL);
}

static void
add_chosen_sources (GtkWidget *window, const char *const *paths)
{
  add_extras (GTK_WINDOW (window), &(HlRecipe){ .source_dirs = (char **)paths });
}

static const struct
{
  const char *action;
  const char *title;
  HlChooseMode mode;
  HlChosenFunc chosen;
} choosers[] = {
  { "open", N_ ("Open Profile"), HL_CHOOSE_FILES, open_chosen },
  { "open-folder", N_ ("Open Folder of Profiles"), HL_CHOOSE_FOLDER, open_chosen },
  { "compare", N_ ("Compare With"), HL_CHOOSE_FILES, compare_chosen },
  { "add-source-dir", N_ ("Add Source Folder"), HL_CHOOSE_FOLDER, add_chosen_sources },
};

static void
on_choose (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  for (gsize i = 0; i < G_N_ELEMENTS (choosers); i++)
    if (g_str_equal (g_action_get_name (G_ACTION (action)), choosers[i].action))
      hl_choose_files (window, choosers[i].mode, _ (choosers[i].title), NULL, choosers[i].chosen);
}

static void
add_chosen_side_files (GtkWidget *window, const char *const *paths)
{
  g_auto (GStrv) side_files = NULL;

  hl_side_files_add (&side_files, get_opener (window)->asked_for->option, paths);
  add_extras (GTK_WINDOW (window), &(HlRecipe){ .options.side_files = side_files });
}

static void
on_choose_side_files (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  for (const HlSideKind *const *kind = hl_formats_list_side_kinds (); *kind != NULL; kind++)
    for (const HlSideChooser *chooser = (*kind)->choosers; chooser->action != NULL; chooser++)
      if (g_str_equal (g_action_get_name (G_ACTION (action)), chooser->action))
        {
          get_opener (window)->asked_for = *kind;
          hl_choose_files (window, chooser->picks_folder ? HL_CHOOSE_FOLDER : HL_CHOOSE_FILES,
                           _ (chooser->title), NULL, add_chosen_side_files);
        }
}

static void
install_side_choosers (GtkWindow *window, GMenu *menu)
{
  int position = 0;

  for (const HlSideKind *const *kind = hl_formats_list_side_kinds (); *kind != NULL; kind++)
    for (const HlSideChooser *chooser = (*kind)->choosers; chooser->action != NULL; chooser++)
      {
        g_autofree char *action = g_strconcat ("win.", chooser->action, NULL);
        g_autoptr (GMenuItem) item = g_menu_item_new (_ (chooser->label), action);

        g_action_map_add_action_entries (G_ACTION_MAP (window),
                                         &(GActionEntry){ chooser->action, on_choose_side_files },
                                         1, window);
        g_menu_item_set_attribute (item, "hidden-when", "s", "action-disabled");
        g_menu_insert_item (menu, position++, item);
      }
}

static void
on_open_path (GSimpleAction *action, GVariant *path, gpointer window)
{
  open_chosen (window, (const char *const[]){ g_variant_get_bytestring (path), NULL });
}

static void
on_open_example (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *path = hl_example_unpack (&error);

  if (path != NULL)
    open_chosen (window, (const char *const[]){ path, NULL });
  else
    hl_session_set_error (get_opener (window)->session, error);
}

static gboolean
on_drop (GtkWindow *window, const GValue *value)
{
  g_autoptr (GSList) files = gdk_file_list_get_files (g_value_get_boxed (value));
  g_autoptr (GPtrArray) paths = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (GSList *file = files; file != NULL; file = file->next)
    if (g_file_peek_path (file->data) != NULL)
      g_ptr_array_add (paths, (gpointer)g_file_peek_path (file->data));
  if (paths->len == 0)
    report (get_opener (window)->session, _ ("Heatline opens only files on this computer."));
  else
    submit (window, ASK, &(HlRecipe){ .paths = (char **)paths->pdata }, NULL);
  return paths->len > 0;
}

static void
on_drag_changed (GtkDropTarget *target, GParamSpec *pspec, GtkWidget *drop_zone)
{
  gtk_widget_set_visible (drop_zone, gtk_drop_target_get_current_drop (target) != NULL);
}

static void
on_window_destroyed (GtkWindow *window, Opener *self)
{
  hl_job_cancel (&self->job);
  g_clear_pointer (&self->base, g_strfreev);
  g_clear_pointer (&self->plan, hl_open_plan_free);
}

void
hl_opener_install (GtkWindow *window,
                   HlSession *session,
                   HlNewWindowFunc new_window,
                   GtkWidget *drop_zone,
                   GMenu *menu)
{
  static const GActionEntry entries[] = {
    { "open-path", on_open_path, "ay" },
    { "open-example", on_open_example },
  };
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
  Opener *self = g_new0 (Opener, 1);

  self->session = session;
  self->new_window = new_window;
  g_object_set_data_full (G_OBJECT (window), OPENER_KEY, self, g_free);
  g_signal_connect (window, "destroy", G_CALLBACK (on_window_destroyed), self);
  g_action_map_add_action_entries (G_ACTION_MAP (window), entries, G_N_ELEMENTS (entries), window);
  for (gsize i = 0; i < G_N_ELEMENTS (choosers); i++)
    g_action_map_add_action_entries (G_ACTION_MAP (window),
                                     &(GActionEntry){ choosers[i].action, on_choose }, 1, window);
  install_side_choosers (window, menu);

  /* In any later phase, a text view under the pointer would swallow the drop. */
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (target), GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (target, "drop", G_CALLBACK (on_drop), window);
  g_signal_connect_object (target, "notify::current-drop", G_CALLBACK (on_drag_changed), drop_zone,
                           0);
  gtk_widget_add_controller (GTK_WIDGET (window), GTK_EVENT_CONTROLLER (target));
}

void
hl_opener_open (GtkWindow *window, const HlRecipe *request, const char *const *base)
{
  submit (window, REPLACE, request, base);
}

gboolean
hl_opener_is_free (GtkWindow *window)
{
  HlSession *session = get_opener (window)->session;

  return get_opener (window)->job.cancellable == NULL && hl_session_get_recipe (session) == NULL
         && hl_session_get_loading (session) == NULL;
}

HlOpenPlan *
hl_opener_begin (HlSession *session, const HlRecipe *request, const char *const *base)
{
  HlOpenPlan *plan = hl_open_plan_new (request, NULL, FALSE, NULL);
  g_autoptr (HlRecipe) older = plan_base (plan, base);

  if (plan->profiles->len > 0)
    hl_session_open (session, g_ptr_array_index (plan->profiles, 0), older);
  return plan;
}

void
hl_opener_finish (GtkWindow *window, HlOpenPlan *plan, const char *const *base)
{
  get_opener (window)->base = g_strdupv ((char **)base);
  finish_plan (window, plan, 1);
}
