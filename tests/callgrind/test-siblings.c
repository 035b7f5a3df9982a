#include "support/hl-test.h"

static void
write_dump (const char *name, guint pid, guint dump, guint thread)
{
  g_autofree char *text = g_strdup_printf (
      "version: 1\npid: %u\npart: %u\nthread: %u\nevents: Ir\nfn=f\n1 1\n", pid, dump, thread);

  g_free (hl_test_write_file (name, text, -1));
}

static void
assert_family (const char *name, const char *expected)
{
  g_autofree char *path = g_build_filename (hl_test_get_folder (), name, NULL);
  g_auto (GStrv) paths = hl_formats_add_siblings (HL_TEST_STRV (path, path));
  g_autoptr (GString) names = g_string_new (NULL);

  for (char **each = paths; *each != NULL; each++)
    g_string_append_printf (names, "%s%s", each == paths ? "" : " ", strrchr (*each, '/') + 1);
  g_assert_cmpstr (names->str, ==, expected);
}

static void
test_dumps_and_threads (void)
{
  const char *all = "out.70.1-01 out.70.1-02 out.70-01 out.70-02";

  g_free (hl_test_write_file ("out.70", "", 0));
  write_dump ("out.70.1-01", 70, 1, 1);
  write_dump ("out.70.1-02", 70, 1, 2);
  write_dump ("out.70-01", 70, 2, 1);
  write_dump ("out.70-02", 70, 2, 2);
  write_dump ("out.701-01", 701, 1, 1);

  assert_family ("out.70", all);
  assert_family ("out.70-02", all);
  assert_family ("out.70.1-01", all);
}

static void
test_other_runs_stay_out (void)
{
  write_dump ("callgrind.out.100", 100, 1, 1);
  write_dump ("callgrind.out.200", 200, 1, 1);
  write_dump ("run-01", 5, 1, 1);
  write_dump ("run-02", 5, 1, 2);
  write_dump ("run-03", 4, 1, 3);

  assert_family ("callgrind.out.100", "callgrind.out.100");
  assert_family ("run-01", "run-01 run-02");
}

static void
test_a_copy_does_not_count_twice (void)
{
  write_dump ("run-01", 5, 1, 1);
  write_dump ("run-01.gz", 5, 1, 1);
  write_dump ("run-02", 5, 1, 2);

  assert_family ("run-01.gz", "run-01.gz run-02");
  assert_family ("run-02", "run-01 run-02");
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/callgrind/siblings/dumps-and-threads", test_dumps_and_threads);
  g_test_add_func ("/callgrind/siblings/other-runs-stay-out", test_other_runs_stay_out);
  g_test_add_func ("/callgrind/siblings/a-copy-does-not-count-twice",
                   test_a_copy_does_not_count_twice);
  return g_test_run ();
}
