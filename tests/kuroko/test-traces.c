#include <string.h>

#include "base/hl-error.h"
#include "support/hl-test.h"

#define SCRIPT_ENDS(duration) "stdin (root)@(nil) 1 a.krk <module>@0x1 2 " duration "\n"

static void
assert_costs (HlProfile *profile, const char *name, HlCost self, HlCost inclusive, guint64 called)
{
  g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);
  guint32 function = hl_test_find_function (projection, name);

  g_assert_cmpuint (projection->self[function], ==, self);
  g_assert_cmpuint (projection->inclusive[function], ==, inclusive);
  g_assert_cmpuint (projection->called[function], ==, called);
}

static void
assert_warns (const HlProfile *profile, const char *words)
{
  g_assert_cmpuint (g_strv_length (profile->warnings), ==, 1);
  g_assert_nonnull (strstr (profile->warnings[0], words));
}

static HlProfile *
read_runs (const char *first, const char *second)
{
  g_autofree char *a = hl_test_write_file ("first.trace", first, -1);
  g_autofree char *b = hl_test_write_file ("second.trace", second, -1);

  return hl_test_read_files (HL_TEST_STRV (a, b), NULL);
}

static void
test_syntaxes (void)
{
  static const char *const traces[] = {
    "a.krk <module> 9 a.krk nap 5 5000000015\nstdin (root) 1 a.krk <module> 2 5000000115\n",
    "a.krk <module>@0x1 9 a.krk nap@0x2 5 5000000015\n" SCRIPT_ENDS ("5000000115"),
    "a.krk <module>@0x1 9 a.krk nap@0x2 5 5.000000015\n" SCRIPT_ENDS ("5.000000115"),
    "\xef\xbb\xbf\r\na.krk <module>@00A1 9 a.krk nap@00B2 5 5.000000015 \r\n\r\n"
    "stdin (root)@0000 1 a.krk <module>@00A1 2 5.000000115",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (traces); i++)
    {
      g_autoptr (HlProfile) profile = hl_test_read_text (traces[i]);

      g_assert_cmpstr (profile->format, ==, "kuroko-trace");
      g_assert_cmpint (profile->events[0].unit, ==, HL_UNIT_TIME);
      g_assert_cmpuint (profile->n_threads, ==, 0);
      g_assert_null (profile->warnings[0]);
      assert_costs (profile, "nap", 5000000015, 5000000015, 1);
      assert_costs (profile, "<module>", 100, 5000000115, 1);
      assert_costs (profile, "(root)", 0, 5000000115, 0);
    }
}

static void
append_place (const HlDetail *detail, gpointer out)
{
  g_string_append_printf (out, "%s:%u;", detail->place.file, detail->place.line);
}

static void
test_paths_with_spaces (void)
{
  g_autoptr (HlProfile) profile
      = hl_test_read_text ("me@work 2 day 2 a.krk f@0x1 8 lib 7 x@y b.krk g@0x2 6 0.000000010\n"
                           "stdin (root)@(nil) 1 me@work 2 day 2 a.krk f@0x1 3 0.000000030\n");
  g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);
  g_autoptr (GString) places = g_string_new (NULL);
  guint32 f = hl_test_find_function (projection, "f");

  g_assert_cmpstr (profile->functions[hl_test_find_function (projection, "g")].file, ==,
                   "lib 7 x@y b.krk");
  g_assert_null (profile->functions[hl_test_find_function (projection, "(root)")].file);
  hl_profile_foreach_detail (profile, f, HL_DETAIL_SELF, NULL, append_place, places);
  hl_profile_foreach_detail (profile, f, HL_DETAIL_CALL, NULL, append_place, places);
  g_assert_cmpstr (places->str, ==, "me@work 2 day 2 a.krk:3;me@work 2 day 2 a.krk:8;");
}

static void
test_recursion (void)
{
  g_autoptr (HlProfile) profile = hl_test_read_text (
      "a.krk f@0x2 6 a.krk f@0x2 5 0.000000010\n"
      "a.krk f@0x2 6 a.krk f@0x2 5 0.000000025\n"
      "a.krk <module>@0x1 9 a.krk f@0x2 5 0.000000030\n" SCRIPT_ENDS ("0.000000032"));

  assert_costs (profile, "f", 30, 30, 3);
  g_assert_cmpuint (profile->totals[0], ==, 32);
}

static void
test_namesakes_across_runs (void)
{
  g_autoptr (HlProfile) profile = read_runs (
      "a.krk <module>@0x1 9 a.krk <lambda>@0x2 5 0.000000001\n"
      "a.krk <module>@0x1 9 a.krk <lambda>@0x3 7 0.000000020\n" SCRIPT_ENDS ("0.000000100"),
      "a.krk <module>@0x1 9 a.krk <lambda>@0x3 5 0.000000300\n" SCRIPT_ENDS ("0.000001000"));

  g_assert_cmpuint (profile->n_parts, ==, 2);
  g_assert_cmpuint (profile->parts[0].totals[0], ==, 100);
  assert_costs (profile, "<lambda> (a.krk:5)", 301, 301, 2);
  assert_costs (profile, "<lambda> (a.krk:7)", 20, 20, 1);
}

static void
test_generator (void)
{
  g_autoptr (HlProfile) profile = hl_test_read_text (
      "a.krk produce@0x2 6 a.krk work@0x3 3 0.000000040\n" SCRIPT_ENDS ("0.000000100"));

  assert_warns (profile, "produce");
  assert_costs (profile, "produce", 0, 40, 0);
  g_assert_cmpuint (profile->totals[0], ==, 100);
}

static void
test_frames_lost_in_one_run (void)
{
  g_autoptr (HlProfile) profile = read_runs ("a.krk f@0x2 6 a.krk g@0x3 3 0.000000040\n"
                                             "stdin (root)@(nil) 1 a.krk f@0x2 5 0.000000010\n",
                                             "stdin (root)@(nil) 1 a.krk f@0x2 5 0.000000100\n");

  assert_costs (profile, "f", 70, 110, 2);
}

static void
test_coroutines (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (HlProfile) ended = NULL;
  g_autoptr (HlProfile) cut = hl_test_read_text (
      SCRIPT_ENDS ("0.000000100") "a.krk run@0x4 9 a.krk task@0x2 5 699.000000000\n");

  /* Without the end of the script, nothing says how long is too long. */
  assert_costs (cut, "task", 699000000000, 699000000000, 1);

  /* These pass 2^64 together. */
  for (int i = 0; i < 3; i++)
    g_string_append (text, "a.krk <module>@0x1 9 a.krk task@0x2 5 9000000000.000000000\n");
  g_string_append (text, SCRIPT_ENDS ("0.000000100"));
  ended = hl_test_read_text (text->str);
  assert_warns (ended, "task");
  assert_costs (ended, "task", 0, 0, 3);
  g_assert_cmpuint (ended->totals[0], ==, 100);
}

static void
test_damaged_lines (void)
{
  static const char *const lines[] = {
    "Traceback (most recent call last):\n",
    "a.krk f@0x2 6 a.krk g@0x3 3\n",
    "a.krk f@0x2 6 a.krk g@0x3 3 -0.000000100\n",
    "a.krk f@0x2 6 a.krk g@0x3 3 0.0000001000\n",
    "a.krk f@0x2 6 a.krk g@0x3 3 9223372036.854775808\n",
    "a.krk f@0x2 ten a.krk g@0x3 3 0.000000100\n",
    "a.krk f@0x2 6 a.krk g@0x3 4294967296 0.000000100\n",
    "a.krk f@0x2 6 a.krk g@0x3 3 0.000000100\ra.krk f@0x2 6 a.krk g@0x3 3 0.000000100\n",
    "my a.krk f 6 a.krk g 3 0000000100\n",
    "a.krk f@0x2 6 a.krk g@0x3 3 0.00000",
    "a.krk f@0x2 6 a.krk g@0x3 3 000000010",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++)
    {
      g_autofree char *text = g_strconcat (SCRIPT_ENDS ("0.000000007"), "\n", lines[i], NULL);
      g_autoptr (HlProfile) profile = hl_test_read_text (text);

      assert_warns (profile, "line 3:");
      g_assert_cmpuint (profile->n_functions, ==, 2);
      g_assert_cmpuint (profile->totals[0], ==, 7);
    }
}

static void
test_cut_start (void)
{
  g_autoptr (HlProfile) profile
      = hl_test_read_text ("0x3 3 0.000000100\n" SCRIPT_ENDS ("0.000000007"));

  assert_warns (profile, "line 1:");
  assert_costs (profile, "<module>", 7, 7, 1);
}

static void
test_overflow (void)
{
  g_autofree char *path = hl_test_write_file ("long.trace",
                                              "a.krk a@0x1 1 a.krk x@0x4 1 9000000000.000000000\n"
                                              "a.krk b@0x2 1 a.krk y@0x5 1 9000000000.000000000\n"
                                              "a.krk c@0x3 1 a.krk z@0x6 1 9000000000.000000000\n",
                                              -1);
  g_autoptr (GError) error = NULL;

  g_assert_null (hl_formats_read (HL_TEST_STRV (path), NULL, NULL, NULL, NULL, &error));
  g_assert_error (error, HL_ERROR, HL_ERROR_LIMIT);
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/kuroko/syntaxes", test_syntaxes);
  g_test_add_func ("/kuroko/paths-with-spaces", test_paths_with_spaces);
  g_test_add_func ("/kuroko/recursion", test_recursion);
  g_test_add_func ("/kuroko/namesakes-across-runs", test_namesakes_across_runs);
  g_test_add_func ("/kuroko/generator", test_generator);
  g_test_add_func ("/kuroko/frames-lost-in-one-run", test_frames_lost_in_one_run);
  g_test_add_func ("/kuroko/coroutines", test_coroutines);
  g_test_add_func ("/kuroko/damaged-lines", test_damaged_lines);
  g_test_add_func ("/kuroko/cut-start", test_cut_start);
  g_test_add_func ("/kuroko/overflow", test_overflow);
  return g_test_run ();
}
