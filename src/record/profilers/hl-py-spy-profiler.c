/* py-spy, which samples Python's lines and threads from outside. */

#include <glib/gi18n.h>
#include <math.h>
#include <signal.h>

#include "base/hl-strv.h"
#include "record/profilers/hl-python-runtime.h"

#define FILE_NAME "py-spy.json"
/* hooks/python.py holds the program back until py-spy writes here that it has begun. */
#define LOG_NAME "py-spy.log"
#define USUAL_FREQUENCY 250

/* py-spy prints among the program's output, and tells nobody how the program ended. These two
 * scripts around it mend that. Neither reads its arguments as code. py-spy kills its child as
 * Python ends, so a subshell notes the status. */
#define BEFORE_PY_SPY "exec \"$@\" 9>&1 >\"$0\""
#define BEFORE_PROGRAM "trap : INT TERM; (trap : INT TERM; \"$@\" >&9 9>&-; echo $? > \"$0\"); :"

static HlFit
fit (const HlProfiler *self, const HlProgram *program)
{
  g_autofree char *path = g_find_program_in_path ("py-spy");
  HlFit usual = hl_profiler_fit_runtime (self, program);

  /* Where it is missing, it is offered for Python, and says how to install it. */
  if (path == NULL)
    return usual == HL_FIT_BEST ? HL_FIT_POSSIBLE : HL_FIT_NONE;
  return usual;
}

static char *
find_missing (const HlRecordPlan *plan, const HlProgram *program)
{
  return hl_profiler_require ("py-spy",
                              _ ("py-spy is not installed. Install it with “pipx install py-spy”."))
             ?: hl_python_find_missing (plan, program);
}

static void
make_command (HlCommand *command)
{
  const HlRecordPlan *plan = command->plan;

  if (command->folder != NULL)
    {
      hl_command_add (command, HL_STRV ("/bin/sh", "-c", BEFORE_PY_SPY));
      hl_command_add_printf (command, "%s/" LOG_NAME, command->folder);
    }
  hl_command_add (command, HL_STRV ("py-spy", "record", "--format=speedscope", "--subprocesses"));
  hl_command_add_printf (command, "--rate=%u", plan->frequency ?: USUAL_FREQUENCY);
  hl_command_add_printf (command, "--output=%s/" FILE_NAME, command->folder ?: ".");
  if (plan->pid != 0)
    {
      /* Otherwise it halts the process for each sample. */
      hl_command_add (command, HL_STRV ("--nonblocking"));
      hl_command_add_printf (command, "--pid=%d", plan->pid);
      if (plan->duration > 0)
        hl_command_add_printf (command, "--duration=%.0f", ceil (plan->duration));
      return;
    }
  hl_command_add (command, HL_STRV ("--"));
  if (command->folder != NULL)
    {
      hl_python_add_hooks (command);
      hl_command_add (command, HL_STRV ("/bin/sh", "-c", BEFORE_PROGRAM));
      hl_command_add_printf (command, "%s/status", command->folder);
    }
}

static gboolean
end (HlRun *run, GError **error)
{
  g_autofree char *path = g_build_filename (run->folder, "status", NULL);
  g_autofree char *text = NULL;
  HlRunNotes *notes = &run->notes;

  if (g_file_get_contents (path, &text, NULL, NULL))
    {
      notes->exit_status = (int)g_ascii_strtoll (text, NULL, 10);
      notes->signal = notes->exit_status > 128 && notes->exit_status < 128 + SIGRTMIN
                          ? notes->exit_status - 128
                          : 0;
    }
  else if (notes->was_stopped)
    notes->exit_status = 128 + SIGINT;
  return TRUE;
}

static char *
explain (const HlRun *run)
{
  if (run->plan->pid == 0 && run->notes.exit_status != 0 && !run->notes.was_stopped)
    return g_strdup_printf (
        _ ("The program ended with status %d before py-spy took a sample. Check its output."),
        run->notes.exit_status);
  return g_strdup (
      run->plan->pid != 0
          ? _ ("py-spy took no sample. The process may have been idle, or "
               "kernel.yama.ptrace_scope forbids attaching.")
          : _ ("The program ended before py-spy took a sample. Give it more work, or record "
               "with cProfile (“--with python”), which counts every call."));
}

const HlProfiler hl_py_spy_profiler = {
  .name = "py-spy",
  .title = N_ ("Python’s _lines, with py-spy"),
  .summary = N_ ("Samples lines, stacks and threads, at nearly full speed."),
  .options = HL_RECORD_FREQUENCY | HL_RECORD_ATTACH,
  .runtime = &hl_python_runtime,
  .fit = fit,
  .find_missing = find_missing,
  .make_command = make_command,
  .hooks = HL_PYTHON_HOOKS,
  .is_parent = TRUE,
  .files = FILE_NAME,
  .end = end,
  .explain = explain,
};
