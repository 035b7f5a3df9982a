/* Lines that only step to the next instruction have a fast path. */

#include "support/hl-test.h"

#define HEAD "positions: instr line\nevents: A B\nfl=a.c\nfn=f\n"

static void
print_detail (const HlDetail *detail, gpointer text)
{
  g_string_append_printf (
      text, "%d %" G_GINT64_MODIFIER "x:%u %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT "\n",
      detail->kind, detail->place.address, detail->place.line, detail->costs[0], detail->costs[1]);
}

static char *
summarize (const char *text, HlDetailKind kinds)
{
  g_autoptr (HlProfile) profile = hl_test_read_text (text);
  g_autoptr (HlProjection) projection = hl_test_project (profile, "A");
  GString *summary = g_string_new (NULL);

  for (guint32 function = 0; function < profile->n_functions; function++)
    {
      hl_profile_foreach_detail (profile, function, kinds, NULL, print_detail, summary);
      g_string_append_printf (summary, "self %" G_GUINT64_FORMAT "\n", projection->self[function]);
    }
  g_string_append_printf (summary, "total %" G_GUINT64_FORMAT "\n", profile->totals[1]);
  for (char **warning = profile->warnings; *warning != NULL; warning++)
    g_string_append_printf (summary, "%.7s\n", strstr (*warning, "line "));
  return g_string_free (summary, FALSE);
}

static void
test_places_and_sums (void)
{
  const char *text = HEAD "0x10 7 5 1\n+2 * 5 1\n+12 * 5 1\n+1 * 5 12\n+1 0 5 12\n+1 0 5 12\n"
                          "jump=1 +9 *\n+2 *\nnonsense\n";
  g_autofree char *selves = summarize (text, HL_DETAIL_SELF);
  g_autofree char *jumps = summarize (text, HL_DETAIL_JUMP);

  g_assert_cmpstr (selves, ==,
                   "1 10:7 5 1\n1 12:7 5 1\n1 1e:7 5 1\n1 1f:7 5 12\n1 20:0 5 12\n1 21:0 5 12\n"
                   "self 30\ntotal 39\nline 13\n");
  g_assert_cmpstr (jumps, ==, "4 23:0 0 0\nself 30\ntotal 39\nline 13\n");
}

static void
test_overflow (void)
{
  g_autoptr (GString) text = g_string_new (HEAD "0x10 7 7000000000000000000 1\n");
  g_autofree char *summary = NULL;

  for (guint i = 0; i < 2; i++)
    g_string_append (text, "+2 * 7000000000000000000 1\n");
  summary = summarize (text->str, HL_DETAIL_CALL);
  g_assert_cmpstr (summary, ==, "self 14000000000000000000\ntotal 2\nline 7:\n");
}

static char *
make_listing (guint32 seed, guint n_lines)
{
  static const char *const costs[] = { "1", "12", "1 2", "123456 1", "123456 12", "" };
  static const char *const odd_lines[] = {
    "fn=g\n",
    "fn=f\n",
    "fi=b.h\n",
    "cfn=g\ncalls=1 0 0\n",
    "jcnd=1/2 +4 *\n",
    "* 0 1\n",
    "-3 9 1\n",
    "+100 * 1\n",
    "+2 +1 1\n",
    "+2 0 12\n",
    "+2 * x\n",
    "\n",
    "+0x2 * 123456 1\n",
    "0xfffffffffffffff0 3 1\n",
  };
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  GString *text = g_string_new (HEAD "0x400000 0 1\n");
  int rarity = seed % 2 ? 5 : 400;
  const char *cost = costs[0];

  for (guint i = 0; i < n_lines; i++)
    {
      if (g_rand_int_range (random, 0, rarity) == 0)
        g_string_append (text, odd_lines[g_rand_int_range (random, 0, G_N_ELEMENTS (odd_lines))]);
      if (g_rand_int_range (random, 0, rarity) == 0)
        cost = costs[g_rand_int_range (random, 0, G_N_ELEMENTS (costs))];
      g_string_append_printf (text, "+%d * %s\n", g_rand_int_range (random, 0, 16), cost);
    }
  return g_string_free (text, FALSE);
}

/* The fast path takes no tabs. The first listing spans several chunks of input. */
static void
test_agrees_with_the_line_parser (void)
{
  for (guint32 seed = 0; seed < 100; seed++)
    {
      g_autofree char *text = make_listing (seed, seed == 0 ? 250000 : 600);
      g_autofree char *fast = summarize (text, ~0u);
      g_autofree char *slow = summarize (g_strdelimit (text, " ", '\t'), ~0u);

      g_assert_true (g_str_equal (fast, slow));
    }
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/callgrind/steps/places-and-sums", test_places_and_sums);
  g_test_add_func ("/callgrind/steps/overflow", test_overflow);
  g_test_add_func ("/callgrind/steps/agrees-with-the-line-parser",
                   test_agrees_with_the_line_parser);
  return g_test_run ();
}
