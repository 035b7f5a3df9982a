/* Python's own cProfile, started in each process by hooks/python.py. */

#include <glib/gi18n.h>

#include "base/hl-strv.h"
#include "record/profilers/hl-python-runtime.h"

/* A project's own environment has its packages. */
static char **
list_interpreter (const char *script)
{
  g_autofree char *folder = g_path_get_dirname (script);

  for (const char *const *name = HL_STRV (".venv", "venv"); *name != NULL; name++)
    {
      g_autofree char *python = g_build_filename (folder, *name, "bin", "python", NULL);

      if (g_file_test (python, G_FILE_TEST_IS_EXECUTABLE))
        return g_strdupv ((char **)HL_STRV (python));
    }
  return g_strdupv ((char **)HL_STRV ("python3"));
}

const HlRuntime hl_python_runtime = {
  .interpreters = "python[0-9.]*[dt]?",
  .tools = "pytest|tox|uv|poetry|pipenv",
  .sources = ".*\\.pyw?",
  .archives = ".*\\.pyz",
  .list_interpreter = list_interpreter,
};

char *
hl_python_find_missing (const HlRecordPlan *plan, const HlProgram *program)
{
  return hl_profiler_require_interpreter (
      program, _ ("Python is not installed. Install the package python3."));
}

void
hl_python_add_hooks (HlCommand *command)
{
  g_autofree char *hooks = g_strconcat (command->folder, "/" HL_PYTHON_HOOKS, NULL);

  hl_command_set (command, "PYTHONPATH", hooks, ":");
}

static void
make_command (HlCommand *command)
{
  if (command->folder != NULL)
    hl_python_add_hooks (command);
  else
    hl_command_add_to_interpreter (command, "python3",
                                   HL_STRV ("-m", "cProfile", "-o", "python.prof"));
}

static gboolean
end (HlRun *run, GError **error)
{
  hl_run_note_unsaved (run, "*.running", "python");
  return TRUE;
}

static char *
explain (const HlRun *run)
{
  return g_strdup (run->notes.lost != NULL || run->notes.unfinished != NULL
                       ? _ ("Python did not exit in order, so cProfile wrote nothing. py-spy keeps "
                            "what it has recorded.")
                       : _ ("No Python 3 ran that reads PYTHONPATH, so nothing was recorded. Leave "
                            "out the options -E, -I and -S."));
}

const HlProfiler hl_python_profiler = {
  .name = "python",
  .title = N_ ("Python’s _calls, with cProfile"),
  .summary = N_ ("Counts and times every call. Lines and threads need py-spy."),
  .runtime = &hl_python_runtime,
  .fit = hl_profiler_fit_runtime,
  .find_missing = hl_python_find_missing,
  .make_command = make_command,
  .hooks = HL_PYTHON_HOOKS,
  .needs_exit = TRUE,
  .files = "*.prof",
  .end = end,
  .explain = explain,
};
