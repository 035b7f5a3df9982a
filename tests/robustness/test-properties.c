#include "robustness/hl-fuzz-targets.h"
#include "support/hl-test.h"

#define SEED 1
#define MAX_PREFIXES 150 /* of one file */
#define N_MUTANTS 50
#define N_GENERATED 100

typedef void (*InputFunc) (const HlFuzzTarget *target, guint8 *bytes, gsize length);

static gboolean
run_target (const HlFuzzTarget *target, const guint8 *bytes, gsize length)
{
  g_autofree char *seeds = hl_test_get_source_path ("tests/robustness/seeds");
  g_autofree char *marker = hl_test_write_file ("scratch/marker", "", 0);
  g_autofree char *scratch = g_path_get_dirname (marker);

  return hl_fuzz_target_run (target, bytes, length, seeds, scratch, TRUE);
}

static guint
foreach_input (const char *folder, const HlFuzzTarget *target, InputFunc func)
{
  g_autofree char *relative = g_build_filename ("tests/robustness", folder, target->name, NULL);
  g_autofree char *path = hl_test_get_source_path (relative);
  g_autoptr (GDir) directory = g_dir_open (path, 0, NULL);
  const char *name;
  guint n_inputs = 0;

  for (; directory != NULL && (name = g_dir_read_name (directory)) != NULL; n_inputs++)
    {
      g_autofree char *file = g_build_filename (path, name, NULL);
      g_autofree char *contents = NULL;
      gsize length;

      g_test_message ("%s", file);
      g_assert_true (g_file_get_contents (file, &contents, &length, NULL));
      func (target, (guint8 *)contents, length);
    }
  return n_inputs;
}

static void
run_prefixes (const HlFuzzTarget *target, guint8 *bytes, gsize length)
{
  gsize step = g_test_thorough () ? 1 : length / MAX_PREFIXES + 1;

  g_assert_true (run_target (target, bytes, length));
  for (gsize cut = 0; cut < length; cut += step)
    run_target (target, bytes, cut);
}

static void
run_mutants (const HlFuzzTarget *target, guint8 *bytes, gsize length)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (SEED);

  for (int i = 0; i < N_MUTANTS; i++)
    {
      g_autofree guint8 *mutant = g_memdup2 (bytes, length);

      for (int n = 0; n <= i % 4; n++)
        mutant[g_rand_int (dice) % length]
            = i % 2 ? (guint8)g_rand_int (dice) : bytes[g_rand_int (dice) % length];
      run_target (target, mutant, length);
    }
}

static void
run_once (const HlFuzzTarget *target, guint8 *bytes, gsize length)
{
  run_target (target, bytes, length);
}

static void
test_prefixes (gconstpointer target)
{
  g_assert_cmpuint (foreach_input ("seeds", target, run_prefixes), >, 0);
}

static void
test_mutants (gconstpointer target)
{
  g_assert_cmpuint (foreach_input ("seeds", target, run_mutants), >, 0);
  foreach_input ("findings", target, run_once);
}

static int
roll (GRand *dice, int sides)
{
  return g_rand_int_range (dice, 0, sides);
}

static void
append_record (GString *text, GRand *dice)
{
  int kind = roll (dice, 8), function = roll (dice, 8), taken = roll (dice, 50);

  if (kind == 0)
    g_string_append_printf (text, "fi=file%d.h\n", roll (dice, 2));
  else if (kind <= 2)
    g_string_append_printf (text, "cob=lib%d\ncfi=file%d.c\ncfn=f%d%s\ncalls=%d 0 0\n",
                            function % 2, function % 3, function / 2, function == 7 ? "'2" : "",
                            roll (dice, 4));
  else if (kind == 3)
    g_string_append_printf (text, "jcnd=%d/%d %d 7\n", taken, taken + roll (dice, 50),
                            roll (dice, 20));
  else if (kind == 4)
    g_string_append_printf (text, "jump=%d %d 9\n", taken, roll (dice, 20));

  g_string_append_printf (text, "0x%x %d", roll (dice, 20) << roll (dice, 2) * 20, roll (dice, 9));
  for (int n = kind == 3 || kind == 4 ? 0 : roll (dice, 3); n > 0; n--)
    g_string_append_printf (text, " %" G_GUINT64_FORMAT,
                            (guint64)g_rand_int (dice) << roll (dice, 16));
  g_string_append_c (text, '\n');
}

/* Few names and places, so that there are cycles, namesakes and repeats. Calls claim any cost. */
static GString *
generate_callgrind (GRand *dice)
{
  GString *text = g_string_new (NULL);

  for (int part = 1 + roll (dice, 4) * roll (dice, 15); part > 0; part--)
    {
      g_string_append_printf (text, "thread: %d\npositions: instr line\nevents: %s\n",
                              1 + roll (dice, 3), roll (dice, 2) ? "Ir Dr" : "Dw Ir");
      for (int block = roll (dice, 8); block > 0; block--)
        {
          int function = roll (dice, 8);

          g_string_append_printf (text, "ob=lib%d\nfl=file%d.c\nfn=f%d\n", function % 2,
                                  function % 3, function / 2);
          for (int record = roll (dice, 8); record > 0; record--)
            append_record (text, dice);
        }
      g_string_append (text, "fn=last\n1 1 1\n");
    }
  return text;
}

static GString *
generate_stacks (GRand *dice)
{
  GString *text = g_string_new (NULL);

  for (int stack = 1 + roll (dice, 30); stack > 0; stack--)
    {
      for (int depth = 1 + roll (dice, 8); depth > 0; depth--)
        g_string_append_printf (text, "f%d;", roll (dice, 6));
      g_string_append_printf (text, "f%d %d\n", roll (dice, 6), 1 + roll (dice, 1000));
    }
  return text;
}

static void
test_generated (void)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (SEED);

  for (int i = 0; i < N_GENERATED; i++)
    {
      g_autoptr (GString) text = i % 4 ? generate_callgrind (dice) : generate_stacks (dice);

      g_assert_true (run_target (&hl_fuzz_targets[0], (const guint8 *)text->str, text->len));
    }
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/properties/generated", test_generated);
  for (const HlFuzzTarget *target = hl_fuzz_targets; target->name != NULL; target++)
    {
      g_autofree char *prefixes = g_strdup_printf ("/properties/%s/prefixes", target->name);
      g_autofree char *mutants = g_strdup_printf ("/properties/%s/mutants", target->name);

      g_test_add_data_func (prefixes, target, test_prefixes);
      g_test_add_data_func (mutants, target, test_mutants);
    }
  return g_test_run ();
}
