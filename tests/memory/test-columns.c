/* The heat table adds up its columns, so it must not cut a peak into slices of time. */

#include "analysis/heat/hl-heat-columns.h"
#include "support/hl-test.h"

static gboolean
splits_by_time (const char *event)
{
  g_autoptr (HlProfile) profile
      = hl_test_read_text ("v 10400 3\nX a\na 10 0\n+ 0\nc a\n+ 0\nc 14\n# ips: 0\n");
  g_autoptr (HlProjection) projection = hl_test_project (profile, event);

  return hl_heat_can_split (projection, HL_HEAT_PER_TIME);
}

static void
test_only_sums_are_split (void)
{
  g_assert_true (splits_by_time ("allocated"));
  g_assert_false (splits_by_time ("peak"));
  g_assert_false (splits_by_time ("leaked"));
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/memory/only-sums-are-split", test_only_sums_are_split);
  return g_test_run ();
}
