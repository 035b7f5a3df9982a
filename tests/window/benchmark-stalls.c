/* Goes through every view, panel and dialog. For each step it prints the longest stall, which is
 * the CPU time of one round of the main loop, drawing included, and how long the result took to
 * come. */

#include <glib/gstdio.h>
#include <sys/resource.h>
#include <time.h>

#include "analysis/timeline/hl-timeline.h"
#include "base/hl-memory.h"
#include "model/hl-job.h"
#include "ui/opening/hl-opener.h"
#include "ui/widgets/hl-canvas.h"
#include "ui/window/hl-view-classes.h"
#include "window/hl-stall-inputs.h"
#include "window/hl-test-window.h"

#define N_ZOOMS 8

static char *kind;
static char *only;
static char **base_paths;

static const GOptionEntry options[] = {
  { "make", 0, 0, G_OPTION_ARG_STRING, &kind, "Make up a profile, and an older run",
    "functions|samples|deep|heap|loops" },
  { "base", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &base_paths,
    "Compare with this, and not with the same run", "FILE" },
  { "only", 0, 0, G_OPTION_ARG_STRING, &only, "Only the sections that match", "REGEX" },
  { NULL },
};

static HlWindow *window;
static HlSession *session;
static const char *section = "";

/* Measuring */

static struct
{
  double start;     /* by the clock on the wall */
  double cpu_start; /* of all threads */
  double round_start;
  double longest;
  double ready;
  gboolean was_busy;
} step;

static double
get_ms (clockid_t clock)
{
  struct timespec now;

  clock_gettime (clock, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void
begin_step (void)
{
  step = (typeof (step)){ get_ms (CLOCK_MONOTONIC), get_ms (CLOCK_PROCESS_CPUTIME_ID),
                          get_ms (CLOCK_THREAD_CPUTIME_ID), .was_busy = TRUE };
}

static void
end_round (void)
{
  step.longest = MAX (step.longest, get_ms (CLOCK_THREAD_CPUTIME_ID) - step.round_start);
  if (step.was_busy)
    step.ready = get_ms (CLOCK_MONOTONIC) - step.start;
  step.was_busy = hl_job_count_running () > 0 || hl_session_get_loading (session) != NULL;
}

static int
poll_and_measure (GPollFD *fds, guint n_fds, int timeout)
{
  int result;

  end_round ();
  result = g_poll (fds, n_fds, timeout);
  step.round_start = get_ms (CLOCK_THREAD_CPUTIME_ID);
  return result;
}

static void
report (const char *name, const char *value)
{
  hl_test_settle ();
  end_round ();
  g_print ("%-18s %-24s %-12s %8.1f %8.0f %8.0f\n", section, name, value != NULL ? value : "",
           step.longest, step.ready, get_ms (CLOCK_PROCESS_CPUTIME_ID) - step.cpu_start);
  begin_step ();
}

static gboolean
begin_section (const char *name)
{
  section = g_intern_string (name);
  return only == NULL || g_regex_match_simple (only, name, 0, 0);
}

/* Steps */

static HlSelection *
get_selection (void)
{
  return hl_session_get_selection (session);
}

static const HlProfile *
get_profile (void)
{
  return hl_selection_get_projection (get_selection ())->profile;
}

static void
measure_action (const char *action, const char *value)
{
  g_assert_true (g_action_group_has_action (G_ACTION_GROUP (window), action));
  if (!g_action_group_get_action_enabled (G_ACTION_GROUP (window), action))
    return;
  hl_test_activate (window, action, value);
  report (action, value);
}

static void
show_view (const char *view)
{
  g_autofree char *name = g_strdup_printf ("'%s'", view);

  measure_action ("show-view", name);
}

/* An action of the widget of TYPE. */
static void
measure_command (const char *type, const char *action, const char *value)
{
  g_assert_true (
      gtk_widget_activate_action (hl_test_find_widget (window, g_type_from_name (type), 0), action,
                                  value != NULL ? "s" : NULL, value));
  report (action, value);
}

static void
measure_zoom (const char *type, const char *zoom_in, const char *zoom_out, const char *show_all)
{
  for (guint i = 0; i < N_ZOOMS; i++)
    measure_command (type, zoom_in, NULL);
  measure_command (type, zoom_out, NULL);
  measure_command (type, show_all, NULL);
}

static void
ask_for_tooltips (GtkWidget *widget, GtkTooltip *tooltip)
{
  gboolean has_one;

  if (!gtk_widget_get_mapped (widget))
    return;
  for (int y = 1; y < 4 && HL_IS_CANVAS (widget); y++)
    {
      g_signal_emit_by_name (widget, "query-tooltip", gtk_widget_get_width (widget) * 2 / 3,
                             gtk_widget_get_height (widget) * y / 4, FALSE, tooltip, &has_one);
      end_round ();
      step.round_start = get_ms (CLOCK_THREAD_CPUTIME_ID);
    }
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    ask_for_tooltips (child, tooltip);
}

/* It keeps the tenths from FIRST up to END. */
static void
measure_range (guint first, guint end)
{
  HlFilter filter = hl_selection_get_view_options (get_selection ())->filter;
  g_autofree char *value = g_strdup_printf ("%u0-%u0 %%", first, end);

  filter.from = get_profile ()->duration / 10 * first;
  filter.to = get_profile ()->duration / 10 * end;
  hl_selection_set_filter (get_selection (), &filter);
  report ("filter", value);
}

static void
measure_filters (void)
{
  g_autoptr (GArray) threads = g_array_new (FALSE, TRUE, sizeof (guint32));
  HlFilter filter = hl_selection_get_view_options (get_selection ())->filter;

  measure_action ("hide-system", NULL);
  measure_action ("hide-system", NULL);
  if (get_profile ()->n_threads > 1)
    {
      filter.threads
          = g_array_append_vals (threads, &(guint32){ get_profile ()->n_threads - 1 }, 1);
      hl_selection_set_filter (get_selection (), &filter);
      report ("filter", "a thread");
      measure_action ("clear-threads", NULL);
    }
  if (hl_profile_has (get_profile (), HL_HAS_TIME))
    {
      measure_range (1, 8);
      measure_range (4, 5);
      measure_action ("clear-time", NULL);
    }
  if (!hl_profile_has (get_profile (), HL_HAS_FULL_STACKS))
    return;
  measure_action ("keep-samples", NULL);
  measure_action ("collapse-recursion", NULL);
  measure_action ("clear-filters", NULL);
}

/* Each step is undone, so that every view starts alike. */
static void
measure_selection (void)
{
  HlSelection *selection = get_selection ();
  g_autoptr (GtkTooltip) tooltip = g_object_new (GTK_TYPE_TOOLTIP, NULL);
  guint32 event = hl_selection_get_view_options (selection)->event;
  guint32 last = get_profile ()->n_events - 1;

  ask_for_tooltips (GTK_WIDGET (window), tooltip);
  report ("tooltips", NULL);
  measure_action ("copy-image", NULL);
  hl_selection_select (selection, hl_selection_get_projection (selection)->n_functions / 2);
  report ("select", "far away");
  measure_action ("back", NULL);
  measure_action ("percent", NULL);
  measure_action ("percent", NULL);
  while (get_profile ()->events[last].kind == HL_EVENT_RATIO)
    last--;
  hl_selection_set_event (selection, last);
  report ("event", "last");
  hl_selection_set_event (selection, event);
  report ("event", "main");
  measure_filters ();
}

/* Sections */

static void
measure_sidebar (void)
{
  GtkEditable *search = hl_test_find_widget (window, GTK_TYPE_SEARCH_ENTRY, 0);

  measure_action ("sort-by", "'name'");
  measure_action ("sort-by", "'self'");
  gtk_editable_set_text (search, "e 12");
  report ("search", "e 12");
  gtk_editable_set_text (search, "");
  report ("search", "cleared");
  measure_action ("group-by", "'class'");
  measure_action ("group-by", "'none'");
  measure_action ("show-panel", "'events'");
  measure_action ("show-panel", "'callees'");
  measure_action ("show-panel", "'callers'");
}

static void
measure_timeline (void)
{
  if (hl_timeline_suits (get_profile ()))
    measure_zoom ("HlTimelineView", "timeline.zoom-in", "timeline.zoom-out", "timeline.zoom-all");
}

/* Through each choice of rows, and then of columns. */
static void
measure_heat (void)
{
  GtkWidget *toolbar = hl_test_find_widget (window, g_type_from_name ("HlHeatToolbar"), 0);

  for (guint i = 0; i < 2 && gtk_widget_is_sensitive (toolbar); i++)
    {
      GtkDropDown *choice = hl_test_find_widget (toolbar, GTK_TYPE_DROP_DOWN, i);
      guint first = gtk_drop_down_get_selected (choice);
      guint n = g_list_model_get_n_items (gtk_drop_down_get_model (choice));

      for (guint each = 1; each <= n; each++)
        {
          gtk_drop_down_set_selected (choice, (first + each) % n);
          report (i == 0 ? "rows" : "columns",
                  gtk_string_list_get_string (GTK_STRING_LIST (gtk_drop_down_get_model (choice)),
                                              (first + each) % n));
        }
    }
  measure_command ("HlHeatView", "heat.copy", NULL);
}

static void
measure_graph (void)
{
  measure_zoom ("HlGraphView", "graph.zoom-in", "graph.zoom-out", "graph.fit");
  measure_command ("HlGraphView", "graph.more", NULL);
  measure_command ("HlGraphView", "graph.fewer", NULL);
}

static void
measure_flame (void)
{
  measure_command ("HlFlameView", "flame.down", NULL);
  measure_command ("HlFlameView", "flame.down", NULL);
  measure_command ("HlFlameView", "flame.zoom-in", NULL);
  measure_command ("HlFlameView", "flame.show-all", NULL);
  measure_command ("HlFlameView", "flame.turn-over", NULL);
  measure_command ("HlFlameView", "flame.turn-over", NULL);
}

static void
measure_tree (void)
{
  measure_command ("HlTreeView", "tree.open-hottest", NULL);
  measure_command ("HlTreeView", "tree.turn-over", NULL);
  measure_command ("HlTreeView", "tree.turn-over", NULL);
}

static void
measure_time_order (void)
{
  measure_zoom ("HlTimeView", "time.zoom-in", "time.zoom-out", "time.show-all");
}

static void
measure_source (void)
{
  measure_command ("HlSourceView", "source.next-hot", NULL);
  measure_command ("HlSourceView", "source.machine-code", NULL);
  measure_command ("HlSourceView", "source.machine-code", NULL);
}

/* A page, or another thing that it shows once its widget of TYPE has got an ACTION. */
static const struct
{
  const char *name;
  const char *view;
  void (*measure) (void); /* may be NULL */
  const char *type;
  const char *action;
  const char *value; /* NULL if the action toggles */
} pages[] = {
  { "overview", "overview" },
  { "graph", "graph", measure_graph },
  { "heat", "heat", measure_heat },
  { "source", "source", measure_source },
  { "flow", "source", NULL, "HlSourceView", "source.flow" },
  { "branches", "branches" },
  { "loops", "branches", NULL, "HlBranchesView", "branches.loops" },
  { "flame", "flame", measure_flame, "HlStacksView", "stacks.mode", "flame" },
  { "tree", "flame", measure_tree, "HlStacksView", "stacks.mode", "tree" },
  { "time", "flame", measure_time_order, "HlStacksView", "stacks.mode", "time" },
};

static void
check_pages (void)
{
  for (HlViewClass *const *view = hl_view_classes_list (); *view != NULL; view++)
    {
      gboolean is_listed = (*view)->role == HL_VIEW_DOCK;

      for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
        is_listed |= g_str_equal (pages[i].view, (*view)->name);
      g_assert_true (is_listed);
    }
}

static void
measure_pages (const char *prefix)
{
  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    {
      g_autofree char *name = g_strconcat (prefix, pages[i].name, NULL);

      if (!begin_section (name))
        continue;
      show_view (pages[i].view);
      if (pages[i].action != NULL)
        measure_command (pages[i].type, pages[i].action, pages[i].value);
      if (pages[i].measure != NULL)
        pages[i].measure ();
      measure_selection ();
      if (pages[i].action != NULL && pages[i].value == NULL)
        measure_command (pages[i].type, pages[i].action, NULL);
    }
}

static void
measure_dialogs (void)
{
  static const char *const actions[] = {
    "win.share", "win.properties", "win.record", "app.preferences", "app.shortcuts", "app.about",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      g_autoptr (GList) windows = NULL;

      g_assert_true (gtk_widget_activate_action (GTK_WIDGET (window), actions[i], NULL));
      report (actions[i], NULL);
      windows = gtk_window_list_toplevels ();
      for (GList *each = windows; each != NULL; each = each->next)
        if (each->data != window)
          gtk_window_close (each->data);
      report (actions[i], "closed");
    }
}

static void
measure_baseline (void)
{
  if (!hl_profile_has (get_profile (), HL_HAS_TIME))
    return;
  show_view ("overview");
  measure_range (0, 5);
  measure_action ("use-as-baseline", NULL);
  measure_range (5, 9);
  measure_action ("stop-comparing", NULL);
  measure_action ("clear-time", NULL);
}

static void
measure_comparison (const HlRecipe *base)
{
  show_view ("overview");
  hl_session_compare (session, base, TRUE);
  report ("compare", NULL);
  measure_action ("swap", NULL);
  measure_sidebar ();
}

static void
measure_reading (const HlRecipe *base)
{
  measure_action ("reload", NULL);
  hl_session_compare (session, base, TRUE);
  measure_action ("cancel", NULL);
  /* Closing matters to the windows that stay. */
  hl_test_add_window ();
  begin_step ();
  hl_session_compare (session, base, TRUE);
  gtk_window_close (GTK_WINDOW (window));
  report ("close", NULL);
}

static void
measure_all (char **paths, char **older_paths)
{
  g_autoptr (HlRecipe) base = NULL;

  g_print ("%-56s %8s %8s %8s\n", "milliseconds", "stall", "ready", "CPU");
  begin_step ();
  hl_opener_open (GTK_WINDOW (window), &(HlRecipe){ paths }, NULL);
  report ("open", NULL);
  g_assert_no_error (hl_session_get_error (session));
  base = hl_recipe_copy (older_paths != NULL ? &(HlRecipe){ older_paths }
                                             : hl_session_get_recipe (session));
  if (begin_section ("sidebar"))
    measure_sidebar ();
  if (begin_section ("timeline"))
    measure_timeline ();
  measure_pages ("");
  if (begin_section ("dialogs"))
    measure_dialogs ();
  if (begin_section ("baseline"))
    measure_baseline ();
  if (begin_section ("compared"))
    {
      measure_comparison (base);
      measure_pages ("compared ");
    }
  if (begin_section ("reading"))
    measure_reading (base);
}

int
main (int argc, char **argv)
{
  g_autoptr (GOptionContext) context = g_option_context_new ("[FILE...]");
  g_autoptr (GApplication) application = NULL;
  g_autoptr (HlSession) kept = NULL;
  g_autofree char *made = NULL;
  g_autofree char *made_base = NULL;
  char *made_paths[2][2] = { { NULL } };
  struct rusage usage;

  hl_memory_init ();
  hl_memory_avoid_pauses ();
  g_option_context_add_main_entries (context, options, NULL);
  if (!g_option_context_parse (context, &argc, &argv, NULL)
      || (kind != NULL ? (made = hl_stall_input_write (kind, 0)) == NULL : argc < 2))
    {
      g_printerr ("Give files or --make; see --help\n");
      return 2;
    }
  made_paths[0][0] = made;
  made_paths[1][0] = made_base = made != NULL ? hl_stall_input_write (kind, 1) : NULL;

  application = hl_test_start_application ();
  window = hl_test_add_window ();
  session = kept = g_object_ref (hl_test_get_session (window));
  check_pages ();
  /* As g_application_run () does. */
  g_assert_true (g_main_context_acquire (NULL));
  g_main_context_set_poll_func (NULL, poll_and_measure);
  measure_all (made != NULL ? made_paths[0] : argv + 1, made != NULL ? made_paths[1] : base_paths);
  g_main_context_set_poll_func (NULL, g_poll);
  g_main_context_release (NULL);

  getrusage (RUSAGE_SELF, &usage);
  g_print ("peak memory: %ld MiB\n", usage.ru_maxrss / 1024);
  for (guint i = 0; i < 2 && made != NULL; i++)
    g_remove (made_paths[i][0]);
  return 0;
}
