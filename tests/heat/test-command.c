#include "support/hl-test.h"

#define HEADING "Samples: 16\n Active: 12  (75.00%)\nCounted: 12  (75.00%)\n\n"

/* Runs COMMAND, in which $ stands for the folder of these tests. */
static int
run (const char *command, char **out, char **err)
{
  g_autofree char *folder = hl_test_get_source_path ("tests/heat");
  g_auto (GStrv) arguments = g_strsplit (command, " ", -1);

  for (char **word = arguments; *word != NULL; word++)
    if (**word == '$')
      {
        char *path = g_strconcat (folder, *word + 1, NULL);

        g_free (*word);
        *word = path;
      }
  return hl_test_run_cli ((const char *const *)arguments, out, err);
}

static char *
run_tiny (const char *options)
{
  g_autofree char *command
      = g_strconcat ("heat --symbols $/tiny.symbol $/tiny.dat ", options, NULL);
  char *out;

  g_assert_cmpint (run (g_strchomp (command), &out, NULL), ==, 0);
  return out;
}

static void
assert_prints (const char *options, const char *wanted)
{
  g_autofree char *out = run_tiny (options);

  g_assert_cmpstr (out, ==, wanted);
}

static void
assert_mentions (const char *options, const char *wanted)
{
  g_autofree char *out = run_tiny (options);

  if (strstr (out, wanted) == NULL)
    g_error ("“%s” is not in:\n%s", wanted, out);
}

static void
test_text (void)
{
  assert_prints ("", HEADING "ID  Thread name\n"
                             "A   app::Main\n"
                             "B   app::Io\n\n"
                             "   A       B      total\n\n"
                             " 75.00%  25.00%   100.00%  total\n\n"
                             " 33.33%  16.67%    50.00%  memcpy\n"
                             " 33.33%            33.33%  E32Main()\n"
                             "  8.33%             8.33%  <other>\n"
                             "          8.33%     8.33%  RHeap::Alloc(int)\n");
  assert_prints ("--total-only --no-other --counts",
                 HEADING "      6  memcpy\n      4  E32Main()\n      1  RHeap::Alloc(int)\n");
  assert_mentions ("--counts --zeros", "      4       0         4  E32Main()\n");
  assert_mentions ("--counts --cutoff 34", "      4         6  memcpy\n");
  assert_mentions ("--columns process", "A   app\n\n");
}

static void
test_tsv (void)
{
  assert_prints ("--tsv --limit 2", HEADING "\tapp::Main\tapp::Io\ttotal\n"
                                            "memcpy\t0.33333\t0.16667\t0.50000\n"
                                            "E32Main()\t0.33333\t\t0.33333\n"
                                            "total\t0.75000\t0.25000\t1.00000\n");
  assert_prints ("--tsv --total-only --limit 1", HEADING "memcpy\t0.50000\n");
}

static void
test_patterns (void)
{
  assert_mentions ("--thread-pattern *::IO", "Counted: 3  (18.75%)");
  assert_mentions ("--thread-pattern *::io --thread app::Main", "Counted: 12");
  assert_prints ("--function-pattern MEM* --counts --total-only",
                 HEADING "      6  <other>\n      6  memcpy\n");
  assert_prints ("--object-pattern EUSER.* --by object --counts --total-only",
                 HEADING "      7  euser.dll\n      5  <other>\n");
}

static void
test_addresses (void)
{
  assert_mentions ("--slices e32* --counts --total-only",
                   "E32Main()\n\n      8  <other>\n         + 0000\n         + 0004\n"
                   "         + 0008\n         + 000c\n      3  + 0010\n      1  + 0014\n");
  assert_prints ("--by address --range 80001000+100 --buckets 4 --counts --total-only",
                 HEADING "      1  <other>\n      6  80001000\n      5  80001040\n");
}

static void
test_activity (void)
{
  assert_prints ("--activity --bucket-size 6 --tsv", "sample\tapp::Io\tapp::Main\n"
                                                     "0\t\t0.33333\n"
                                                     "6\t0.50000\t0.50000\n"
                                                     "12\t\t1.00000\n");
  assert_prints ("--activity --from 7 --to 10 --cutoff 70 --counts --tsv",
                 "sample\tapp::Io\n7\t2\n");
}

static void
test_listing (void)
{
  assert_prints ("--listing --from 9 --to 12", " Sample  TID  PC\n"
                                               "      9   0   memcpy + 10\n"
                                               "     10   0   RHeap::Alloc(int) + 4\n"
                                               "     11   1   E32Main() + 10\n\n\n"
                                               "Threads:\n 0  app::Io\n 1  app::Main\n");
  assert_mentions ("--listing", "     15   0   70000000\n");
}

/* It holds five billion samples, so this ends only if nothing goes through them one by one. */
static void
test_long_run (void)
{
  g_autofree char *table = NULL;
  g_autofree char *listing = NULL;
  g_autofree char *activity = NULL;

  g_assert_cmpint (run ("heat --include-idle --counts $/long-run.dat", &table, NULL), ==, 0);
  g_assert_nonnull (strstr (table, "5000000002   50000002   5050000004  <other>\n"));
  g_assert_cmpint (run ("heat --listing --limit 3 $/long-run.dat", &listing, NULL), ==, 0);
  g_assert_nonnull (strstr (listing, "\n3000000001   0   "));
  g_assert_cmpint (run ("heat --activity --bucket-size 3000000000 --counts --tsv $/long-run.dat",
                        &activity, NULL),
                   ==, 0);
  g_assert_true (g_str_has_suffix (activity, "\n3000000000\t50000002\n"));
}

static void
test_wrong_usage (void)
{
  static const char *const wrong[] = {
    "--by color",
    "--bucket-size 0",
    "--buckets 5",
    "--range 20-10",
    "--cutoff 101",
    "--cutoff nan",
    "--activity --listing",
    "--slices nothing*",
    "--thread-pattern nobody*",
    "--listing --by object",
  };

  for (guint i = 0; i < G_N_ELEMENTS (wrong); i++)
    {
      g_autofree char *command = g_strconcat ("heat $/tiny.dat ", wrong[i], NULL);
      g_autofree char *err = NULL;

      g_assert_cmpint (run (command, NULL, &err), ==, 2);
      g_assert_cmpstr (err, !=, "");
    }
}

static void
test_names_stay_text (void)
{
  g_autofree char *path
      = hl_test_write_file ("odd.out", "events: Ir\nfn==1+1\n1 2\nfn=a\tb%s\n1 1\n", -1);
  g_autofree char *out = NULL;

  g_assert_cmpint (hl_test_run_cli (HL_TEST_STRV ("heat", "--tsv", path), &out, NULL), ==, 0);
  g_assert_null (strstr (out, "\n=1+1"));
  g_assert_nonnull (strstr (out, "=1+1\t0.66667"));
  g_assert_nonnull (strstr (out, "\na\\tb%s\t0.33333"));
  g_assert_cmpint (hl_test_run_cli (HL_TEST_STRV ("heat", "--listing", path), NULL, NULL), ==, 1);
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/heat/command/text", test_text);
  g_test_add_func ("/heat/command/tsv", test_tsv);
  g_test_add_func ("/heat/command/patterns", test_patterns);
  g_test_add_func ("/heat/command/addresses", test_addresses);
  g_test_add_func ("/heat/command/activity", test_activity);
  g_test_add_func ("/heat/command/listing", test_listing);
  g_test_add_func ("/heat/command/long-run", test_long_run);
  g_test_add_func ("/heat/command/wrong-usage", test_wrong_usage);
  g_test_add_func ("/heat/command/names-stay-text", test_names_stay_text);
  return g_test_run ();
}
