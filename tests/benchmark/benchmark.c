/* Times heatline-cli on large made-up inputs, beside a peer where one is installed. */

#include <fcntl.h>
#include <glib/gstdio.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hl-make.h"

#define SEED 1
#define PROFILE "profile"
#define SYMBOLS "symbols"
#define OUTPUT "output"
#define COMMAND(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define LIST_FUNCTIONS COMMAND ("functions", "--json", "--limit=20", PROFILE)

typedef struct
{
  const char *name;
  guint64 (*make) (HlMaker *maker);
  guint megabytes;
  const char *const *arguments; /* of heatline-cli, whose output must hold the total */
  const char *const *peer;      /* may be NULL */
} Input;

typedef struct
{
  double seconds;
  double cpu_seconds;
  double mebibytes;
} Usage;

static const Input inputs[] = {
  { "valgrind", hl_make_valgrind, 150, LIST_FUNCTIONS,
    COMMAND ("callgrind_annotate", "--auto=no", PROFILE) },
  { "xdebug", hl_make_xdebug, 200, LIST_FUNCTIONS,
    COMMAND ("callgrind_annotate", "--auto=no", PROFILE) },
  { "kuroko", hl_make_kuroko, 100, LIST_FUNCTIONS, COMMAND ("awk", "{s[$2 $5]+=$7}", PROFILE) },
  { "symbian", hl_make_symbian, 75,
    COMMAND ("heat", "--json", "--limit=20", "--symbols", SYMBOLS, PROFILE), NULL },
  { "perf", hl_make_perf, 500, LIST_FUNCTIONS, COMMAND ("awk", "/^\t/{s[$2]++}", PROFILE) },
};

static double scale = 1;
static int n_runs = 5;
static gboolean skip_peers;
static char *keep_folder;

static const GOptionEntry options[] = {
  { "scale", 0, 0, G_OPTION_ARG_DOUBLE, &scale, "Multiply the size of each input", "FACTOR" },
  { "runs", 0, 0, G_OPTION_ARG_INT, &n_runs,
    "Take the median of so many runs (5); a peer gets as many as fit in 10 s", "N" },
  { "no-peers", 0, 0, G_OPTION_ARG_NONE, &skip_peers, "Time only Heatline", NULL },
  { "keep", 0, 0, G_OPTION_ARG_FILENAME, &keep_folder, "Leave the inputs in FOLDER/INPUT",
    "FOLDER" },
  { NULL },
};

static double
to_seconds (struct timeval time)
{
  return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

/* GSubprocess cannot tell a child's peak memory. */
static gboolean
run (const char *const *argv, gboolean is_quiet, Usage *usage)
{
  gint64 start = g_get_monotonic_time ();
  posix_spawn_file_actions_t actions;
  struct rusage used = { { 0 } };
  int status = -1;
  pid_t pid;

  posix_spawn_file_actions_init (&actions);
  posix_spawn_file_actions_addopen (&actions, STDOUT_FILENO, OUTPUT, O_WRONLY | O_CREAT | O_TRUNC,
                                    0600);
  if (is_quiet)
    posix_spawn_file_actions_adddup2 (&actions, STDOUT_FILENO, STDERR_FILENO);
  if (posix_spawnp (&pid, argv[0], &actions, NULL, (char **)argv, environ) == 0)
    wait4 (pid, &status, 0, &used);
  posix_spawn_file_actions_destroy (&actions);

  *usage = (Usage){ (double)(g_get_monotonic_time () - start) / G_USEC_PER_SEC,
                    to_seconds (used.ru_utime) + to_seconds (used.ru_stime),
                    (double)used.ru_maxrss / 1024 };
  return status == 0;
}

static int
compare_seconds (gconstpointer a, gconstpointer b)
{
  double difference = ((const Usage *)a)->seconds - ((const Usage *)b)->seconds;

  return (difference > 0) - (difference < 0);
}

/* Prints a row for the median run. */
static gboolean
measure (const Input *input, double megabytes, const char *const *argv, gboolean is_peer)
{
  g_autoptr (GArray) runs = g_array_new (FALSE, FALSE, sizeof (Usage));
  g_autofree char *program = g_path_get_basename (argv[0]);
  double spent = 0;
  Usage usage;

  while ((int)runs->len < MAX (n_runs, 1) && !(is_peer && spent > 10))
    {
      if (!run (argv, is_peer, &usage))
        {
          g_print ("%-9s %6.0f  %-19s failed\n", input->name, megabytes, program);
          return FALSE;
        }
      g_array_append_val (runs, usage);
      spent += usage.seconds;
    }

  g_array_sort (runs, compare_seconds);
  usage = g_array_index (runs, Usage, runs->len / 2);
  g_print ("%-9s %6.0f  %-19s %8.2f %8.2f %8.0f %9.0f\n", input->name, megabytes, program,
           usage.seconds, usage.cpu_seconds, megabytes / usage.seconds, usage.mebibytes);
  return TRUE;
}

static guint64
make_input (const Input *input, double *megabytes)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);
  HlMaker maker = { fopen (PROFILE, "we"), fopen (SYMBOLS, "we"), random,
                    (gint64)(input->megabytes * scale * 1e6) };
  guint64 total;

  if (maker.out == NULL || maker.symbols == NULL)
    g_error ("The input cannot be created");
  total = input->make (&maker);
  *megabytes = (double)ftello (maker.out) / 1e6;
  if (fclose (maker.out) != 0 || fclose (maker.symbols) != 0)
    g_error ("The input cannot be written");
  return total;
}

static gboolean
output_has_total (guint64 total)
{
  g_autofree char *pattern
      = g_strdup_printf ("\"(total|samples)\": ?%" G_GUINT64_FORMAT "\\b", total);
  g_autofree char *output = NULL;

  if (g_file_get_contents (OUTPUT, &output, NULL, NULL)
      && g_regex_match_simple (pattern, output, 0, 0))
    return TRUE;
  g_print ("The total is wrong: it should be %" G_GUINT64_FORMAT "\n", total);
  return FALSE;
}

static gboolean
run_input (const Input *input, const char *cli)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_autofree char *peer = input->peer != NULL ? g_find_program_in_path (input->peer[0]) : NULL;
  g_auto (GStrv) argv = NULL;
  double megabytes;
  guint64 total = make_input (input, &megabytes);

  g_strv_builder_add (words, cli);
  g_strv_builder_addv (words, (const char **)input->arguments);
  argv = g_strv_builder_end (words);
  if (!measure (input, megabytes, (const char *const *)argv, FALSE) || !output_has_total (total))
    return FALSE;
  if (peer != NULL && !skip_peers)
    measure (input, megabytes, input->peer, TRUE);
  return TRUE;
}

static gboolean
run_in_folder (const Input *input, const char *cli)
{
  g_autofree char *home = g_get_current_dir ();
  g_autofree char *folder = keep_folder != NULL
                                ? g_build_filename (keep_folder, input->name, NULL)
                                : g_dir_make_tmp ("heatline-benchmark-XXXXXX", NULL);
  gboolean passed;

  if (folder == NULL || g_mkdir_with_parents (folder, 0700) != 0 || g_chdir (folder) != 0)
    g_error ("There is no folder for the input");
  passed = run_input (input, cli);

  g_unlink (OUTPUT);
  if (keep_folder == NULL)
    {
      g_unlink (PROFILE);
      g_unlink (SYMBOLS);
      g_rmdir (folder);
    }
  return g_chdir (home) == 0 && passed;
}

int
main (int argc, char **argv)
{
  g_autoptr (GOptionContext) context
      = g_option_context_new ("HEATLINE-CLI [valgrind|xdebug|kuroko|symbian|perf]...");
  g_autoptr (GError) error = NULL;
  g_autofree char *cli = NULL;
  gboolean passed = TRUE;
  int n_done = 0;

  g_option_context_add_main_entries (context, options, NULL);
  if (!g_option_context_parse (context, &argc, &argv, &error) || argc < 2)
    {
      g_printerr ("%s\n", error != NULL ? error->message : "Give the path of heatline-cli");
      return 2;
    }

  cli = g_canonicalize_filename (argv[1], NULL);
  g_print ("%-9s %6s  %-19s %8s %8s %8s %9s\n", "input", "MB", "program", "seconds", "CPU s",
           "MB/s", "peak MiB");
  for (const Input *input = inputs; input < inputs + G_N_ELEMENTS (inputs); input++)
    if (argc == 2 || g_strv_contains ((const char *const *)argv + 2, input->name))
      {
        passed &= run_in_folder (input, cli);
        n_done++;
      }
  return passed && n_done >= argc - 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
