#include <glib-unix.h>
#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "cli/hl-cli.h"
#include "model/record/hl-recorder.h"

static HlRecordPlan plan;
static char *tool;
static char *output;

static const GOptionEntry options[] = {
  { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_ ("The file to write"), N_ ("OUT") },
  { "with", 0, 0, G_OPTION_ARG_STRING, &tool,
    N_ ("callgrind counts exactly, and is the default; perf samples at full speed"), N_ ("TOOL") },
  { "cache", 0, 0, G_OPTION_ARG_NONE, &plan.simulates_cache,
    N_ ("With Callgrind, simulate the caches"), NULL },
  { "branches", 0, 0, G_OPTION_ARG_NONE, &plan.simulates_branches,
    N_ ("With Callgrind, simulate branch prediction"), NULL },
  { "waits", 0, 0, G_OPTION_ARG_NONE, &plan.has_waits, N_ ("With perf, record when threads wait"),
    NULL },
  { NULL },
};

typedef struct
{
  HlRecorder *recorder;
  gboolean has_finished;
  GError *error;
} Run;

static gboolean
read_options (HlCli *cli, GError **error)
{
  const char *problem = NULL;

  plan.command = cli->program;
  plan.is_sampled = g_strcmp0 (tool, "perf") == 0;
  if (plan.command == NULL || output == NULL)
    problem = _ ("name the output and the program: record -o OUT -- PROGRAM [ARG…]");
  else if (tool != NULL && !plan.is_sampled && !g_str_equal (tool, "callgrind"))
    problem = _ ("--with takes callgrind or perf");
  else if (plan.is_sampled ? plan.simulates_cache || plan.simulates_branches : plan.has_waits)
    problem = _ ("--cache and --branches need Callgrind, and --waits needs --with perf");
  if (problem != NULL)
    g_set_error_literal (error, HL_ERROR, HL_ERROR_USAGE, problem);
  return problem == NULL;
}

static gboolean
on_terminated (gpointer run)
{
  hl_recorder_stop (((Run *)run)->recorder);
  return G_SOURCE_CONTINUE;
}

/* Ctrl+C has reached the program too, which may have its own use for it. */
static gboolean
on_interrupted (gpointer run)
{
  return tcgetpgrp (STDIN_FILENO) == getpgrp () ? G_SOURCE_CONTINUE : on_terminated (run);
}

static void
on_finished (Run *run, const GError *error)
{
  run->has_finished = TRUE;
  run->error = error != NULL ? g_error_copy (error) : NULL;
}

static void
announce (void)
{
  g_autofree char *command = hl_record_plan_format (&plan);
  g_autofree char *warning = hl_record_plan_get_warning (&plan);

  hl_cli_print_error (command);
  if (warning != NULL)
    hl_cli_warn ("%s", warning);
}

static gboolean
run (HlCli *cli, GError **error)
{
  g_autofree char *remarks = NULL;
  Run state = { 0 };

  if (!read_options (cli, error))
    return FALSE;
  announce ();
  g_unix_signal_add (SIGINT, on_interrupted, &state);
  g_unix_signal_add (SIGTERM, on_terminated, &state);
  g_unix_signal_add (SIGHUP, on_terminated, &state);
  if ((state.recorder = hl_recorder_start (&plan, output, error)) == NULL)
    return FALSE;

  g_signal_connect_swapped (state.recorder, "finished", G_CALLBACK (on_finished), &state);
  while (!state.has_finished)
    g_main_context_iteration (NULL, TRUE);
  cli->exit_status = hl_recorder_get_exit_status (state.recorder);
  remarks = hl_recorder_get_remarks (state.recorder);
  g_object_unref (state.recorder);

  if (state.error != NULL)
    g_propagate_error (error, state.error);
  else if (*remarks != '\0')
    hl_cli_warn ("%s", remarks);
  return state.error == NULL;
}

const HlCliCommand hl_cli_record_command = {
  .name = "record",
  .summary = N_ ("Run a program under Callgrind or perf, and write its profile"),
  .flags = HL_CLI_RUNS_PROGRAM,
  .options = options,
  .run = run,
};
