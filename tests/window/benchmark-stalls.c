/* Prints the longest time for which each step keeps the UI thread busy: the CPU time of one round
 * of the main loop, drawing included. It opens the files given, or else makes up a profile: a
 * million functions, with --samples a million samples, or with --deep a stack 100,000 deep. */

#include <glib/gstdio.h>
#include <time.h>

#include "ui/opening/hl-opener.h"
#include "ui/window/hl-view-classes.h"
#include "window/hl-test-window.h"

#define N_FUNCTIONS 1000000
#define N_SAMPLES 1000000
#define DEPTH 100000

static double round_start;
static double longest;

static double
get_thread_ms (void)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int
poll_and_measure (GPollFD *fds, guint n_fds, int timeout)
{
  int result;

  longest = MAX (longest, get_thread_ms () - round_start);
  result = g_poll (fds, n_fds, timeout);
  round_start = get_thread_ms ();
  return result;
}

static void
report (const char *step, const char *value)
{
  hl_test_settle ();
  g_print ("%-16s %-10s %6.1f ms\n", step, value != NULL ? value : "", longest);
  longest = 0;
  round_start = get_thread_ms ();
}

static void
measure_action (HlWindow *window, const char *action, const char *value)
{
  if (!g_action_group_get_action_enabled (G_ACTION_GROUP (window), action))
    return;
  hl_test_activate (window, action, value);
  report (action, value);
}

static void
make_functions (GString *text)
{
  g_string_append (text, "# callgrind format\nevents: Ir Dr\n");
  for (guint i = 0; i < N_FUNCTIONS; i++)
    g_string_append_printf (text, "ob=lib%u.so\nfl=part%u.cc\nfn=Class%u::method%u()\n1 %u %u\n",
                            i % 7, i % 5000, i % 90000, i, i * 7919 % 100003, i % 97);
}

/* As `perf script` prints them. Each stack has between DEPTH / 2 and DEPTH frames. */
static void
make_samples (GString *text, guint n_samples, guint depth)
{
  for (guint i = 0; i < n_samples; i++)
    {
      guint n_frames = depth - i * 7919 % (depth / 2);

      g_string_append_printf (text, "prog %u %u.%06u: 1000 cpu-clock:\n", 1 + i % 8, 1 + i / 10000,
                              i % 10000 * 100);
      for (guint level = n_frames; level-- > 0;)
        g_string_append_printf (text, "\t%x f%u_%u+0x4 (/bin/prog)\n", 4096 * level + 4, level,
                                level + 4 > n_frames ? i * 31 % 1009 % (level * 9 + 1) : 0);
      g_string_append_c (text, '\n');
    }
}

/* NULL if the first ARGUMENT, which may be NULL, names a file. */
static char *
make_up_file (const char *argument)
{
  g_autoptr (GString) text = g_string_new (NULL);
  char *path = NULL;

  if (argument == NULL)
    make_functions (text);
  else if (g_str_equal (argument, "--samples"))
    make_samples (text, N_SAMPLES, 12);
  else if (g_str_equal (argument, "--deep"))
    make_samples (text, 20, DEPTH);
  else
    return NULL;
  g_close (g_file_open_tmp ("heatline-XXXXXX", &path, NULL), NULL);
  g_assert_true (g_file_set_contents (path, text->str, (gssize)text->len, NULL));
  return path;
}

static void
measure_list (HlWindow *window)
{
  GtkEditable *search = hl_test_find_widget (window, GTK_TYPE_SEARCH_ENTRY, 0);

  measure_action (window, "sort-by", "'name'");
  measure_action (window, "sort-by", "'self'");
  gtk_editable_set_text (search, "e 12");
  report ("search", "e 12");
  gtk_editable_set_text (search, "");
  report ("search", "cleared");
  measure_action (window, "group-by", "'class'");
  measure_action (window, "group-by", "'none'");
  measure_action (window, "show-panel", "'events'");
  measure_action (window, "show-panel", "'callers'");
}

/* Each step is undone, so that every view starts alike. */
static void
measure_view (HlWindow *window, const char *view)
{
  HlSelection *selection = hl_session_get_selection (hl_test_get_session (window));
  g_autoptr (HlProjection) projection = hl_projection_ref (hl_selection_get_projection (selection));
  g_autoptr (GArray) threads = g_array_new (FALSE, TRUE, sizeof (guint32));
  g_autofree char *name = g_strdup_printf ("'%s'", view);
  HlFilter filter = projection->view_options.filter;

  measure_action (window, "show-view", name);
  hl_selection_select (selection, projection->n_functions / 2);
  report ("select", "far away");
  measure_action (window, "back", NULL);
  measure_action (window, "percent", NULL);
  measure_action (window, "percent", NULL);
  hl_selection_set_event (selection, projection->profile->n_recorded - 1);
  report ("event", "last");
  hl_selection_set_event (selection, projection->view_options.event);
  report ("event", "first");
  measure_action (window, "hide-system", NULL);
  if (projection->profile->n_threads > 1)
    {
      filter.threads = g_array_set_size (threads, 1);
      g_array_index (threads, guint32, 0) = projection->profile->n_threads - 1;
      hl_selection_set_filter (selection, &filter);
      report ("filter", "a thread");
    }
  measure_action (window, "clear-filters", NULL);
  if (!hl_profile_has (projection->profile, HL_HAS_FULL_STACKS))
    return;
  measure_action (window, "keep-samples", NULL);
  measure_action (window, "collapse-recursion", NULL);
  measure_action (window, "clear-filters", NULL);
}

/* The other things that a page can show, which the ACTION of its widget of TYPE switches to. */
static void
measure_mode (
    HlWindow *window, const char *view, const char *type, const char *action, const char *mode)
{
  g_autofree char *name = g_strdup_printf ("'%s'", view);

  measure_action (window, "show-view", name);
  g_assert_true (
      gtk_widget_activate_action (hl_test_find_widget (window, g_type_from_name (type), 0), action,
                                  mode != NULL ? "s" : NULL, mode));
  report (action, mode);
  measure_view (window, view);
}

int
main (int argc, char **argv)
{
  g_autoptr (GApplication) application = hl_test_start_application ();
  g_autofree char *made = make_up_file (argv[1]);
  HlWindow *window = hl_test_add_window ();
  HlSession *session = hl_test_get_session (window);
  g_autoptr (HlRecipe) recipe = NULL;

  round_start = get_thread_ms ();
  g_main_context_set_poll_func (NULL, poll_and_measure);
  hl_opener_open (GTK_WINDOW (window),
                  &(HlRecipe){ .paths = made != NULL ? (char *[]){ made, NULL } : argv + 1 }, NULL);
  report ("open", NULL);
  g_assert_no_error (hl_session_get_error (session));
  measure_list (window);
  for (HlViewClass *const *view = hl_view_classes_list (); *view != NULL; view++)
    if ((*view)->role != HL_VIEW_DOCK)
      measure_view (window, (*view)->name);
  measure_mode (window, "flame", "HlStacksView", "stacks.mode", "tree");
  measure_mode (window, "flame", "HlStacksView", "stacks.mode", "time");
  measure_mode (window, "source", "HlSourceView", "source.flow", NULL);

  recipe = hl_recipe_copy (hl_session_get_recipe (session));
  measure_action (window, "reload", NULL);
  hl_session_compare (session, recipe, TRUE);
  report ("compare", NULL);
  measure_view (window, "flame");
  hl_session_compare (session, recipe, TRUE);
  measure_action (window, "cancel", NULL);
  /* Closing matters to the windows that stay. */
  hl_test_add_window ();
  longest = 0;
  hl_session_compare (session, recipe, TRUE);
  gtk_window_close (GTK_WINDOW (window));
  report ("close", "reading");
  if (made != NULL)
    g_remove (made);
  return 0;
}
