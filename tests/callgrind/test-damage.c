#include <zlib.h>

#include "base/hl-error.h"
#include "support/hl-test.h"

static void
assert_warns (const char *text, HlCost total, const char *warning)
{
  g_autoptr (HlProfile) profile = hl_test_read_text (text);

  g_assert_cmpuint (profile->totals[0], ==, total);
  g_assert_cmpuint (g_strv_length (profile->warnings), ==, 1);
  if (strstr (profile->warnings[0], warning) == NULL)
    g_error ("“%s” lacks “%s”", profile->warnings[0], warning);
}

static void
assert_refused (const char *text, HlError code, const char *message)
{
  g_autofree char *path = hl_test_write_file ("refused", text, -1);
  g_autoptr (GError) error = NULL;

  g_assert_null (hl_formats_read (HL_TEST_STRV (path), NULL, NULL, NULL, NULL, &error));
  g_assert_error (error, HL_ERROR, (int)code);
  g_assert_nonnull (strstr (error->message, "refused"));
  g_assert_nonnull (strstr (error->message, message));
}

static void
test_bad_lines (void)
{
  assert_warns ("events: A\nfn=f\n1 5\nwhat\n2 1\n", 6, "profile, line 4: “what”");
  assert_warns ("events: A\nfn=f\n1 5\n2 1.5\n", 5, "line 4");
  assert_warns ("events: A\nfn=f\n1 5\n2 18446744073709551616\n", 5, "line 4");
  assert_warns ("events: A\nfn=f\n1 5 6\n", 5, "more costs than events");
  assert_warns ("events: A\nfn=f\n1 -5\n2 -6\n3 1\n", 1, "negative");
  assert_warns ("events: A\nfn=(7)\n1 5\n", 5, "(7) was never defined");
  assert_warns ("events: A\nfn=f\n1 5\ntotals: 9\n", 5, "gives 9");
}

static void
test_a_damaged_call_is_not_self_cost (void)
{
  assert_warns ("events: A\nfn=f\n1 5\ncfn=g\ncalls=x 1\n1 1000\n2 1\n", 6, "line 5");
  assert_warns ("events: A\nfn=f\n1 5\ncalls=1 1\n1 1000\n2 1\n", 6, "line 4");
  assert_warns ("events: A\nfn=f\n1 5\ncfn=g\ncalls=1 1\n1 10?0\n2 1\n", 6, "line 6");
}

static void
test_cut_short (void)
{
  assert_warns ("events: A\nfn=f\n1 5\ncfn=g\ncalls=1 1\n", 5, "line 5: the profile ends early");
  assert_warns ("creator: callgrind-3.19.0\nevents: A\nfn=f\n1 5\n", 5, "ends early");
  assert_warns ("creator: xdebug 3.2.0\nevents: A\nfn=f\n1 5\n", 5, "ends early");
}

static void
test_no_silent_wrap (void)
{
  assert_warns ("events: A\nfn=f\n1 18446744073709551610\n2 10\n3 1\n", G_MAXUINT64 - 4, "64 bits");
}

static void
test_warnings_are_capped (void)
{
  g_autoptr (GString) text = g_string_new ("events: A\nfn=f\n1 5\n");
  g_autoptr (HlProfile) profile = NULL;

  for (guint i = 0; i < 500; i++)
    g_string_append (text, "?\n");
  profile = hl_test_read_text (text->str);
  g_assert_cmpuint (g_strv_length (profile->warnings), ==, 11);
  g_assert_nonnull (strstr (profile->warnings[10], "490 more"));
}

static void
test_refusals (void)
{
  g_autoptr (GString) many = g_string_new ("events:");

  for (guint i = 0; i <= HL_MAX_EVENTS; i++)
    g_string_append_printf (many, " E%u", i);
  assert_refused (many->str, HL_ERROR_LIMIT, "256");
  assert_refused ("# callgrind format\nfn=f\n1 5\n", HL_ERROR_DAMAGED, "line 2");
  assert_refused ("Dear reader,\nthis is a letter.\n", HL_ERROR_UNKNOWN_FORMAT,
                  "not a known format");
  assert_refused ("\n\n", HL_ERROR_UNKNOWN_FORMAT, "empty");
}

static void
test_cut_gzip (void)
{
  g_autofree char *path = hl_test_write_file ("cut.gz", "", 0);
  gzFile file = gzopen (path, "wb");
  g_autoptr (HlProfile) profile = NULL;
  z_off_t flushed;

  gzputs (file, "events: A\nfn=f\n1 5\n2 12");
  gzflush (file, Z_SYNC_FLUSH);
  flushed = gzoffset (file);
  gzputs (file, "34\n");
  gzclose (file);
  g_assert_no_errno (truncate (path, flushed));

  /* The 12 is only the start of a number. */
  profile = hl_test_read_files (HL_TEST_STRV (path), NULL);
  g_assert_cmpuint (profile->totals[0], ==, 5);
  g_assert_nonnull (strstr (profile->warnings[0], "gzip data ends early"));
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/callgrind/damage/bad-lines", test_bad_lines);
  g_test_add_func ("/callgrind/damage/a-damaged-call-is-not-self-cost",
                   test_a_damaged_call_is_not_self_cost);
  g_test_add_func ("/callgrind/damage/cut-short", test_cut_short);
  g_test_add_func ("/callgrind/damage/no-silent-wrap", test_no_silent_wrap);
  g_test_add_func ("/callgrind/damage/warnings-are-capped", test_warnings_are_capped);
  g_test_add_func ("/callgrind/damage/refusals", test_refusals);
  g_test_add_func ("/callgrind/damage/cut-gzip", test_cut_gzip);
  return g_test_run ();
}
