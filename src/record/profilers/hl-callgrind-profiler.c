/* Valgrind's Callgrind, which counts every instruction of machine code. */

#include <glib/gi18n.h>
#include <signal.h>

#include "base/hl-error.h"
#include "base/hl-strv.h"
#include "record/hl-profiler.h"
#include "record/profilers/hl-callgrind-dumps.h"

#define JOINED_FILE "profile.callgrind"
#define REQUEST_LIMIT_MS 60000
#define MAX_QUOTED_LOG 600
/* A build would take fifty times as long under Callgrind. */
#define COMPILERS                                                                                  \
  "*/bin/rustc,/usr/*/cc,/usr/*/c++,/usr/*gcc,/usr/*g++,/usr/*gcc-*,/usr/*g++-*,/usr/*/clang*,"    \
  "/usr/*/ccache,/usr/*/ld,/usr/*/as,/usr/*/ar"

static HlFit
fit (const HlProfiler *self, const HlProgram *program)
{
  /* Go's signals make it abort, and an interpreter shows only its insides. */
  return program->kind == HL_PROGRAM_GO || program->runtime != NULL ? HL_FIT_NONE : HL_FIT_BEST;
}

static char *
find_missing (const HlRecordPlan *plan, const HlProgram *program)
{
  return hl_profiler_require ("valgrind",
                              _ ("Valgrind is not installed. Install the package valgrind."));
}

static void
warn (const HlRecordPlan *plan, const HlProgram *program, GStrvBuilder *warnings)
{
  hl_profiler_warn_of_debug_info (program, warnings);
}

/* Another tool's option in ~/.valgrindrc would stop Callgrind. */
static void
make_command (HlCommand *command)
{
  g_autoptr (GString) folder = g_string_new (command->folder);

  hl_command_add (command, HL_STRV ("valgrind", "--tool=callgrind", "--command-line-only=yes",
                                    "--dump-instr=yes", "--collect-jumps=yes",
                                    "--separate-threads=yes", "--trace-children=yes"));
  if ((command->plan->switches & HL_RECORD_CACHE) != 0)
    hl_command_add (command, HL_STRV ("--cache-sim=yes"));
  if ((command->plan->switches & HL_RECORD_BRANCHES) != 0)
    hl_command_add (command, HL_STRV ("--branch-sim=yes"));
  if (command->program->kind == HL_PROGRAM_GO)
    hl_command_set (command, "GODEBUG", "asyncpreemptoff=1", ",");

  if (command->folder == NULL)
    hl_command_add (command, HL_STRV ("--dump-before=fork"));
  else
    {
      g_string_replace (folder, "%", "%%", 0);
      hl_command_add (command, hl_callgrind_dump_options);
      hl_command_add_printf (command, "--callgrind-out-file=%s/" HL_CALLGRIND_DUMP_PREFIX "%%p",
                             folder->str);
      hl_command_add_printf (command, "--log-file=%s/" HL_CALLGRIND_LOG_PREFIX "%%p", folder->str);
      if (command->program->kind == HL_PROGRAM_BUILD_TOOL)
        hl_command_add (command, HL_STRV ("--trace-children-skip=" COMPILERS));
    }
  hl_command_add (command, HL_STRV ("--"));
}

static gboolean
begin (HlRun *run, GError **error)
{
  return (run->state = hl_callgrind_dumps_new (run->folder, error)) != NULL;
}

/* Gives the processes that answered. vgdb fails for one that is just starting or ending. */
static GArray *
ask (HlRun *run, const char *request, GError **error)
{
  g_autoptr (GArray) pids = hl_callgrind_dumps_list_running (run->state);
  gboolean has_run = TRUE;

  for (guint i = pids->len; has_run && i-- > 0;)
    {
      g_autofree char *option = g_strdup_printf ("--pid=%d", g_array_index (pids, GPid, i));
      g_autoptr (GBytes) output = NULL;
      g_autoptr (GBytes) messages = NULL;
      gboolean succeeded = FALSE;

      has_run = hl_child_run (HL_STRV ("vgdb", option, request), REQUEST_LIMIT_MS, &output,
                              &messages, &succeeded);
      if (!succeeded)
        g_array_remove_index (pids, i);
    }
  if (has_run && pids->len > 0)
    return g_steal_pointer (&pids);
  g_set_error_literal (error, HL_ERROR, HL_ERROR_TOOL,
                       _ ("Callgrind does not answer. A program that only waits may have to do "
                          "some work first."));
  return NULL;
}

static gboolean
dump (HlRun *run, GError **error)
{
  g_autoptr (GArray) pids = ask (run, "dump", error);

  return pids != NULL;
}

static gboolean
zero (HlRun *run, GError **error)
{
  guint n_old = hl_callgrind_dumps_count (run->state);
  g_autoptr (GArray) pids = ask (run, "zero", error);

  if (pids != NULL)
    hl_callgrind_dumps_forget (run->state, n_old, pids);
  return pids != NULL;
}

static gboolean
end (HlRun *run, GError **error)
{
  /* A dump into a folder that is gone would end those that run on. */
  if (dump (run, NULL))
    {
      g_autoptr (GArray) pids = ask (run, "instrumentation off", NULL);
    }
  hl_callgrind_dumps_note (run->state, &run->notes);
  return TRUE;
}

static gboolean
gather (HlRun *run, GError **error)
{
  g_autofree char *path = g_build_filename (run->folder, JOINED_FILE, NULL);
  gboolean is_whole = TRUE;
  gboolean written = hl_callgrind_dumps_write (run->state, path, &is_whole, error);

  if (!is_whole && run->notes.lost == NULL)
    hl_strv_add (&run->notes.lost, HL_STRV (run->program->name));
  return written;
}

static char *
explain (const HlRun *run)
{
  g_autofree char *log = hl_callgrind_dumps_read_log (run->state);
  g_autofree char *start = g_utf8_substring (log, 0, MIN (g_utf8_strlen (log, -1), MAX_QUOTED_LOG));

  if (run->notes.signal == SIGKILL)
    return g_strdup (_ ("The program was killed before Callgrind could write its counts. It may "
                        "have run out of memory."));
  if (*log == '\0')
    return g_strdup (_ ("Callgrind recorded nothing, and its output says why."));
  return g_strdup_printf (_ ("Callgrind recorded nothing, and says: %s"),
                          g_strdelimit (start, "\n", ' '));
}

const HlProfiler hl_callgrind_profiler = {
  .name = "callgrind",
  .title = N_ ("_Exact, with Callgrind"),
  .summary = N_ ("Counts every call, line and branch. Runs about 50 times slower."),
  .options = HL_RECORD_CACHE | HL_RECORD_BRANCHES,
  .fit = fit,
  .find_missing = find_missing,
  .warn = warn,
  .make_command = make_command,
  .begin = begin,
  .free_state = (GDestroyNotify)hl_callgrind_dumps_free,
  .dump = dump,
  .zero = zero,
  .files = JOINED_FILE,
  .notes_place = HL_NOTES_IN_COMMENT,
  .extension = "callgrind",
  .names_command = TRUE,
  .gather = gather,
  .end = end,
  .explain = explain,
};
