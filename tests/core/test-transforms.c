#include "support/hl-test.h"

#define CALL(callee, count, cost) "cfn=" callee "\ncalls=" #count " 0\n1 " #cost "\n"

static HlProjection *
project (HlProfile *profile, HlTransforms transforms)
{
  HlViewOptions view_options = HL_VIEW_OPTIONS_INIT;

  view_options.transforms = transforms;
  return hl_projection_new (profile, NULL, &view_options, NULL, NULL);
}

static HlProjection *
hide (HlProfile *profile, const char *const *names)
{
  return project (profile, (HlTransforms){ .hidden_functions = (char **)names });
}

static void
test_merge_contexts (void)
{
  g_autoptr (HlProfile) profile = hl_test_read_text ("events: A\nfn=main\n1 1\n" CALL (
      "f'main", 1, 30) "fn=f'main\n1 10\n" CALL ("f'2'main", 4, 20) "fn=f'2'main\n1 20\n");
  g_autoptr (HlProjection) projection = project (profile, (HlTransforms){ .merge_contexts = TRUE });

  g_assert_cmpuint (projection->n_functions, ==, 2);
  hl_assert_costs (projection, "f", 30, 30);
  g_assert_cmpuint (hl_test_find_arc (projection, "f", "f")->count, ==, 4);
}

static void
test_a_hidden_leaf_is_exact (void)
{
  g_autoptr (HlProfile) profile
      = hl_test_read_text ("events: A\nfn=a\n1 1\n" CALL ("malloc", 1, 30) "fn=b\n1 2\n" CALL (
          "malloc", 9, 70) "fn=malloc\n1 40\n" CALL ("sbrk", 1, 60) "fn=sbrk\n1 60\n");
  g_autoptr (HlProjection) projection = hide (profile, HL_TEST_STRV ("malloc", "sbrk"));

  hl_assert_costs (projection, "a", 31, 31);
  hl_assert_costs (projection, "b", 72, 72);
  g_assert_false (projection->flags[hl_test_find_function (projection, "a")]
                  & HL_FUNCTION_ESTIMATED);
  g_assert_cmpuint (hl_projection_find_function (projection, "malloc", NULL, NULL), ==, HL_NONE);
}

static void
test_shared_callbacks_are_estimates (void)
{
  g_autoptr (HlProfile) profile
      = hl_test_read_text ("events: A\nfn=a\n" CALL ("qsort", 1, 25) "fn=b\n" CALL (
          "qsort", 1, 75) "fn=qsort\n1 20\n" CALL ("compare", 8, 80) "fn=compare\n1 80\n");
  g_autoptr (HlProjection) projection = hide (profile, HL_TEST_STRV ("qsort"));
  const HlArc *arc = hl_test_find_arc (projection, "b", "compare");

  hl_assert_costs (projection, "a", 5, 25);
  hl_assert_costs (projection, "b", 15, 75);
  g_assert_true (projection->flags[arc->caller] & HL_FUNCTION_ESTIMATED);
  g_assert_cmpuint (arc->flags, ==, HL_ARC_INDIRECT | HL_ARC_ESTIMATED);
  g_assert_cmpuint (arc->cost, ==, 60);
}

static void
test_a_hidden_root_keeps_its_cost (void)
{
  g_autoptr (HlProfile) profile
      = hl_test_read_text ("events: A\nfn=start\n1 5\n" CALL ("main", 1, 10) "fn=main\n1 10\n");
  g_autoptr (HlProjection) projection = hide (profile, HL_TEST_STRV ("start"));

  hl_assert_costs (projection, "start", 5, 15);
}

static void
test_hiding_anything_keeps_the_total (void)
{
  g_autoptr (HlProfile) profile = hl_test_read_example ();
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint round = 0; round < 40; round++)
    {
      g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, NULL, TRUE);
      g_autoptr (HlProjection) projection = NULL;
      HlCost sum = 0;

      for (guint32 i = 0; i < profile->n_functions; i++)
        if (g_rand_int_range (random, 0, 40) < (int)round)
          g_ptr_array_add (names, (gpointer)profile->functions[i].name);
      projection = project (
          profile, (HlTransforms){ round % 2 == 1, round % 3 == 0, (char **)names->pdata });

      for (guint32 i = 0; i < projection->n_functions; i++)
        {
          if (!(projection->flags[i] & HL_FUNCTION_ESTIMATED))
            g_assert_cmpuint (projection->self[i], <=, projection->inclusive[i]);
          sum += projection->self[i];
        }
      g_assert_cmpuint (sum, ==, profile->totals[0]);
    }
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/core/folding/merge-contexts", test_merge_contexts);
  g_test_add_func ("/core/folding/a-hidden-leaf-is-exact", test_a_hidden_leaf_is_exact);
  g_test_add_func ("/core/folding/shared-callbacks-are-estimates",
                   test_shared_callbacks_are_estimates);
  g_test_add_func ("/core/folding/a-hidden-root-keeps-its-cost", test_a_hidden_root_keeps_its_cost);
  g_test_add_func ("/core/folding/hiding-anything-keeps-the-total",
                   test_hiding_anything_keeps_the_total);
  return g_test_run ();
}
