/* However one file is split among threads, it must give what reading it in turn gives. */

#include "callgrind/describe-reading.h"
#include "analysis/hl-projection.h"
#include "profile/hl-details-private.h"
#include "profile/hl-short-names.h"

#define SEED 20
#define N_FILES 120
#define N_IDS 12

typedef struct
{
  GRand *dice;
  GString *text;
  gboolean has_addresses;
  gboolean is_defined[3][N_IDS];
} Writer;

static int
roll (Writer *self, int sides)
{
  return g_rand_int_range (self->dice, 0, sides);
}

/* Mostly by id, which now and then gets another meaning. */
static void
write_name (Writer *self, const char *key, int table)
{
  static const char *const names[3][5] = { { "a.so", "b.so", "a.so", "c.so", "???" },
                                           { "a.c", "b.c", "/usr/include/x.h", "m.py", "???" },
                                           { "f", "f'2", "g'f", "h m.py:12", "_Z1kv" } };
  int id = roll (self, N_IDS);

  if (roll (self, 20) == 0)
    g_string_append_printf (self->text, "%s=%s\n", key, names[table][id % 5]);
  else if (!self->is_defined[table][id] || roll (self, 30) == 0)
    {
      g_string_append_printf (self->text, "%s=(%d) %s\n", key, id * id * id * 9,
                              names[table][roll (self, 5)]);
      self->is_defined[table][id] = TRUE;
    }
  else
    g_string_append_printf (self->text, "%s=(%d)\n", key, id * id * id * 9);
}

static void
write_position (Writer *self, gboolean is_relative)
{
  if (self->has_addresses)
    g_string_append_printf (self->text, is_relative ? "+%d " : "0x%x000 ", 1 + roll (self, 20));
  if (is_relative && roll (self, 2))
    g_string_append (self->text, "*");
  else
    g_string_append_printf (self->text, is_relative ? "+%d" : "%d", roll (self, 9));
}

static void
write_record (Writer *self, gboolean is_relative)
{
  int kind = roll (self, 8);

  if (kind == 0)
    write_name (self, "fi", 1);
  else if (kind <= 2)
    {
      if (roll (self, 3) == 0)
        write_name (self, "cob", 0);
      if (roll (self, 2) == 0)
        write_name (self, "cfi", 1);
      if (roll (self, 40) > 0)
        write_name (self, "cfn", 2);
      g_string_append_printf (self->text, "calls=%d 0 0\n", roll (self, 4));
    }
  else if (kind == 3)
    {
      if (roll (self, 4) == 0)
        write_name (self, "jfn", 2);
      g_string_append_printf (self->text, "jcnd=%d/9 ", roll (self, 9));
      write_position (self, is_relative);
      g_string_append_c (self->text, '\n');
    }
  write_position (self, is_relative);
  g_string_append_printf (self->text, kind == 3 ? "\n" : " %d\n", 1 + roll (self, 2));
}

static void
write_valgrind (Writer *self)
{
  for (int part = 1 + roll (self, 3); part > 0; part--)
    {
      self->has_addresses ^= roll (self, 3) == 0;
      g_string_append_printf (self->text, "thread: %d\npositions: %sline\nevents: %s\n",
                              roll (self, 2), self->has_addresses ? "instr " : "",
                              roll (self, 4) ? "Ir" : "Dr Ir");
      for (int listing = roll (self, 60); listing > 0; listing--)
        {
          if (roll (self, 6) == 0)
            write_name (self, "ob", 0);
          if (roll (self, 4) == 0)
            write_name (self, "fl", 1);
          write_name (self, "fn", 2);
          for (int record = 0, n = roll (self, 7); record < n; record++)
            write_record (self, record > 0 || roll (self, 10) == 0);
        }
      if (roll (self, 4) == 0)
        g_string_append (self->text, "totals: 7\n");
    }
}

/* Whether it is taken for cut depends on whether each callee was listed before its call. */
static void
write_xdebug (Writer *self)
{
  int n_listed = 0;

  g_string_append (self->text,
                   "version: 1\ncreator: xdebug 3.2.0\npositions: line\nevents: Time Memory\n");
  for (int listing = 20 + roll (self, 100); listing > 0; listing--)
    {
      int function = roll (self, MIN (n_listed + 1, N_IDS));

      if (function == n_listed)
        g_string_append_printf (self->text, "\nfl=(%d) %d.php\nfn=(%d) f%d\n", function,
                                function / 2, function, n_listed++);
      else
        g_string_append_printf (self->text, "\nfl=(%d)\nfn=(%d)\n", function, function);
      g_string_append_printf (self->text, "%d %d %d\n", function, roll (self, 999),
                              roll (self, 200) - 1);
      for (int call = roll (self, 3); call > 0; call--)
        {
          function = roll (self, n_listed);
          g_string_append_printf (self->text, "cfl=(%d)\ncfn=(%d)\ncalls=1 0 0\n%d 5 0\n", function,
                                  function, roll (self, 3));
        }
    }
}

static void
write_perf_script (Writer *self)
{
  for (int sample = 0; sample < 60; sample++)
    {
      g_string_append_printf (self->text, "prog %d 7.%06d: %d cycles:\n", roll (self, 3),
                              sample * 900, 1 + roll (self, 9));
      for (int depth = roll (self, 6); depth > 0; depth--)
        {
          int function = roll (self, 6), offset = roll (self, 2);

          g_string_append_printf (self->text, "\t%16x f%d+0x%d (/bin/prog)\n",
                                  function * 4096 + offset, function, offset);
          if (function > 3)
            g_string_append_printf (self->text, "  a.c:%d\n", function + offset);
        }
      g_string_append_c (self->text, '\n');
    }
}

static void
damage (Writer *self)
{
  static const char *const lines[]
      = { "nonsense\n", "cfn=(5)\n", "calls=x\n",     "# note\n",
          "desc: x\n",  "jfi=j.c\n", "1 2 3 4 5 6\n", "3 3 18446744073709551000\n",
          "  \r\n",     "fl=(77)\n" };
  gsize at = (gsize)roll (self, (int)self->text->len);
  const char *line_end = strchr (self->text->str + at, '\n');

  if (roll (self, 8) == 0)
    g_string_truncate (self->text, MAX (at, 1));
  else if (roll (self, 3) == 0)
    self->text->str[at] = self->text->str[roll (self, (int)self->text->len)];
  else if (line_end != NULL)
    g_string_insert (self->text, line_end + 1 - self->text->str,
                     lines[roll (self, G_N_ELEMENTS (lines))]);
}

static void
assert_splits_agree (const char *path, GRand *dice)
{
  g_autofree char *in_turn = describe_reading (HL_TEST_STRV (path), (HlSharing){ 1, 1 });

  for (int i = 0; i < 4; i++)
    {
      HlSharing sharing = { g_rand_int_range (dice, 2, 9), g_rand_int_range (dice, 8, 100 << i) };
      g_autofree char *split = describe_reading (HL_TEST_STRV (path), sharing);

      g_assert_cmpstr (split, ==, in_turn);
    }
}

static void
test_generated (gconstpointer data)
{
  void (*write) (Writer *) = data;
  g_autoptr (GRand) dice = g_rand_new_with_seed (SEED);

  for (int i = 0; i < (g_test_thorough () ? 40 * N_FILES : N_FILES); i++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      Writer writer = { dice, text, i % 2 };
      g_autofree char *path = NULL;

      write (&writer);
      for (int n = i % 3 == 0 ? roll (&writer, 20) : 0; n > 0; n--)
        damage (&writer);
      if (i % 7 == 0)
        g_string_replace (g_string_prepend (text, "\xef\xbb\xbf"), "\n", "\r\n", 0);
      path = hl_test_write_file ("profile", text->str, (gssize)text->len);
      assert_splits_agree (path, dice);
    }
}

static void
test_example (void)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (SEED);
  g_auto (GStrv) paths = hl_test_get_example_paths ();
  guint n_joined = 0;

  for (char **path = paths; *path != NULL; path++)
    assert_splits_agree (*path, dice);
  /* A range that nobody has taken is read in turn, so only some runs join one. */
  for (int i = 0; i < 1000 && n_joined == 0; i++)
    {
      g_autoptr (HlProfile) profile = hl_formats_read_shared (
          HL_TEST_STRV (paths[0]), NULL, (HlSharing){ 8, 1000 }, NULL, NULL, NULL, NULL);

      n_joined = profile->details->blocks->len - 1;
    }
  g_assert_cmpuint (n_joined, >, 0);
}

/* With so many functions, other threads finish the profile and shorten its names. */
static void
test_many_contexts (void)
{
  const guint n_contexts = 12000, n_bare_names = 100;
  g_autoptr (GString) text
      = g_string_new ("# callgrind format\ncreator: callgrind-3.19.0\nevents: Ir\nfl=a.c\n");
  g_autoptr (HlProfile) profile = NULL;
  g_autoptr (HlProjection) merged = NULL;
  g_autofree char *path = NULL;
  g_autofree char *in_turn = NULL;
  g_autofree char *split = NULL;
  HlViewOptions view_options = HL_VIEW_OPTIONS_INIT;

  /* Each calls the one before. Ids are scattered, as Valgrind's are. */
  for (guint i = 0; i < n_contexts; i++)
    {
      g_string_append_printf (text, "fn=(%u) f%u'c%u\n1 1\n", i * 7919 % 100003, i % n_bare_names,
                              i);
      if (i % n_bare_names > 0)
        g_string_append_printf (text, "cfn=(%u)\ncalls=2 1\n2 %u\n", (i - 1) * 7919 % 100003,
                                i % n_bare_names);
    }
  path = hl_test_write_file ("profile", text->str, (gssize)text->len);
  in_turn = describe_reading (HL_TEST_STRV (path), (HlSharing){ 1, 1 });
  split = describe_reading (HL_TEST_STRV (path), (HlSharing){ 2, 50000 });
  g_assert_true (g_str_equal (split, in_turn));

  profile = hl_test_read_text (text->str);
  hl_profile_precompute_short_names (profile);
  view_options.transforms.merge_contexts = TRUE;
  merged = hl_projection_new (profile, NULL, &view_options, NULL, NULL);
  g_assert_cmpuint (merged->n_arcs, ==, n_bare_names - 1);
  for (guint32 i = 0; i < merged->n_arcs; i++)
    {
      g_assert_cmpuint (merged->arcs[i].count, ==, 2 * n_contexts / n_bare_names);
      g_assert_cmpuint (merged->arcs[i].cost, ==, (i + 1) * n_contexts / n_bare_names);
    }
}

static void
cancel (double fraction, gpointer cancellable)
{
  if (fraction > 0.2)
    g_cancellable_cancel (cancellable);
}

static void
test_cancel (void)
{
  g_auto (GStrv) paths = hl_test_get_example_paths ();

  assert_reading_is_cancelled (HL_TEST_STRV (paths[0]), (HlSharing){ 4, 500 }, cancel);
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_data_func ("/ranges/valgrind", write_valgrind, test_generated);
  g_test_add_data_func ("/ranges/xdebug", write_xdebug, test_generated);
  g_test_add_data_func ("/ranges/perf-script", write_perf_script, test_generated);
  g_test_add_func ("/ranges/example", test_example);
  g_test_add_func ("/ranges/many-contexts", test_many_contexts);
  g_test_add_func ("/ranges/cancel", test_cancel);
  return g_test_run ();
}
