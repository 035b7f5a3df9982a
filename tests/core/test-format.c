#include "report/hl-format.h"
#include "support/hl-test.h"

/* Takes TEXT, whose no-break spaces EXPECTED has as plain ones. */
static void
assert_text (char *text, const char *expected)
{
  g_autoptr (GString) plain = g_string_new (text);

  g_string_replace (plain, "\u00a0", " ", 0);
  g_assert_cmpstr (plain->str, ==, expected);
  g_free (text);
}

static void
test_counts (void)
{
  assert_text (hl_format_count (G_MAXUINT64), "18,446,744,073,709,551,615");
  assert_text (hl_format_compact (987), "987");
  assert_text (hl_format_compact (12345), "12.3 k");
  assert_text (hl_format_compact (999999), "1.00 M");
  assert_text (hl_format_compact (-1500), "−1.50 k");
}

static void
test_shares_never_round_to_all_or_nothing (void)
{
  assert_text (hl_format_share (0), "0 %");
  assert_text (hl_format_share (0.00001), "< 0.1 %");
  assert_text (hl_format_share (0.377), "37.7 %");
  assert_text (hl_format_share (0.99999), "> 99.9 %");
  assert_text (hl_format_share (1), "100 %");
}

static void
test_units (void)
{
  g_autoptr (HlProfile) profile
      = hl_test_read_text ("events: Time_(10ns) Memory_(bytes)\nfn=f\n1 1\n");

  assert_text (hl_format_cost (&profile->events[0], 150000000), "1.50 s");
  assert_text (hl_format_cost (&profile->events[1], 3200000), "3.20 MB");
}

static void
test_cycles (void)
{
  g_autoptr (HlProfile) profile = hl_test_read_text (
      "events: A\nfn=main\ncfn=a\ncalls=1 0\n1 100\nfn=a\n1 60\ncfn=b\ncalls=6 0\n1 410\n"
      "fn=b\n1 40\ncfn=a\ncalls=5 0\n1 300\n");
  g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);
  const HlArc *nested = hl_test_find_arc (projection, "a", "b");

  assert_text (hl_format_inclusive (projection, nested->callee, TRUE), "≥ 40.0 %");
  assert_text (hl_format_arc_cost (projection, nested, TRUE), "≤ 100 %");
  assert_text (hl_format_arc_cost (projection, nested, FALSE), "410");
  assert_text (hl_format_arc_count (projection, nested), "6×");
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/core/format/counts", test_counts);
  g_test_add_func ("/core/format/shares-never-round-to-all-or-nothing",
                   test_shares_never_round_to_all_or_nothing);
  g_test_add_func ("/core/format/units", test_units);
  g_test_add_func ("/core/format/cycles", test_cycles);
  return g_test_run ();
}
