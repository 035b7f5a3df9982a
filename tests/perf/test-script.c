#include <string.h>

#include "hl-test-samples.h"

#define HEADER "app 10  5.000000:     100 cycles: \n"

static void
test_headers (void)
{
  static const char *const cases[][2] = {
    { "app 10  5.000000:     100 cycles: ", "app (10): f cycles=100\n" },
    { "worker 1 10/11 [003]  5.000000001:     100 cycles:u: ", "worker 1 (11): f cycles:u=100\n" },
    { "kworker/u8:2-ev 7 [000] 5.000000: sched:sched_switch: prev=a ==> 1.5: b",
      "kworker/u8:2-ev (7): f sched:sched_switch=1\n" },
    { "a: [1] 2 9 K   5.000000:  3 cpu/event=0x3c/: ", "a: [1] 2 (9): f cpu/event=0x3c/=3\n" },
    { ":-1    -1 [001] 5.000000: 2 cycles: ", ":-1 (-1): f cycles=2\n" },
    { "worker 1 28755    1000000 cpu-clock: ", "worker 1 (28755): f cpu-clock=1000000\n" },
    { "worker 1 28755 cycles: ", "worker 1 (28755): f cycles=1\n" },
    { "app  5.000000: cycles: ", "app: f cycles=1\n" },
    { "app 10  5.000000:        100 ", "app (10): f period=100\n" },
    { "app 10  5.000000:     100 page-faults:     7f0012345000", "app (10): f page-faults=100\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = g_strconcat (cases[i][0], "\n\t 12fa f+0x1a (/bin/app)\n\n", NULL);
      g_autoptr (HlProfile) profile = hl_test_read_text (text);

      hl_assert_groups (profile, HL_SHOW_THREAD | HL_SHOW_WEIGHT, cases[i][1]);
      hl_assert_warning (profile, NULL);
    }
}

static void
test_symbols (void)
{
  static const char *const cases[][2] = {
    { "schedule+0x1f ([kernel.kallsyms])", "schedule@[kernel.kallsyms]\n" },
    { "[unknown] ([unknown])", "[unknown]\n" },
    { "[unknown] (/lib/libz.so)", "[unknown]@/lib/libz.so\n" },
    { "std::function<void (int)>::operator()(int) const+0x2 (/bin/app)",
      "std::function<void (int)>::operator()(int) const@/bin/app\n" },
    { "(anonymous namespace)::run (/tmp/my :) app (deleted))",
      "(anonymous namespace)::run@/tmp/my :) app (deleted)\n" },
    { "f+0x2 (/lib/libc.so.6+0x27249)", "f@/lib/libc.so.6\n" },
    { "draw(int)", "draw(int)\n" },
    { "add+0x10", "add\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *chain = g_strconcat (HEADER "\t            12fa ", cases[i][0], "\n", NULL);
      g_autofree char *flat
          = g_strconcat ("             cc1 10  5.000000:     100 cycles:      557c8dc222fa ",
                         cases[i][0], "\n", NULL);
      g_autoptr (HlProfile) with_chain = hl_test_read_text (chain);
      g_autoptr (HlProfile) without = hl_test_read_text (flat);

      hl_assert_groups (with_chain, HL_SHOW_OBJECT, cases[i][1]);
      hl_assert_groups (without, HL_SHOW_OBJECT, cases[i][1]);
      g_assert_true (hl_profile_has (with_chain, HL_HAS_FULL_STACKS));
      g_assert_false (hl_profile_has (without, HL_HAS_FULL_STACKS));
    }
}

static void
test_events_and_threads (void)
{
  g_autoptr (HlProfile) profile = hl_test_read_text (
      "# ========\n# captured on    : Mon Jan  5 10:00:00 2026\n"
      "# cmdline : /usr/bin/perf record ./app \n# ========\n#\n"
      "   pool 20/21 [000] 9.001000: 250000   cpu-clock:  7f0000001010 f+0x10 (/bin/app)\n"
      "    app 20/20 [000] 9.001500: PERF_RECORD_COMM: app:20/20\n"
      "    app 20/20 [000] 9.002500:      3 page-faults:  7f0000001014 f+0x14 (/bin/app) ilen: 1 "
      "insn: c3\n"
      "swapper  0/0  [001] 9.003000: 250000   cpu-clock:  ffffffff81000000 idle "
      "([kernel.kallsyms])\n"
      "    app 30/30 [000] 9.004000: 250000   cpu-clock:  550000005010 f+0x10 (/bin/app)\n"
      "    app 30/30 [000] 9.005000: sched:wakeup: comm=add pid=1 ffffffff81000040 wake "
      "([kernel.kallsyms])\n"
      "    app 30/30 [000] 9.006000: sched:wakeup: comm=add pid=1\n");
  static const char *const events[] = { "cpu-clock", "page-faults", "sched:wakeup", "samples" };
  static const guint totals[] = { 750000, 3, 2, 6 };

  hl_assert_groups (profile, HL_SHOW_TIME | HL_SHOW_THREAD | HL_SHOW_ADDRESS,
                    "0ms pool (21): f 0x7f0000001010\n"
                    "1.5ms app (20): f 0x7f0000001014\n"
                    "2ms swapper (0): idle 0xffffffff81000000\n"
                    "3ms app (30): f 0x7f0000001010\n"
                    "4ms app (30): wake 0xffffffff81000040\n"
                    "5ms app (30): [unknown]\n");
  hl_assert_warning (profile, NULL);
  g_assert_cmpstr (profile->format, ==, "perf-script");
  g_assert_cmpstr (profile->command, ==, "/usr/bin/perf record ./app");
  g_assert_cmpuint (profile->n_recorded, ==, G_N_ELEMENTS (events));
  for (guint i = 0; i < G_N_ELEMENTS (events); i++)
    {
      g_assert_cmpstr (profile->events[i].name, ==, events[i]);
      g_assert_cmpuint (profile->totals[i], ==, totals[i]);
    }
  g_assert_cmpint (profile->events[0].unit, ==, HL_UNIT_TIME);
  g_assert_cmpstr (profile->threads[0].process, ==, "app (20)");
  g_assert_false (profile->threads[0].is_idle);
  g_assert_true (profile->threads[2].is_idle);
}

static void
test_inlining (void)
{
  g_autoptr (HlProfile) profile = hl_test_read_text (
      HEADER
      "\t12fa mix+0x1a (inlined)\n\t12fa hash+0x1a (/bin/app)\n\t1109 main+0x39 (/bin/app)\n\n"
      /* These are hash.part.0 and __memcpy_avx, whose symbols perf does not print. */
      HEADER
      "\t1400 mix+0x4 (inlined)\n\t1400 hash+0x4 (inlined)\n\t1109 main+0x39 (/bin/app)\n\n" HEADER
      "\t9000 memcpy+0x4 (inlined)\n\t1109 main+0x39 (/bin/app)\n\n");
  g_autoptr (HlProjection) projection = hl_test_project (profile, "samples");

  hl_assert_groups (profile, HL_SHOW_OBJECT,
                    "main@/bin/app;hash@/bin/app;mix*@/bin/app\n"
                    "main@/bin/app;hash@/bin/app;mix*@/bin/app\n"
                    "main@/bin/app;memcpy\n");
  g_assert_cmpuint (projection->self[hl_test_find_function (projection, "hash")], ==, 0);
  g_assert_cmpuint (projection->self[hl_test_find_function (projection, "mix")], ==, 2);
  g_assert_cmpuint (projection->inclusive[hl_test_find_function (projection, "mix")], ==, 2);
  g_assert_cmpuint (projection->self[hl_test_find_function (projection, "main")], ==, 0);
}

static void
test_source_lines (void)
{
  g_autoptr (HlProfile) profile = hl_test_read_text (
      HEADER
      "\tffffffff81000040 fault+0x4 ([kernel.kallsyms])\n  [kernel.kallsyms][ffffffff81000040]\n"
      "\t12fa mix+0x1a\n  /my src/mix.h:3 (inlined)\n"
      "\t12fa hash+0x1a (/bin/app)\n  /my src/app.c:12 (discriminator 2)\n"
      "\t1210 _start+0x20 (/bin/app)\n  ??:0\n\n" HEADER
      "\t12ff hash+0x1f (/bin/app)\n  /my src/other.h:7\n\n" HEADER
      "\t12e0 hash+0x0 (/bin/app)\n  :0\n\n");
  g_autoptr (HlProjection) projection = hl_test_project (profile, "samples");
  guint32 hash = hl_test_find_function (projection, "hash");

  hl_assert_groups (profile, HL_SHOW_LINE,
                    "_start;hash[/my src/app.c:12];mix*[/my src/mix.h:3];fault\n"
                    "hash[/my src/other.h:7]\n"
                    "hash\n");
  hl_assert_warning (profile, NULL);
  g_assert_cmpstr (projection->functions[hash].file, ==, "/my src/app.c");
  g_assert_cmphex (projection->functions[hash].start, ==, 0x12e0);
  g_assert_cmpuint (projection->inclusive[hash], ==, 3);
}

static void
test_damage (void)
{
  static const char *const cases[][3] = {
    { HEADER "\t10 f (/a)\n\n" HEADER "\t10 g (/a)\n\t20 ma", "f\n", "ends early" },
    { HEADER "\t10 f (/a)\n\napp 1", "f\n", "ends early" },
    { HEADER "\t10 f (/a)\n\napp 10  5.000000:  1 cyc", "f\n", "ends early" },
    { HEADER "\t10 f (/a)\n\napp 10  5.000000:  1 cycles: ", "f\n", "ends early" },
    { HEADER "\t10 f (/a)\n\nnoise\n\t10 g (/a)\n\n" HEADER "\t10 h (/a)\n", "f\nh\n", "line 4" },
    { HEADER "\t10 f (/a)\n\napp 10 5.1: PERF_RECORD_LOST lost 3\n", "f\n", "lost" },
    { HEADER "\r\n\t10 f (/a) \r\n\r\n        20 main (/a)", "main;f\n", NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (HlProfile) profile = hl_test_read_text (cases[i][0]);

      hl_assert_groups (profile, 0, cases[i][1]);
      hl_assert_warning (profile, cases[i][2]);
      g_assert_cmpuint (profile->n_recorded, ==, 2);
    }
}

static void
test_limits (void)
{
  static const char huge[] = "a 1 1.0: 18446744073709551606 e: 10 f (/a)\n"
                             "a 1 1.0: 20 e: 10 f (/a)\n";
  static const char too_large[] = "a 1 1.0: 18446744073709551616 e: 10 f (/a)\n";
  static const char lone_returns[] = "a 1 1.0: 1 e: 10 f (/a)\ra 1 1.1: 1 e: 10 f (/a)\r";
  g_autoptr (GString) events = g_string_new (NULL);

  hl_assert_refused (lone_returns, strlen (lone_returns), "not a known format");
  hl_assert_refused (too_large, strlen (too_large), "64 bits");
  hl_assert_refused (huge, strlen (huge), "64 bits");
  for (int i = 0; i < HL_MAX_EVENTS; i++)
    g_string_append_printf (events, "a 1 1.0: 1 e%d: 10 f (/a)\n", i);
  hl_assert_refused (events->str, events->len, "at most 256 events");
}

static HlCost
get_inclusive (const HlProjection *whole, const char *name, guint64 from, guint64 to)
{
  HlFilter filter = { .from = from, .to = to };
  g_autoptr (HlProjection) part
      = hl_projection_derive (whole, whole->view_options.event, &filter, NULL);

  return part->inclusive[hl_test_find_function (whole, name)];
}

/* The numbers are those of `perf report` on the recording behind the fixture. */
static void
test_phases (void)
{
  g_autofree char *path = hl_test_get_source_path ("tests/perf/fixtures/phases.perf.gz");
  g_autoptr (HlProfile) profile = hl_test_read_files (HL_TEST_STRV (path), NULL);
  g_autoptr (HlProjection) all = hl_test_project (profile, "samples");
  guint64 start = profile->duration / 10;

  hl_assert_warning (profile, NULL);
  g_assert_true (hl_profile_has (profile, HL_HAS_LINES | HL_HAS_TIME | HL_HAS_FULL_STACKS));
  g_assert_cmpuint (all->total, ==, 2518);
  g_assert_cmpuint (all->self[hl_test_find_function (all, "merge")], ==, 488);
  /* perf also counts three samples in interrupts. */
  g_assert_cmpuint (get_inclusive (all, "merge_sort", 0, G_MAXUINT64), ==, 565 - 3);

  g_assert_cmpuint (get_inclusive (all, "load_keys", 0, start), >, 0);
  g_assert_cmpuint (get_inclusive (all, "merge_sort", 0, start), ==, 0);
  g_assert_cmpuint (get_inclusive (all, "load_keys", profile->duration / 2, G_MAXUINT64), ==, 0);
}

static void
test_namesakes (void)
{
  /* The second process has the program at another page. */
  g_autoptr (HlProfile) apart = hl_test_read_text (
      HEADER "\t 5531204 step+0x4 (/bin/app)\n\n" HEADER "\t 5531104 step+0x4 (/bin/app)\n\n" HEADER
             "\t 7701218 step+0x18 (/bin/app)\n\n");
  g_autoptr (HlProfile) overlapping = hl_test_read_text (
      HEADER "\t 1234 step+0x14 (/bin/app)\n\n" HEADER "\t 1250 step+0x20 (/bin/app)\n\n");

  hl_assert_groups (apart, 0, "step #2\nstep\nstep #2\n");
  hl_assert_groups (overlapping, 0, "step\nstep\n");
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/perf/script/headers", test_headers);
  g_test_add_func ("/perf/script/symbols", test_symbols);
  g_test_add_func ("/perf/script/namesakes", test_namesakes);
  g_test_add_func ("/perf/script/events-and-threads", test_events_and_threads);
  g_test_add_func ("/perf/script/inlining", test_inlining);
  g_test_add_func ("/perf/script/source-lines", test_source_lines);
  g_test_add_func ("/perf/script/damage", test_damage);
  g_test_add_func ("/perf/script/limits", test_limits);
  g_test_add_func ("/perf/script/phases", test_phases);
  return g_test_run ();
}
