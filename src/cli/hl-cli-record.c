#include <glib-unix.h>
#include <glib/gi18n.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include "base/hl-error.h"
#include "cli/hl-cli.h"
#include "record/hl-profiler.h"
#include "record/hl-recorder.h"

#define NOT_GIVEN G_MININT

static struct
{
  char *output, *profiler, *input, *printed, *build;
  gboolean cache, branches, waits;
  int pid, repeats, frequency, stack_size, buffer_size;
  double duration;
} given = { .pid = NOT_GIVEN,
            .repeats = NOT_GIVEN,
            .frequency = NOT_GIVEN,
            .stack_size = NOT_GIVEN,
            .buffer_size = NOT_GIVEN };

static const GOptionEntry options[] = {
  { "output", 'o', 0, G_OPTION_ARG_FILENAME, &given.output, N_ ("The file to write"), N_ ("OUT") },
  { "with", 0, 0, G_OPTION_ARG_STRING, &given.profiler,
    N_ ("The profiler, such as callgrind, perf or python, instead of the one that suits the "
        "program"),
    N_ ("TOOL") },
  { "pid", 0, 0, G_OPTION_ARG_INT, &given.pid,
    N_ ("Sample a running process, and leave it running"), N_ ("PID") },
  { "duration", 0, 0, G_OPTION_ARG_DOUBLE, &given.duration, N_ ("Stop after this time"),
    N_ ("SECONDS") },
  { "repeat", 0, 0, G_OPTION_ARG_INT, &given.repeats, N_ ("Record this many runs"), N_ ("N") },
  { "build", 0, 0, G_OPTION_ARG_FILENAME, &given.build,
    N_ ("A shell command that runs first, and is not profiled"), N_ ("COMMAND") },
  { "stdin", 0, 0, G_OPTION_ARG_FILENAME, &given.input, N_ ("The program’s standard input"),
    N_ ("FILE") },
  { "stdout", 0, 0, G_OPTION_ARG_FILENAME, &given.printed, N_ ("Where its standard output goes"),
    N_ ("FILE") },
  { "cache", 0, 0, G_OPTION_ARG_NONE, &given.cache, N_ ("With Callgrind, simulate the caches"),
    NULL },
  { "branches", 0, 0, G_OPTION_ARG_NONE, &given.branches,
    N_ ("With Callgrind, simulate branch prediction"), NULL },
  { "waits", 0, 0, G_OPTION_ARG_NONE, &given.waits, N_ ("With perf, record where threads wait"),
    NULL },
  { "frequency", 0, 0, G_OPTION_ARG_INT, &given.frequency,
    N_ ("With perf or py-spy, the samples a second"), N_ ("N") },
  { "stack-size", 0, 0, G_OPTION_ARG_INT, &given.stack_size,
    N_ ("With perf, how much of the stack a sample copies"), N_ ("BYTES") },
  { "buffer-size", 0, 0, G_OPTION_ARG_INT, &given.buffer_size,
    N_ ("With perf, the buffer for each processor"), N_ ("MIB") },
  { NULL },
};

static const struct
{
  HlRecordOptions option;
  const char *name;
} option_names[] = {
  { HL_RECORD_CACHE, "--cache" },
  { HL_RECORD_BRANCHES, "--branches" },
  { HL_RECORD_WAITS, "--waits" },
  { HL_RECORD_FREQUENCY, "--frequency" },
  { HL_RECORD_STACK_SIZE, "--stack-size" },
  { HL_RECORD_BUFFER_SIZE, "--buffer-size" },
  { HL_RECORD_ATTACH, "--pid" },
};

typedef struct
{
  HlRecorder *recorder;
  gint64 stopped; /* when; else 0 */
  gboolean has_finished;
  GError *error;
} Recording;

static gboolean
refuse (GError **error, const char *problem)
{
  g_set_error_literal (error, HL_ERROR, HL_ERROR_USAGE, problem);
  return FALSE;
}

static gboolean
read_number (const char *name, int value, int most, guint *number, GError **error)
{
  *number = value != NOT_GIVEN ? (guint)value : 0;
  if (value == NOT_GIVEN || (value >= 1 && value <= most))
    return TRUE;
  g_set_error (error, HL_ERROR, HL_ERROR_USAGE, _ ("%s takes a number from 1 to %d"), name, most);
  return FALSE;
}

/* The names of those that have OPTIONS. */
static char *
list_profilers (HlRecordOptions wanted)
{
  GString *names = g_string_new (NULL);

  for (const HlProfiler *const *each = hl_profilers; *each != NULL; each++)
    if (((*each)->options & wanted) == wanted)
      g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", (*each)->name);
  return g_string_free (names, FALSE);
}

/* What a build command has yet to make is looked at afterwards, unless an option decides. */
static gboolean
choose_profiler (HlRecordPlan *plan, GError **error)
{
  g_autoptr (HlProgram) program = hl_program_new (plan);
  HlRecordOptions wanted = plan->switches | (plan->frequency > 0 ? HL_RECORD_FREQUENCY : 0)
                           | (plan->stack_size > 0 ? HL_RECORD_STACK_SIZE : 0)
                           | (plan->buffer_size > 0 ? HL_RECORD_BUFFER_SIZE : 0)
                           | (plan->pid != 0 ? HL_RECORD_ATTACH : 0);
  g_autofree char *names = list_profilers (0);

  if (given.profiler == NULL && wanted == 0)
    return TRUE;
  plan->profiler = given.profiler != NULL ? hl_profiler_find (given.profiler)
                                          : hl_profiler_pick (plan, program, wanted);
  if (plan->profiler == NULL)
    {
      g_set_error (error, HL_ERROR, HL_ERROR_USAGE, _ ("--with takes one of: %s"), names);
      return FALSE;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (option_names); i++)
    if ((wanted & ~plan->profiler->options & option_names[i].option) != 0)
      {
        g_autofree char *able = list_profilers (option_names[i].option);

        /* Translators: an option, a profiler, and a list of profilers. */
        g_set_error (error, HL_ERROR, HL_ERROR_USAGE, _ ("%s does not work with %s, only with: %s"),
                     option_names[i].name, plan->profiler->name, able);
        return FALSE;
      }
  return TRUE;
}

static gboolean
has_piped_input (void)
{
  struct stat status;
  int n_waiting = 0;

  return fstat (STDIN_FILENO, &status) == 0 && S_ISFIFO (status.st_mode)
         && ioctl (STDIN_FILENO, FIONREAD, &n_waiting) == 0 && n_waiting > 0;
}

static gboolean
read_plan (HlCli *cli, HlRecordPlan *plan, GError **error)
{
  guint pid;

  plan->command = g_strdupv (cli->program);
  plan->input = g_strdup (given.input);
  plan->printed = g_strdup (given.printed);
  plan->build = g_strdup (given.build);
  plan->duration = given.duration;
  plan->switches = (given.cache ? HL_RECORD_CACHE : 0) | (given.branches ? HL_RECORD_BRANCHES : 0)
                   | (given.waits ? HL_RECORD_WAITS : 0);
  if (!read_number ("--pid", given.pid, G_MAXINT, &pid, error)
      || !read_number ("--repeat", given.repeats, HL_MAX_REPEATS, &plan->repeats, error)
      || !read_number ("--frequency", given.frequency, HL_MAX_FREQUENCY, &plan->frequency, error)
      || !read_number ("--stack-size", given.stack_size, HL_MAX_STACK_SIZE, &plan->stack_size,
                       error)
      || !read_number ("--buffer-size", given.buffer_size, HL_MAX_BUFFER_SIZE, &plan->buffer_size,
                       error))
    return FALSE;

  if (given.output == NULL || (plan->command == NULL && pid == 0))
    return refuse (error, _ ("name the output and the program: record -o OUT -- PROGRAM [ARG…]"));
  if (!(given.duration >= 0 && given.duration < G_MAXINT))
    return refuse (error, _ ("--duration takes a number of seconds"));
  if (pid != 0
      && (plan->command != NULL || plan->input != NULL || plan->printed != NULL
          || plan->build != NULL || plan->repeats > 1))
    return refuse (error,
                   _ ("--pid takes no program, and no --build, --stdin, --stdout or --repeat"));
  if (plan->repeats > 1 && plan->input == NULL && has_piped_input ())
    return refuse (
        error, _ ("only the first run could read from a pipe: give --repeat a file with --stdin"));
  if (plan->command != NULL && g_strv_contains ((const char *const *)plan->command, "<"))
    hl_cli_warn ("%s", _ ("“<” is passed to the program as text. For its input, use --stdin."));
  return (pid == 0 || hl_record_plan_set_process (plan, (GPid)pid, error))
         && choose_profiler (plan, error);
}

/* A second signal forces the end, but `timeout` and closing terminals send two at once. */
static gboolean
on_terminated (gpointer data)
{
  Recording *self = data;

  if (self->stopped == 0 || g_get_monotonic_time () > self->stopped + G_TIME_SPAN_SECOND)
    hl_recorder_stop (self->recorder);
  self->stopped = g_get_monotonic_time ();
  return G_SOURCE_CONTINUE;
}

/* Ctrl+C has reached the program too, which may have its own use for it. */
static gboolean
on_interrupted (gpointer data)
{
  Recording *self = data;

  if (tcgetpgrp (STDIN_FILENO) != getpgrp ())
    return on_terminated (self);
  hl_recorder_note_interrupt (self->recorder);
  return G_SOURCE_CONTINUE;
}

static void
warn_of_all (const char *const *sentences)
{
  for (; sentences != NULL && *sentences != NULL; sentences++)
    hl_cli_warn ("%s", *sentences);
}

static void
on_announced (Recording *self, const char *command, const char *const *warnings)
{
  hl_cli_print_error (command);
  warn_of_all (warnings);
}

static void
on_stalled (Recording *self, const char *text)
{
  hl_cli_warn ("%s", text);
}

static void
on_finished (Recording *self, const GError *error)
{
  self->has_finished = TRUE;
  self->error = error != NULL ? g_error_copy (error) : NULL;
}

static gboolean
run (HlCli *cli, GError **error)
{
  g_autoptr (HlRecordPlan) plan = g_new0 (HlRecordPlan, 1);
  Recording self = { 0 };

  if (!read_plan (cli, plan, error))
    return FALSE;
  g_unix_signal_add (SIGINT, on_interrupted, &self);
  g_unix_signal_add (SIGTERM, on_terminated, &self);
  g_unix_signal_add (SIGHUP, on_terminated, &self);
  self.recorder = hl_recorder_start (plan, given.output);
  g_signal_connect_swapped (self.recorder, "announced", G_CALLBACK (on_announced), &self);
  g_signal_connect_swapped (self.recorder, "stalled", G_CALLBACK (on_stalled), &self);
  g_signal_connect_swapped (self.recorder, "finished", G_CALLBACK (on_finished), &self);
  while (!self.has_finished)
    g_main_context_iteration (NULL, TRUE);

  cli->exit_status = hl_recorder_get_exit_status (self.recorder);
  if (self.error != NULL)
    g_propagate_error (error, self.error);
  else
    warn_of_all (hl_recorder_get_remarks (self.recorder));
  g_object_unref (self.recorder);
  return self.error == NULL;
}

const HlCliCommand hl_cli_record_command = {
  .name = "record",
  .summary = N_ ("Run a program under a profiler that suits it, and write its profile"),
  .flags = HL_CLI_RUNS_PROGRAM,
  .options = options,
  .run = run,
};
