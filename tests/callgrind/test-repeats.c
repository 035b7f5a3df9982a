/* Repeated records have a fast path, which takes no CRLF. So a text and its CRLF twin must agree.
 */

#include "support/hl-test.h"

typedef struct
{
  const HlProfile *profile;
  GTree *sums; /* by a record's place: its count and two costs */
} Tally;

static char *
name_function (const HlProfile *profile, guint32 index)
{
  const HlFunction *function = index != HL_NONE ? &profile->functions[index] : NULL;

  return function == NULL ? g_strdup ("-")
                          : g_strjoin ("@", function->name, function->file ? function->file : "",
                                       function->object ? function->object : "", NULL);
}

static void
add_detail (const HlDetail *detail, gpointer data)
{
  Tally *tally = data;
  g_autofree char *function = name_function (tally->profile, detail->function);
  g_autofree char *callee = name_function (tally->profile, detail->target_function);
  g_autofree char *key
      = g_strdup_printf ("%u %s %s:%u %s", detail->part, function,
                         detail->place.file ? detail->place.file : "", detail->place.line, callee);
  guint64 *sums = g_tree_lookup (tally->sums, key);

  if (sums == NULL)
    {
      sums = g_new0 (guint64, 3);
      g_tree_insert (tally->sums, g_steal_pointer (&key), sums);
    }
  sums[0] += detail->count;
  for (guint32 column = 0; column < tally->profile->parts[detail->part].n_columns; column++)
    sums[column + 1] += detail->costs[column];
}

static gboolean
print_sums (gpointer key, gpointer value, gpointer text)
{
  const guint64 *sums = value;

  g_string_append_printf (text, "%s", (const char *)key);
  for (guint i = 0; i < 3; i++)
    g_string_append_printf (text, " %" G_GUINT64_FORMAT, sums[i]);
  g_string_append_c (text, '\n');
  return FALSE;
}

static int
compare_keys (gconstpointer a, gconstpointer b, gpointer data)
{
  return strcmp (a, b);
}

static char *
summarize (const char *text)
{
  g_autoptr (HlProfile) profile = hl_test_read_text (text);
  g_autoptr (GTree) sums = g_tree_new_full (compare_keys, NULL, g_free, g_free);
  GString *summary = g_string_new (NULL);

  for (guint32 function = 0; function < profile->n_functions; function++)
    hl_profile_foreach_detail (profile, function, HL_DETAIL_SELF | HL_DETAIL_CALL, NULL, add_detail,
                               &(Tally){ profile, sums });
  g_tree_foreach (sums, print_sums, summary);
  for (char **warning = profile->warnings; *warning != NULL; warning++)
    g_string_append_printf (summary, "%s\n", strstr (*warning, "line "));
  return g_string_free (summary, FALSE);
}

static void
append_record (GString *text, GRand *random, gboolean has_memory)
{
  static const char *const odd_lines[] = {
    "ob=(1) one\n",  "ob=(2) two\n",       "fi=(2)\n",       "fl=(1) new.php\n",
    "cob=(1) one\n", "fn=(2) other\n",     "cfn=(7) late\n", "+1 5\n",
    "* 7\n",         "nonsense\n",         "calls=2 0\n",    "calls=1 0\n3 9\n",
    "jump=1 2\n",    "# a comment\n",      "cfl=(2)\n",      "4 -1\n",
    "part: 2\n",     "3 12345678901234\n",
  };
  int file = g_rand_int_range (random, 1, 3), name = g_rand_int_range (random, 1, 4);

  if (g_rand_int_range (random, 0, 25) == 0)
    g_string_append (text, odd_lines[g_rand_int_range (random, 0, G_N_ELEMENTS (odd_lines))]);
  if (g_rand_int_range (random, 0, 100) == 0)
    name = 7;

  if (g_rand_boolean (random))
    g_string_append_printf (text, "\nfl=(%d)\nfn=(%d)\n", file, name);
  else
    g_string_append_printf (text, "cfl=(%d)\ncfn=(%d)\ncalls=%d 0 0\n", file, name,
                            g_rand_int_range (random, 1, 3));
  g_string_append_printf (text, "%d %u", g_rand_int_range (random, 8, 11),
                          g_rand_int (random) >> g_rand_int_range (random, 0, 32));
  if (has_memory)
    g_string_append_printf (text, " %d", g_rand_int_range (random, 0, 999));
  g_string_append_c (text, '\n');
}

static void
test_agrees_with_the_line_parser (void)
{
  for (guint32 seed = 0; seed < 300; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autoptr (GString) text = g_string_new (seed % 2 ? "events: T M\n" : "events: T\n");
      g_autofree char *fast = NULL, *slow = NULL;

      g_string_append (text, "fl=(1) a.php\nfn=(1) f\n1 1\nfl=(2) b.php\nfn=(2) g\n1 1\n"
                             "fn=(3) h\n1 1\n");
      for (guint i = 0; i < seed; i++)
        append_record (text, random, seed % 2);
      g_string_append (text, "totals: 0\n");

      fast = summarize (text->str);
      g_string_replace (text, "\n", "\r\n", 0);
      slow = summarize (text->str);
      g_assert_cmpstr (fast, ==, slow);
    }
}

static void
test_sums (void)
{
  g_autoptr (GString) text = g_string_new (
      "events: T M\n\nfl=(1) a.php\nfn=(1) leaf\n1 1 0\n\nfl=(1)\nfn=(2) top\n1 0 0\n");
  g_autoptr (HlProfile) profile = NULL;
  g_autoptr (HlProjection) projection = NULL;

  /* Enough for several chunks of input, and for the table to grow. */
  for (guint i = 0; i < 50000; i++)
    g_string_append_printf (text,
                            "\nfl=(1)\nfn=(1)\n2 3 8\n"
                            "\nfl=(1)\nfn=(2)\n9 4 0\ncfl=(1)\ncfn=(1)\ncalls=1 0 0\n%u 3 8\n",
                            i % 500);
  profile = hl_test_read_text (text->str);
  projection = hl_test_project (profile, "T");

  hl_assert_costs (projection, "leaf", 150001, 150001);
  hl_assert_costs (projection, "top", 200000, 350000);
  g_assert_cmpuint (hl_test_find_arc (projection, "top", "leaf")->count, ==, 50000);
  g_assert_cmpuint (profile->totals[1], ==, 400000);
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/callgrind/repeats/agrees-with-the-line-parser",
                   test_agrees_with_the_line_parser);
  g_test_add_func ("/callgrind/repeats/sums", test_sums);
  return g_test_run ();
}
