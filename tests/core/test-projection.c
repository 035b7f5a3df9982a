#include "analysis/hl-function-order.h"
#include "analysis/hl-totals.h"
#include "support/hl-test.h"

#define CALL(callee, count, cost) "cfn=" callee "\ncalls=" #count " 0\n1 " #cost "\n"

static guint8
get_flags (const HlProjection *projection, const char *name)
{
  return projection->flags[hl_test_find_function (projection, name)];
}

static void
test_direct_recursion_counts_once (void)
{
  g_autoptr (HlProfile) profile = hl_test_read_text (
      "events: A\nfn=main\n1 1\n" CALL ("fib", 1, 100) "fn=fib\n1 100\n" CALL ("fib", 40, 700));
  g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);

  hl_assert_costs (projection, "fib", 100, 100);
  g_assert_cmpuint (projection->called[hl_test_find_function (projection, "fib")], ==, 41);
  g_assert_cmpuint (get_flags (projection, "fib"), ==, HL_FUNCTION_PRESENT);
  g_assert_true (hl_test_find_arc (projection, "fib", "fib")->flags & HL_ARC_NESTED);
}

static void
test_cycle_members_stay_visible (void)
{
  g_autoptr (HlProfile) profile = hl_test_read_text ("events: A\nfn=main\n1 10\n" CALL (
      "even", 1, 90) "fn=even\n1 50\n" CALL ("odd", 9, 400) "fn=odd\n1 30\n" CALL ("even", 8, 350)
                                                         CALL ("leaf", 1, 10) "fn=leaf\n1 10\n");
  g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);

  hl_assert_costs (projection, "even", 50, 90);
  hl_assert_costs (projection, "odd", 30, 40);
  g_assert_cmpuint (get_flags (projection, "even"), ==, HL_FUNCTION_PRESENT | HL_FUNCTION_IN_CYCLE);
  g_assert_true (get_flags (projection, "odd") & HL_FUNCTION_LOWER_BOUND);
  g_assert_cmpuint (projection->hottest, ==, hl_test_find_function (projection, "even"));
}

static void
test_no_share_above_the_total (void)
{
  g_autoptr (HlProfile) profile
      = hl_test_read_text ("events: A\nfn=main\n1 10\n" CALL ("lost", 1, 900));
  g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);

  hl_assert_costs (projection, "main", 10, 10);
  hl_assert_costs (projection, "lost", 0, 10);
}

static void
test_threads_and_parts (void)
{
  g_autoptr (HlProfile) profile = hl_test_read_example ();
  g_autoptr (HlProjection) all = hl_test_project (profile, NULL);
  g_autofree HlCost *totals = hl_projection_sum_threads (all, NULL, NULL);
  HlCost sum = 0;

  g_assert_cmpuint (profile->n_threads, ==, 4);
  for (guint32 thread = 0; thread < profile->n_threads; thread++)
    {
      g_auto (HlFilter) filter = HL_FILTER_INIT;
      g_autoptr (HlProjection) one = NULL;

      filter.threads = g_array_new (FALSE, FALSE, sizeof thread);
      g_array_append_val (filter.threads, thread);
      one = hl_projection_derive (all, 0, &filter, NULL);
      g_assert_cmpuint (one->total, ==, totals[thread]);
      g_assert_cmpint (hl_projection_lists (one, hl_test_find_function (all, "interpret")), ==,
                       thread == 2);
      sum += one->total;
    }
  g_assert_cmpuint (sum, ==, profile->totals[0]);
}

static void
test_a_limit_gives_the_start_of_the_order (void)
{
  g_autoptr (HlProfile) profile = hl_test_read_example ();
  g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);

  for (HlFunctionOrder order = HL_ORDER_SELF; order <= HL_ORDER_NAME; order++)
    {
      g_autoptr (GArray) all = hl_projection_sort_functions (projection, order, G_MAXUINT32);
      g_autoptr (GArray) top = hl_projection_sort_functions (projection, order, 7);

      g_assert_cmpuint (all->len, ==, hl_projection_count_functions (projection));
      g_assert_cmpmem (top->data, top->len * sizeof (guint32), all->data, 7 * sizeof (guint32));
    }
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/core/projection/direct-recursion-counts-once",
                   test_direct_recursion_counts_once);
  g_test_add_func ("/core/projection/cycle-members-stay-visible", test_cycle_members_stay_visible);
  g_test_add_func ("/core/projection/no-share-above-the-total", test_no_share_above_the_total);
  g_test_add_func ("/core/projection/threads-and-parts", test_threads_and_parts);
  g_test_add_func ("/core/projection/a-limit-gives-the-start-of-the-order",
                   test_a_limit_gives_the_start_of_the_order);
  return g_test_run ();
}
