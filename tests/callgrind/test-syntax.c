#include "support/hl-test.h"

static void
keep_detail (const HlDetail *detail, gpointer details)
{
  g_array_append_vals (details, detail, 1);
}

static GArray *
list_details (const HlProjection *projection, const char *function, HlDetailKind kinds)
{
  GArray *details = g_array_new (FALSE, FALSE, sizeof (HlDetail));

  hl_projection_foreach_detail (projection, hl_test_find_function (projection, function), kinds,
                                keep_detail, details, NULL);
  return details;
}

#define DETAIL(details, i) g_array_index (details, HlDetail, i)

static void
test_relative_positions (void)
{
  g_autoptr (HlProfile) profile
      = hl_test_read_text ("positions: instr line\nevents: Ir Dr\nfl=(1) a.c\nfn=(1) f\n"
                           "0x1000 5 10 2\n+8 +1 7\n"
                           "cfn=(2) g\ncalls=3 0x2000 +20\n* * 90 12\n"
                           "-4 -2 1\n0x20+4 7:9 0x10\n");
  g_autoptr (HlProjection) projection = hl_test_project (profile, "Ir");
  g_autoptr (GArray) costs = list_details (projection, "f", HL_DETAIL_SELF);
  g_autoptr (GArray) calls = list_details (projection, "f", HL_DETAIL_CALL);

  g_assert_null (profile->warnings[0]);
  g_assert_cmpuint (profile->totals[0], ==, 34);
  g_assert_cmpuint (profile->totals[1], ==, 2);
  g_assert_cmphex (DETAIL (calls, 0).place.address, ==, 0x1008);
  g_assert_cmpuint (DETAIL (calls, 0).count, ==, 3);
  g_assert_cmpuint (DETAIL (calls, 0).cost, ==, 90);

  /* A call's target does not move the base. */
  g_assert_cmphex (DETAIL (costs, 2).place.address, ==, 0x1004);
  g_assert_cmpuint (DETAIL (costs, 2).place.line, ==, 4);
  g_assert_cmphex (DETAIL (costs, 3).place.address, ==, 0x20);
  g_assert_cmpuint (DETAIL (costs, 3).place.line, ==, 7);
}

static void
test_numbers_of_every_length (void)
{
  for (guint64 cost = 9; cost < G_MAXUINT64 / 10; cost = cost * 10 + cost % 7)
    {
      g_autofree char *text = g_strdup_printf ("events: A B\nfn=f\n1 %" G_GUINT64_FORMAT
                                               " 0x%" G_GINT64_MODIFIER "X\n2 007\n",
                                               cost, cost);
      g_autoptr (HlProfile) profile = hl_test_read_text (text);

      g_assert_cmpuint (profile->totals[0], ==, cost + 7);
      g_assert_cmpuint (profile->totals[1], ==, cost);
    }
}

static void
test_as_editors_save_it (void)
{
  g_autoptr (HlProfile) profile = hl_test_read_text (
      "\xef\xbb\xbf\r\n# note\r\nevents:\tA  B \r\n\r\nfl=(1) a.c \r\nfn=(1) f\r\n"
      "1\t2  3 \r\n  2 4\r\ncfn=(1)\r\ncalls=1 1\r\n2 1\r\nfn=(1)\r\n3 1");
  g_autoptr (HlProjection) projection = hl_test_project (profile, "A");

  g_assert_null (profile->warnings[0]);
  g_assert_cmpuint (profile->n_functions, ==, 1);
  g_assert_cmpstr (profile->functions[0].file, ==, "a.c");
  hl_assert_costs (projection, "f", 7, 7);
}

static void
test_ids (void)
{
  g_autoptr (HlProfile) profile
      = hl_test_read_text ("events: A\nfn=(18446744073709551615) far\n1 1\nfn=(0) zero\n1 2\n"
                           "fn=(below main)\n1 4\nfn=(18446744073709551615)\n1 8\n"
                           "fn=(0) renamed\n1 16\nfn=bare\nfn=???\n1 32\n");
  g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);

  g_assert_null (profile->warnings[0]);
  g_assert_cmpuint (profile->n_functions, ==, 5);
  hl_assert_costs (projection, "far", 9, 9);
  hl_assert_costs (projection, "zero", 2, 2);
  hl_assert_costs (projection, "(below main)", 4, 4);
  hl_assert_costs (projection, "renamed", 16, 16);
  hl_assert_costs (projection, "???", 32, 32);
}

static void
test_inlined_files (void)
{
  g_autoptr (HlProfile) profile = hl_test_read_text (
      "events: A\nfl=a.c\nfn=f\n1 1\nfi=a.h\n9 2\nfn=g\n3 4\nfl=b.c\nfn=f\n1 8\n");
  g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);
  guint32 first = hl_projection_find_function (projection, "f", "a.c", NULL);
  g_autoptr (GArray) costs = g_array_new (FALSE, FALSE, sizeof (HlDetail));

  g_assert_cmpuint (profile->n_functions, ==, 3);
  g_assert_cmpuint (projection->self[first], ==, 3);
  g_assert_cmpstr (projection->functions[hl_test_find_function (projection, "g")].file, ==, "a.c");
  hl_projection_foreach_detail (projection, first, HL_DETAIL_SELF, keep_detail, costs, NULL);
  g_assert_cmpstr (DETAIL (costs, 1).place.file, ==, "a.h");
}

static void
test_callee_without_file (void)
{
  g_autoptr (HlProfile) profile = hl_test_read_text (
      "events: A\nfl=lib.php\nfn=one\n1 5\nfn=two\n1 1\nfl=more.php\nfn=two\n1 1\n"
      "fl=main.php\nfn=main\ncfn=one\ncalls=0 0\n2 5\ncfn=two\ncalls=1 0\n3 1\n");
  g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);
  const HlArc *arc = hl_test_find_arc (projection, "main", "one");

  g_assert_cmpstr (projection->functions[arc->callee].file, ==, "lib.php");
  g_assert_cmpuint (arc->cost, ==, 5);
  g_assert_cmpuint (projection->total, ==, 7);

  /* Two functions fit, so neither is guessed. */
  g_assert_cmpuint (hl_projection_find_function (projection, "two", "main.php", NULL), !=, HL_NONE);
}

static void
test_jumps (void)
{
  g_autoptr (HlProfile) profile = hl_test_read_text (
      "events: A\nfl=a.c\nfn=f\n10 1\njcnd=2/7 -3\n*\njcnd=7 2 +3\n*\njfi=b.c\njump=4 1\n11\n");
  g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);
  g_autoptr (GArray) jumps = list_details (projection, "f", HL_DETAIL_BRANCHES);

  g_assert_cmpuint (jumps->len, ==, 3);
  for (guint i = 0; i < 2; i++)
    {
      g_assert_cmpuint (DETAIL (jumps, i).count, ==, 2);
      g_assert_cmpuint (DETAIL (jumps, i).executed, ==, 7);
      g_assert_cmpuint (DETAIL (jumps, i).target.line, ==, i == 0 ? 7 : 13);
    }
  g_assert_cmpuint (DETAIL (jumps, 2).kind, ==, HL_DETAIL_JUMP);
  g_assert_cmpstr (DETAIL (jumps, 2).target.file, ==, "b.c");
}

static void
test_parts (void)
{
  g_autoptr (HlProfile) profile = hl_test_read_text (
      "cmd: first\npart: 1\nthread: 2\ndesc: Timerange: Basic block 5 - 90\nevents: A B\n"
      "fn=(1) f\n1 1 10\ntotals: 1 10\n"
      "cmd: second\npart: 2\nevents: B C\nfn=(1)\n1 100 1000\n");

  g_assert_null (profile->warnings[0]);
  g_assert_cmpuint (profile->n_parts, ==, 2);
  g_assert_cmpuint (profile->n_recorded, ==, 3);
  g_assert_cmpuint (profile->totals[hl_profile_find_event (profile, "B")], ==, 110);
  g_assert_cmpstr (profile->command, ==, "first");
  g_assert_cmpstr (profile->parts[1].command, ==, "second");
  g_assert_cmpuint (profile->parts[0].span_end, ==, 90);
  g_assert_cmpstr (profile->threads[profile->parts[0].thread].name, ==, "thread 2");
  g_assert_cmpstr (profile->threads[profile->parts[1].thread].name, ==, "thread 1");
}

static void
test_derived_events (void)
{
  g_autoptr (HlProfile) profile
      = hl_test_read_text ("event: Sum = A + 10 * Twice + Absent : All of it\nevent: Twice=2 B\n"
                           "event: Loop = Loop + A\nevents: A B Ir Bcm Bim\nfn=f\n1 1 2 100 3 4\n");
  g_autoptr (HlProjection) sum = hl_test_project (profile, "Sum");
  g_autoptr (HlProjection) cycles = hl_test_project (profile, "CEst");

  g_assert_cmpuint (sum->total, ==, 41);
  g_assert_cmpstr (sum->event->long_name, ==, "All of it");
  g_assert_cmpuint (cycles->total, ==, 170);
  g_assert_cmpuint (hl_profile_find_event (profile, "L1m"), ==, HL_NONE);
  g_assert_cmpuint (hl_profile_find_event (profile, "Loop"), ==, HL_NONE);
  g_assert_nonnull (strstr (profile->warnings[0], "Loop"));
}

/* The text spans several chunks of input, and its records must be summed rather than kept. */
static void
test_a_block_for_each_call (void)
{
  const guint64 n_calls = 60000;
  g_autoptr (GString) text = g_string_new ("events: A\nfl=(1) a.php\nfn=(1) leaf\nfn=(2) caller\n");
  g_autoptr (HlProfile) profile = NULL;
  g_autoptr (HlProjection) projection = NULL;
  g_autoptr (GArray) details = NULL;

  for (guint64 i = 0; i < n_calls; i++)
    g_string_append (
        text, "fl=(1)\nfn=(1)\n7 3\n\nfl=(1)\nfn=(2)\n1 2\ncfl=(1)\ncfn=(1)\ncalls=1 0 0\n4 3\n\n");
  profile = hl_test_read_text (text->str);
  projection = hl_test_project (profile, NULL);
  details = list_details (projection, "caller", HL_DETAIL_ALL);

  g_assert_null (profile->warnings[0]);
  hl_assert_costs (projection, "caller", 2 * n_calls, 5 * n_calls);
  g_assert_cmpuint (hl_test_find_arc (projection, "caller", "leaf")->count, ==, n_calls);
  /* Each range of the file has a few of its own. */
  g_assert_cmpuint (details->len, <, n_calls / 100);
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/callgrind/syntax/relative-positions", test_relative_positions);
  g_test_add_func ("/callgrind/syntax/numbers-of-every-length", test_numbers_of_every_length);
  g_test_add_func ("/callgrind/syntax/as-editors-save-it", test_as_editors_save_it);
  g_test_add_func ("/callgrind/syntax/ids", test_ids);
  g_test_add_func ("/callgrind/syntax/inlined-files", test_inlined_files);
  g_test_add_func ("/callgrind/syntax/callee-without-file", test_callee_without_file);
  g_test_add_func ("/callgrind/syntax/jumps", test_jumps);
  g_test_add_func ("/callgrind/syntax/parts", test_parts);
  g_test_add_func ("/callgrind/syntax/derived-events", test_derived_events);
  g_test_add_func ("/callgrind/syntax/a-block-for-each-call", test_a_block_for_each_call);
  return g_test_run ();
}
