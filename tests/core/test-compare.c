#include "analysis/overview/hl-summary.h"
#include "base/hl-error.h"
#include "support/hl-test.h"

static HlProjection *
compare (const char *older, const char *newer, gboolean normalize, GError **error)
{
  g_autoptr (HlProfile) base = hl_test_read_text (older);
  g_autoptr (HlProfile) profile = hl_test_read_text (newer);
  HlViewOptions view_options = HL_VIEW_OPTIONS_INIT;

  view_options.normalize = normalize;
  return hl_projection_new (profile, base, &view_options, NULL, error);
}

static void
assert_change (
    const HlProjection *projection, const char *name, const char *file, HlCost before, HlCost after)
{
  guint32 function = hl_projection_find_function (projection, name, file, NULL);

  g_assert_cmpuint (function, !=, HL_NONE);
  g_assert_cmpuint (projection->base->self[function], ==, before);
  g_assert_cmpuint (projection->self[function], ==, after);
}

static void
test_a_renamed_and_moved_program (void)
{
  g_autoptr (HlProjection) projection
      = compare ("events: A\nob=/old/app\nfl=/old/a.c\nfn=init\n1 1\nfn=moved\n1 7\nfn=gone\n1 "
                 "3\nfl=/old/b.c\nfn=init\n1 2\n",
                 "events: A\nob=/new/tool\nfl=/new/b.c\nfn=init\n9 20\nfn=moved\n1 70\nfn=fresh\n1 "
                 "4\nfl=/new/a.c\nfn=init\n9 10\n",
                 FALSE, NULL);

  g_assert_cmpuint (projection->n_functions, ==, 5);
  assert_change (projection, "init", "a.c", 1, 10);
  assert_change (projection, "init", "b.c", 2, 20);
  assert_change (projection, "moved", NULL, 7, 70);
  assert_change (projection, "gone", NULL, 3, 0);
  assert_change (projection, "fresh", NULL, 0, 4);
}

static void
test_namesakes_are_not_guessed (void)
{
  g_autoptr (HlProjection) projection
      = compare ("events: A\nfl=a.c\nfn=f\n1 1\nfl=b.c\nfn=f\n1 2\n",
                 "events: A\nfl=c.c\nfn=f\n1 4\n", FALSE, NULL);

  g_assert_cmpuint (projection->n_functions, ==, 3);
  assert_change (projection, "f", "c.c", 0, 4);
}

static void
test_summary_counts_the_newer_run (void)
{
  g_autoptr (HlProjection) projection = compare (
      "events: A\nfn=f\n1 1\nfn=gone\n1 2\n", "events: A\nfn=f\n1 4\nfn=fresh\n1 1\n", FALSE, NULL);
  HlSummary *summary = hl_summary_new (projection, 10, NULL);

  g_assert_cmpuint (summary->n_functions, ==, 2);
  g_assert_cmpuint (summary->changes->len, ==, 3);
  hl_summary_free (summary);
}

/* Some Python profilers put the line into the name. */
static void
test_names_with_lines (void)
{
  g_autoptr (HlProjection) projection = compare (
      "events: A\nfl=/x/w.py\nfn=count /x/w.py:10\n1 1\nfn=count /x/w.py:9\n1 2\nfn=run:4\n1 3\n",
      "events: A\nfl=/y/w.py\nfn=count /y/w.py:12\n1 20\nfn=count /y/w.py:13\n1 10\nfn=run:6\n1 "
      "30\n",
      FALSE, NULL);

  g_assert_cmpuint (projection->n_functions, ==, 3);
  assert_change (projection, "count /y/w.py:12", NULL, 2, 20);
  assert_change (projection, "run:6", NULL, 3, 30);
}

static void
test_normalize (void)
{
  g_autoptr (HlProjection) projection = compare (
      "events: A\nfn=f\n1 10\nfn=g\n1 30\n", "events: A\nfn=f\n1 200\nfn=g\n1 200\n", TRUE, NULL);

  g_assert_cmpfloat (hl_projection_get_change (projection, 200, 10), ==, 100);
  g_assert_cmpfloat (hl_projection_get_change (projection, 200, 30), ==, -100);
}

static void
test_no_shared_event (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (compare ("events: A\nfn=f\n1 1\n", "events: B\nfn=f\n1 1\n", FALSE, &error));
  g_assert_error (error, HL_ERROR, HL_ERROR_NO_DATA);
}

static void
test_with_itself (void)
{
  g_autoptr (HlProfile) profile = hl_test_read_example ();
  g_autoptr (HlProfile) again = hl_test_read_example ();
  HlViewOptions view_options = HL_VIEW_OPTIONS_INIT;
  g_autoptr (HlProjection) projection
      = hl_projection_new (profile, again, &view_options, NULL, NULL);
  gsize size = profile->n_functions * sizeof (HlCost);

  g_assert_cmpuint (projection->n_functions, ==, profile->n_functions);
  g_assert_cmpmem (projection->self, size, projection->base->self, size);
  g_assert_cmpmem (projection->inclusive, size, projection->base->inclusive, size);
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/core/compare/a-renamed-and-moved-program", test_a_renamed_and_moved_program);
  g_test_add_func ("/core/compare/namesakes-are-not-guessed", test_namesakes_are_not_guessed);
  g_test_add_func ("/core/compare/names-with-lines", test_names_with_lines);
  g_test_add_func ("/core/compare/summary-counts-the-newer-run", test_summary_counts_the_newer_run);
  g_test_add_func ("/core/compare/normalize", test_normalize);
  g_test_add_func ("/core/compare/no-shared-event", test_no_shared_event);
  g_test_add_func ("/core/compare/with-itself", test_with_itself);
  return g_test_run ();
}
