#include <string.h>

#include "hl-test-samples.h"

static void
test_stacks (void)
{
  g_autoptr (HlProfile) profile = hl_test_read_text ("\xef\xbb\xbf# made by hand 1\r\n"
                                                     "main;walk;walk;Map<K, V>::at(int) const 5\r\n"
                                                     "\n"
                                                     "main;worker 2\t3  \n"
                                                     "#anonymous;;walk 1.0\n"
                                                     "main;unused 0\n"
                                                     " 2\n"
                                                     "main;walk 4");
  g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);
  guint32 walk = hl_test_find_function (projection, "walk");

  hl_assert_groups (profile, 0,
                    "main;walk;walk;Map<K, V>::at(int) const x5\n"
                    "main;worker 2 x3\n"
                    "#anonymous;walk\n"
                    "[unknown] x2\n"
                    "main;walk x4\n");
  hl_assert_warning (profile, NULL);
  g_assert_cmpstr (profile->format, ==, "folded-stacks");
  g_assert_cmpstr (profile->events[0].name, ==, "samples");
  g_assert_cmpuint (projection->total, ==, 15);
  g_assert_cmpuint (projection->self[walk], ==, 5);
  g_assert_cmpuint (projection->inclusive[walk], ==, 10);
  g_assert_true (hl_profile_has (profile, HL_HAS_FULL_STACKS));
  g_assert_true (hl_profile_has_caveat (profile, HL_CAVEAT_SAMPLED_CALLS));
  g_assert_cmpint (profile->features & (HL_HAS_THREADS | HL_HAS_TIME | HL_HAS_LINES), ==, 0);
}

static void
test_source_lines (void)
{
  g_autoptr (HlProfile) profile
      = hl_test_read_text ("<module> (my app (old)/run.py:9);f (g.py);h (:3) 1\n");

  hl_assert_groups (profile, HL_SHOW_LINE, "<module>[my app (old)/run.py:9];f;h (:3)\n");
}

static void
test_warnings (void)
{
  static const struct
  {
    const char *text;
    guint total;
    const char *warning;
  } cases[] = {
    { "a;b 1\na;b\na;c 2\n", 3, "line 2" },   { "a;b 1\na;c -2\na 2\n", 3, "line 2" },
    { "a;b 1\na;c", 1, "ends early" },        { "a;b 1.5\na;c 2.25\n", 3750000, NULL },
    { "a;b 1 2\na;c 3 4\na 0 1\n", 7, NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (HlProfile) profile = hl_test_read_text (cases[i].text);

      g_assert_cmpuint (profile->totals[0], ==, cases[i].total);
      hl_assert_warning (profile, cases[i].warning);
    }
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { "a;b 18446744073709551616\n", "64 bits" },
    { "a;b 18446744073709551615\na 1\n", "line 2" },
    { "a;b 1\ra;c 2\r", "not a known format" },
    { "Chapter 1\nIt was a dark night.\n", "not a known format" },
    { "int x;\nint y; // since 2\nreturn;\n", "not a known format" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    hl_assert_refused (cases[i][0], strlen (cases[i][0]), cases[i][1]);
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/folded/stacks", test_stacks);
  g_test_add_func ("/folded/source-lines", test_source_lines);
  g_test_add_func ("/folded/warnings", test_warnings);
  g_test_add_func ("/folded/refusals", test_refusals);
  return g_test_run ();
}
