/* Allocations, by whatever suits the program: heaptrack or else DHAT for machine code, V8's
 * sampling of the heap for Node, and Flight Recorder for Java. */

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "base/hl-strv.h"
#include "record/hl-folder.h"
#include "record/hl-profiler.h"
#include "record/profilers/hl-heaptrack-pipe.h"

#define ALLOCATION_EVENT "+jdk.ObjectAllocationSample"

extern const HlProfiler hl_java_profiler;
extern const HlProfiler hl_node_profiler;

/* The profiler of time for PROGRAM's runtime, if that can record memory too. */
static const HlProfiler *
find_twin (const HlProgram *program)
{
  return program->runtime == hl_node_profiler.runtime   ? &hl_node_profiler
         : program->runtime == hl_java_profiler.runtime ? &hl_java_profiler
                                                        : NULL;
}

static gboolean
has_heaptrack (void)
{
  g_autofree char *library = hl_heaptrack_find_library ();

  return library != NULL;
}

static HlFit
fit (const HlProfiler *self, const HlProgram *program)
{
  return program->kind == HL_PROGRAM_NATIVE || program->kind == HL_PROGRAM_UNKNOWN
                 || find_twin (program) != NULL
             ? HL_FIT_POSSIBLE
             : HL_FIT_NONE;
}

static char *
find_missing (const HlRecordPlan *plan, const HlProgram *program)
{
  if (find_twin (program) != NULL)
    return find_twin (program)->find_missing (plan, program);
  if (program->kind == HL_PROGRAM_GO)
    return g_strdup (_ ("Go has a heap of its own. Open what “go test -memprofile” or the package "
                        "runtime/pprof writes."));
  if (program->kind == HL_PROGRAM_WRAPPER || program->kind == HL_PROGRAM_BUILD_TOOL)
    return g_strdup (_ ("Memory is recorded for one process. Name the program itself, and not what "
                        "starts it."));
  return has_heaptrack ()
             ? NULL
             : hl_profiler_require ("valgrind", _ ("Neither heaptrack nor Valgrind is installed. "
                                                   "Install the package heaptrack."));
}

static void
warn (const HlRecordPlan *plan, const HlProgram *program, GStrvBuilder *warnings)
{
  hl_profiler_warn_of_debug_info (program, warnings);
  if (find_twin (program) == NULL && !has_heaptrack ())
    g_strv_builder_add (warnings, _ ("Valgrind’s DHAT will record it, which is slow and has no "
                                     "timeline. For that, install the package heaptrack."));
}

/* After any `env NAME=value`, which is not what is to be recorded. */
static void
add_before_program (HlCommand *command, const char *const *words)
{
  if (command->program->first == 0)
    hl_command_add (command, words);
  else
    for (int i = 0; words[i] != NULL; i++)
      g_ptr_array_insert (command->words, (int)command->program->first + i, g_strdup (words[i]));
}

static void
use_heaptrack (HlCommand *command)
{
  g_autofree char *library = hl_heaptrack_find_library ();
  g_autofree char *pipe = g_build_filename (command->folder, HL_HEAPTRACK_PIPE_NAME, NULL);
  g_autofree char *preload = g_strconcat ("LD_PRELOAD=", library, NULL);
  g_autofree char *output = g_strconcat ("DUMP_HEAPTRACK_OUTPUT=", pipe, NULL);

  if (command->program->first > 0)
    add_before_program (command, HL_STRV (preload, output));
  else
    {
      hl_command_set (command, "LD_PRELOAD", library, ":");
      hl_command_set (command, "DUMP_HEAPTRACK_OUTPUT", pipe, NULL);
    }
}

/* A forked child writes its parent's counts again, so all get one file, and the last keeps it. */
static void
use_dhat (HlCommand *command)
{
  g_autoptr (GString) folder = g_string_new (command->folder ?: ".");
  g_autofree char *output = NULL;

  g_string_replace (folder, "%", "%%", 0);
  output = g_strconcat ("--dhat-out-file=", folder->str, "/dhat.json", NULL);
  add_before_program (command,
                      HL_STRV ("valgrind", "--tool=dhat", "--command-line-only=yes", "--quiet",
                               "--num-callers=62", "--fullpath-after=", output));
}

static void
use_flight_recorder (HlCommand *command)
{
  g_autofree char *options = g_strdup_printf (
      "-XX:StartFlightRecording=settings=none,filename=%s,maxsize=0," ALLOCATION_EVENT
      "#enabled=true," ALLOCATION_EVENT "#stackTrace=true," ALLOCATION_EVENT
      "#throttle=5000/s -XX:FlightRecorderOptions=stackdepth=2048%s%s -Xlog:jfr+startup=off",
      command->folder ?: ".", command->folder != NULL ? ",repository=" : "", command->folder ?: "");

  hl_command_set (command, "JAVA_TOOL_OPTIONS", options, " ");
}

static void
make_command (HlCommand *command)
{
  const HlProfiler *twin = find_twin (command->program);
  g_autofree char *valgrind = g_find_program_in_path ("valgrind");

  if (twin == &hl_java_profiler)
    use_flight_recorder (command);
  else if (twin != NULL && command->folder == NULL)
    hl_command_add_to_interpreter (command, "node", HL_STRV ("--heap-prof"));
  else if (twin != NULL)
    {
      twin->make_command (command);
      hl_command_set (command, "HEATLINE_MEMORY", "1", NULL);
    }
  else if (!has_heaptrack () && valgrind != NULL)
    use_dhat (command);
  else if (command->folder == NULL)
    add_before_program (command, HL_STRV ("heaptrack"));
  else
    use_heaptrack (command);
}

static gboolean
begin (HlRun *run, GError **error)
{
  return find_twin (run->program) != NULL || !has_heaptrack ()
         || (run->state = hl_heaptrack_pipe_new (run->folder, error)) != NULL;
}

static void
announce_signal (HlRun *run, int signal)
{
  if (find_twin (run->program) == &hl_node_profiler)
    hl_node_profiler.announce_signal (run, signal);
}

static gboolean
end (HlRun *run, GError **error)
{
  if (run->state != NULL)
    return hl_heaptrack_pipe_close (run->state, run->notes.unfinished != NULL, error);
  return find_twin (run->program) == NULL || find_twin (run->program)->end (run, error);
}

/* Those of Node's threads that wrote nothing. */
static gboolean
gather (HlRun *run, GError **error)
{
  g_autoptr (GPtrArray) marks = hl_folder_list (run->folder, "*.running");

  for (guint i = 0; i < marks->len; i++)
    g_remove (marks->pdata[i]);
  return TRUE;
}

static char *
explain (const HlRun *run)
{
  if (find_twin (run->program) != NULL)
    return find_twin (run->program)->explain (run);
  return g_strdup (_ ("No allocation was recorded. That takes a program that is linked "
                      "dynamically and gets its memory from malloc or new."));
}

const HlProfiler hl_memory_profiler = {
  .name = "memory",
  .title = N_ ("Memor_y"),
  .summary = N_ ("Finds the lines that hold the peak, leak, or allocate most often."),
  .fit = fit,
  .find_missing = find_missing,
  .warn = warn,
  .make_command = make_command,
  .hooks = "node_modules",
  .begin = begin,
  .free_state = (GDestroyNotify)hl_heaptrack_pipe_free,
  .needs_exit = TRUE,
  .announce_signal = announce_signal,
  .files = "*.*",
  .gather = gather,
  .end = end,
  .explain = explain,
};
