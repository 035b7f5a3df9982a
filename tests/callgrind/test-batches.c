/* Files that are read side by side must give what reading them in turn gives. */

#include "callgrind/describe-reading.h"

static void
assert_paths_agree (const char *const *paths, const char *expected)
{
  g_autofree char *in_turn = describe_reading (paths, (HlSharing){ 1, 1 });

  g_assert_nonnull (strstr (in_turn, expected));
  for (guint most = 2; most < 40; most *= 2)
    {
      g_autofree char *side_by_side = describe_reading (paths, (HlSharing){ most, 1 });

      g_assert_cmpstr (side_by_side, ==, in_turn);
    }
}

static void
assert_texts_agree (const char *const *texts, const char *expected)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (; *texts != NULL; texts++)
    {
      g_autofree char *name = g_strdup_printf ("file%u", paths->len);

      g_ptr_array_add (paths, hl_test_write_file (name, *texts, -1));
    }
  assert_paths_agree ((const char *const *)paths->pdata, expected);
}

static void
test_example (void)
{
  g_auto (GStrv) paths = hl_test_get_example_paths ();

  assert_paths_agree ((const char *const *)paths, "jcnd=");
}

static void
test_different_events_and_names (void)
{
  const char *other = "cmd: x\ndesc: Trigger: end\nevent: D = 2 C\nevent: C : Sea\nevents: C A\n"
                      "ob=o\nfl=b.c\nfn=g\n4 7 5\nfi=b.h\n9 1\nfn=h:12\n1 1\nnonsense\n";

  assert_texts_agree (
      HL_TEST_STRV ("", "thread: 3\nevents: A B\nfl=a.c\nfn=f\n1 1 2\ncfn=g\ncalls=1 0\n2 5 5\n",
                    other, "",
                    "thread: 3\nevents: B\nfl=a.c\nfn=f\njfi=c.c\njfn=k\njump=2 7\n1\n1 6\n"),
      "file2, line 14");
}

static void
test_overflow (void)
{
  assert_texts_agree (HL_TEST_STRV ("events: A\nfn=f\n1 18446744073709551610\n",
                                    "events: A\nfn=g\n1 3\n2 9\n#.............\n"),
                      "file1, line 4: this cost would take a total past the limit");
}

static void
test_errors (void)
{
  const char *good = "events: A\nfn=f\n1 1\n";

  assert_texts_agree (HL_TEST_STRV (good, good, "no profile at all", good),
                      "file2: not a known format");
  assert_texts_agree (HL_TEST_STRV (good, "main;f 1\nmain;g 22\n"), "cannot make one profile");
}

static void
cancel (double fraction, gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
}

static void
test_cancel (void)
{
  g_auto (GStrv) paths = hl_test_get_example_paths ();

  assert_reading_is_cancelled ((const char *const *)paths, (HlSharing){ 4, 1 }, cancel);
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/callgrind/batches/example", test_example);
  g_test_add_func ("/callgrind/batches/different-events-and-names",
                   test_different_events_and_names);
  g_test_add_func ("/callgrind/batches/overflow", test_overflow);
  g_test_add_func ("/callgrind/batches/errors", test_errors);
  g_test_add_func ("/callgrind/batches/cancel", test_cancel);
  return g_test_run ();
}
