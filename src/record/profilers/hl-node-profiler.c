/* V8's sampling profiler, started in each thread of Node by hooks/node.cjs. */

#include <glib/gi18n.h>
#include <signal.h>

#include "base/hl-strv.h"
#include "record/hl-profiler.h"

#define HOOKS "node_modules"

static char **
list_interpreter (const char *script)
{
  return g_strdupv ((char **)HL_STRV ("node"));
}

static const HlRuntime runtime = {
  .interpreters = "node(js)?",
  .tools = "npm|npx|yarn|pnpm",
  .sources = ".*\\.[cm]?[jt]s",
  .list_interpreter = list_interpreter,
};

static char *
find_missing (const HlRecordPlan *plan, const HlProgram *program)
{
  return hl_profiler_require_interpreter (program,
                                          _ ("Node is not installed. Install the package nodejs."));
}

static void
make_command (HlCommand *command)
{
  g_autofree char *option
      = g_strconcat ("--require=", command->folder, "/" HOOKS "/heatline.cjs", NULL);

  if (command->folder != NULL)
    hl_command_set (command, "NODE_OPTIONS", option, " ");
  else
    hl_command_add_to_interpreter (command, "node", HL_STRV ("--cpu-prof"));
}

/* For a thread of the hook's, since a busy program never gets to its signals. */
static void
announce_signal (HlRun *run, int signal)
{
  g_autofree char *path = g_build_filename (run->folder, "signal", NULL);
  g_autofree char *line = g_strdup_printf (
      "%s %" G_GINT64_FORMAT, signal == SIGINT ? "SIGINT" : "SIGTERM", g_get_monotonic_time ());

  g_file_set_contents_full (path, line, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
}

static gboolean
end (HlRun *run, GError **error)
{
  hl_run_note_unsaved (run, "*.running", "node");
  return TRUE;
}

static char *
explain (const HlRun *run)
{
  return g_strdup (run->notes.lost != NULL || run->notes.unfinished != NULL
                       ? _ ("Node did not exit in order, so it wrote no profile.")
                       : _ ("No Node ran that reads NODE_OPTIONS, so nothing was recorded."));
}

const HlProfiler hl_node_profiler = {
  .name = "node",
  .title = N_ ("_JavaScript, with Node’s profiler"),
  .summary = N_ ("Samples every worker and child process, at nearly full speed."),
  .runtime = &runtime,
  .fit = hl_profiler_fit_runtime,
  .find_missing = find_missing,
  .make_command = make_command,
  .hooks = HOOKS,
  .needs_exit = TRUE,
  .announce_signal = announce_signal,
  .files = "*.cpuprofile",
  .end = end,
  .explain = explain,
};
