#include "model/hl-job.h"
#include "model/hl-loader.h"
#include "model/hl-selection.h"
#include "support/hl-test.h"

#define FIRST_RUN "events: A B\nfn=main\n1 1 50\nfn=hot\n1 90 1\nfn=warm\n1 9 2\n"

static void
settle (void)
{
  while (hl_job_count_running () > 0)
    g_main_context_iteration (NULL, TRUE);
}

static void
open_text (HlSelection *selection, const char *text)
{
  g_autoptr (HlProfile) profile = hl_test_read_text (text);
  g_autoptr (HlDocument) document = hl_document_new (profile, &(HlRecipe){ 0 });

  hl_selection_set_documents (selection, document, NULL);
  settle ();
}

static const char *
get_selected (HlSelection *selection)
{
  return hl_selection_get_projection (selection)
      ->functions[hl_selection_get_function (selection)]
      .name;
}

static guint32
find (HlSelection *selection, const char *name)
{
  return hl_test_find_function (hl_selection_get_projection (selection), name);
}

static void
test_follows_the_hottest_until_chosen (void)
{
  HlSelection *selection = hl_selection_new ();

  open_text (selection, FIRST_RUN);
  g_assert_cmpstr (get_selected (selection), ==, "hot");
  hl_selection_set_event (selection, 1);
  settle ();
  g_assert_cmpstr (get_selected (selection), ==, "main");

  hl_selection_select (selection, find (selection, "warm"));
  hl_selection_set_event (selection, 0);
  settle ();
  g_assert_cmpstr (get_selected (selection), ==, "warm");
  g_assert_finalize_object (selection);
}

static void
test_a_comparison_starts_on_the_largest_change (void)
{
  g_autoptr (HlSelection) selection = hl_selection_new ();
  g_autoptr (HlProfile) profile = hl_test_read_text (FIRST_RUN "fn=warm\n1 5\n");
  g_autoptr (HlDocument) older = hl_document_new (profile, &(HlRecipe){ 0 });

  open_text (selection, FIRST_RUN);
  hl_selection_set_documents (selection, hl_selection_get_document (selection), older);
  settle ();
  g_assert_cmpstr (get_selected (selection), ==, "warm");

  hl_selection_set_documents (selection, older, older);
  settle ();
  g_assert_cmpstr (get_selected (selection), ==, "hot");
}

static void
test_a_reload_keeps_event_and_function (void)
{
  g_autoptr (HlSelection) selection = hl_selection_new ();

  open_text (selection, FIRST_RUN);
  hl_selection_set_event (selection, 1);
  hl_selection_activate (selection, find (selection, "warm"));
  open_text (selection, "events: B A\nfn=warm\n1 1 1\nfn=other\n1 70 70\n");

  g_assert_cmpstr (hl_selection_get_projection (selection)->event->name, ==, "B");
  g_assert_cmpstr (get_selected (selection), ==, "warm");
  g_assert_cmpuint (hl_selection_get_center (selection), ==, find (selection, "warm"));
}

static void
test_back_and_forward (void)
{
  g_autoptr (HlSelection) selection = hl_selection_new ();

  open_text (selection, FIRST_RUN);
  /* A double click. */
  hl_selection_select (selection, find (selection, "warm"));
  hl_selection_activate (selection, find (selection, "warm"));
  hl_selection_select (selection, find (selection, "main"));

  hl_selection_go_back (selection);
  g_assert_cmpstr (get_selected (selection), ==, "warm");
  hl_selection_go_back (selection);
  g_assert_cmpstr (get_selected (selection), ==, "hot");
  g_assert_cmpuint (hl_selection_get_center (selection), ==, HL_NONE);
  hl_selection_go_forward (selection);
  g_assert_cmpuint (hl_selection_get_center (selection), ==, find (selection, "warm"));
}

static void
count_change (guint *count)
{
  ++*count;
}

static void
test_only_the_last_request_is_shown (void)
{
  g_autoptr (HlSelection) selection = hl_selection_new ();
  guint n_changes = 0;

  open_text (selection, FIRST_RUN);
  g_signal_connect_swapped (selection, "changed", G_CALLBACK (count_change), &n_changes);
  hl_selection_set_event (selection, 0);
  hl_selection_select (selection, hl_selection_get_function (selection));
  settle ();
  g_assert_cmpuint (n_changes, ==, 0);

  for (guint32 i = 1; i <= 9; i++)
    hl_selection_set_event (selection, i % 2);
  settle ();
  g_assert_cmpuint (n_changes, ==, 1);
  g_assert_cmpuint (hl_selection_get_projection (selection)->total, ==, 53);
}

static void
keep_result (GObject *source, GAsyncResult *result, gpointer kept)
{
  *(GAsyncResult **)kept = g_object_ref (result);
}

static void
test_loading (void)
{
  g_auto (GStrv) paths = hl_test_get_example_paths ();
  g_autoptr (HlLoader) loader = hl_loader_new (&(HlRecipe){ paths });
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (HlDocument) document = NULL;

  hl_loader_load_async (loader, NULL, keep_result, &result);
  while (result == NULL)
    g_main_context_iteration (NULL, TRUE);
  document = hl_loader_load_finish (loader, result, NULL);
  g_assert_cmpuint (hl_document_get_profile (document)->n_parts, ==, 4);
  g_assert_cmpfloat (hl_loader_get_fraction (loader), ==, 1);
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/core/selection/a-comparison-starts-on-the-largest-change",
                   test_a_comparison_starts_on_the_largest_change);
  g_test_add_func ("/core/selection/follows-the-hottest-until-chosen",
                   test_follows_the_hottest_until_chosen);
  g_test_add_func ("/core/selection/a-reload-keeps-event-and-function",
                   test_a_reload_keeps_event_and_function);
  g_test_add_func ("/core/selection/back-and-forward", test_back_and_forward);
  g_test_add_func ("/core/selection/only-the-last-request-is-shown",
                   test_only_the_last_request_is_shown);
  g_test_add_func ("/core/selection/loading", test_loading);
  return g_test_run ();
}
