#include <glib/gstdio.h>
#include <utime.h>

#include "base/hl-error.h"
#include "support/hl-test.h"
#include "model/hl-open-plan.h"

#define BODY "events: Ir\nfl=a.c\nfn=main\n1 5\n"

static const char callgrind[] = "# callgrind format\n" BODY;
static const char folded[] = "main;work 12\nmain;rest 3\n";

static char *
write_text (const char *name, const char *text)
{
  return hl_test_write_file (name, text, -1);
}

static HlOpenPlan *
plan_for (const char *const *paths, const char *open)
{
  HlRecipe shown = { .paths = (char **)HL_TEST_STRV (open) };

  return hl_open_plan_new (&(HlRecipe){ .paths = (char **)paths }, open != NULL ? &shown : NULL,
                           FALSE, NULL);
}

static const char *const *
get_paths (GPtrArray *recipes, guint index)
{
  return (const char *const *)((HlRecipe *)g_ptr_array_index (recipes, index))->paths;
}

static void
test_siblings (void)
{
  g_autofree char *empty = write_text ("run.out", "");
  g_autofree char *first = write_text ("run.out-01", "version: 1\npid: 7\nthread: 1\n" BODY);
  g_autofree char *second = write_text ("run.out-02", "version: 1\npid: 7\nthread: 2\n" BODY);
  g_autofree char *folder = g_path_get_dirname (empty);
  const char *ways[] = { empty, second, folder };

  for (gsize i = 0; i < G_N_ELEMENTS (ways); i++)
    {
      g_autoptr (HlOpenPlan) plan = plan_for (HL_TEST_STRV (ways[i]), NULL);

      g_assert_no_error (plan->problem);
      g_assert_cmpuint (plan->choices->len, ==, 0);
      g_assert_cmpuint (plan->profiles->len, ==, 1);
      g_assert_cmpstrv (get_paths (plan->profiles, 0), HL_TEST_STRV (first, second));
    }
}

static void
test_formats_stay_apart (void)
{
  g_autofree char *a = write_text ("a.out", callgrind);
  g_autofree char *b = write_text ("b.txt", folded);
  g_autofree char *c = write_text ("c.out", callgrind);
  g_autofree char *junk = write_text ("notes", "Dear diary,\n");
  g_autoptr (HlOpenPlan) plan = plan_for (HL_TEST_STRV (a, b, junk, c), NULL);

  g_assert_cmpuint (plan->profiles->len, ==, 2);
  g_assert_cmpstrv (get_paths (plan->profiles, 0), HL_TEST_STRV (a, c));
  g_assert_cmpstrv (get_paths (plan->profiles, 1), HL_TEST_STRV (b));
  g_assert_error (plan->problem, HL_ERROR, HL_ERROR_UNKNOWN_FORMAT);
}

static void
test_folder_of_unrelated (void)
{
  g_autofree char *ten = write_text ("request10", callgrind);
  g_autofree char *two = write_text ("request2", callgrind);
  g_autofree char *junk = write_text ("notes", "Dear diary,\n");
  g_autofree char *folder = g_path_get_dirname (junk);
  g_autoptr (HlOpenPlan) plan = plan_for (HL_TEST_STRV (folder), NULL);

  g_assert_no_error (plan->problem);
  g_assert_cmpuint (plan->profiles->len, ==, 0);
  g_assert_cmpuint (plan->choices->len, ==, 2);
  g_assert_cmpstrv (get_paths (plan->choices, 0), HL_TEST_STRV (two));
  g_assert_cmpstrv (get_paths (plan->choices, 1), HL_TEST_STRV (ten));
}

static void
test_source_folder (void)
{
  g_autofree char *profile = write_text ("src/a.out", callgrind);
  g_autofree char *folder = g_path_get_dirname (profile);
  g_autoptr (HlOpenPlan) together = plan_for (HL_TEST_STRV (profile, folder), NULL);
  g_autoptr (HlOpenPlan) later = plan_for (HL_TEST_STRV (folder), profile);

  g_assert_cmpstrv (((HlRecipe *)g_ptr_array_index (together->profiles, 0))->source_dirs,
                    HL_TEST_STRV (folder));
  g_assert_cmpuint (later->profiles->len, ==, 0);
  g_assert_cmpstrv (later->extras->source_dirs, HL_TEST_STRV (folder));
}

static void
test_second_run (void)
{
  g_autofree char *old = write_text ("old.out", callgrind);
  g_autofree char *new = write_text ("new.out", callgrind);
  g_autofree char *other = write_text ("stacks", folded);
  g_autoptr (HlOpenPlan) older = NULL;
  g_autoptr (HlOpenPlan) newer = NULL;
  g_autoptr (HlOpenPlan) unlike = NULL;
  g_autoptr (HlOpenPlan) copied = NULL;

  g_assert_no_errno (g_utime (old, &(struct utimbuf){ 1000, 1000 }));
  older = plan_for (HL_TEST_STRV (old), new);
  newer = plan_for (HL_TEST_STRV (new), old);
  unlike = plan_for (HL_TEST_STRV (other), old);
  g_assert_true (older->is_like_open && older->is_older);
  g_assert_true (newer->is_like_open && !newer->is_older);
  g_assert_false (unlike->is_like_open);

  g_assert_no_errno (g_utime (new, &(struct utimbuf){ 1001, 1001 }));
  copied = plan_for (HL_TEST_STRV (old), new);
  g_assert_false (copied->is_older);
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/open-plan/siblings", test_siblings);
  g_test_add_func ("/open-plan/formats-stay-apart", test_formats_stay_apart);
  g_test_add_func ("/open-plan/folder-of-unrelated", test_folder_of_unrelated);
  g_test_add_func ("/open-plan/source-folder", test_source_folder);
  g_test_add_func ("/open-plan/second-run", test_second_run);
  return g_test_run ();
}
