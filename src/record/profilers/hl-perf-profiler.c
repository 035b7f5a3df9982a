/* Linux's perf, which samples machine code. */

#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

#include "base/hl-error.h"
#include "base/hl-strv.h"
#include "record/hl-profiler.h"

#define FILE_NAME "perf.data"
#define USUAL_FREQUENCY 997
#define LEAST_FREQUENCY 49
#define USUAL_STACK_SIZE 32768
/* Above this, the kernel lets a user sample not even their own programs. */
#define MOST_PARANOID 2
/* Where a file's header has the size of its samples, which perf writes last. */
#define DATA_SIZE_OFFSET 48

static HlFit
fit (const HlProfiler *self, const HlProgram *program)
{
  return program->kind == HL_PROGRAM_GO ? HL_FIT_BEST : HL_FIT_POSSIBLE;
}

static char *
find_missing (const HlRecordPlan *plan, const HlProgram *program)
{
  return hl_profiler_require ("perf",
                              _ ("perf is not installed. Its package is called linux-perf on "
                                 "Debian, linux-tools-generic on Ubuntu, and perf elsewhere."));
}

/* Copied stacks take a gigabyte a minute, and shrink tenfold. Not every perf is built with zstd. */
static gpointer
ask_for_compression (gpointer unused)
{
  g_autofree char *options = hl_profiler_ask (HL_STRV ("perf", "version", "--build-options"));

  return GINT_TO_POINTER (options != NULL && strstr (options, "zstd: [ on") != NULL);
}

/* Only perf knows all that may give it that right. */
static gboolean
may_watch_kernel (void)
{
  g_autofree char *answer
      = hl_profiler_ask (HL_STRV ("perf", "stat", "-e", "context-switches:k", "true"));

  return answer != NULL;
}

static void
warn (const HlRecordPlan *plan, const HlProgram *program, GStrvBuilder *warnings)
{
  hl_profiler_warn_of_debug_info (program, warnings);
  if (program->runtime != NULL)
    g_strv_builder_add (warnings, _ ("perf shows the machine code of the interpreter and its "
                                     "extensions, and not the functions of your scripts."));
  if ((plan->switches & HL_RECORD_WAITS) != 0 && !may_watch_kernel ())
    g_strv_builder_add (warnings,
                        _ ("This system lets you record when threads wait, but not where. "
                           "For that, have kernel.perf_event_paranoid set to 1."));
}

/* A larger buffer needs more locked memory than most users may have. */
static gboolean
remedy (HlRecordPlan *plan, HlCaveats caveats)
{
  guint frequency = plan->frequency ?: USUAL_FREQUENCY;
  gboolean copies_more
      = (caveats & HL_CAVEAT_CUT_STACKS) != 0 && plan->stack_size < HL_MAX_STACK_SIZE;
  gboolean slows = (caveats & HL_CAVEAT_LOST_SAMPLES) != 0 && frequency > LEAST_FREQUENCY;

  if (copies_more)
    plan->stack_size = HL_MAX_STACK_SIZE;
  if (slows)
    plan->frequency = MAX (frequency / 4, LEAST_FREQUENCY);
  return copies_more || slows;
}

/* Stacks are unwound from copies, since optimised code and most libraries have no frame pointers.
 * Compression drops the usual table of build ids. Switches tell the time that no sample covers. */
static void
make_command (HlCommand *command)
{
  static GOnce compression = G_ONCE_INIT;
  const HlRecordPlan *plan = command->plan;
  char seconds[G_ASCII_DTOSTR_BUF_SIZE];

  hl_command_add (command, HL_STRV ("perf", "record", "--buildid-mmap", "--switch-events"));
  hl_command_add_printf (command, "--freq=%u", plan->frequency ?: USUAL_FREQUENCY);
  hl_command_add_printf (command, "--call-graph=dwarf,%u", plan->stack_size ?: USUAL_STACK_SIZE);
  if (plan->buffer_size > 0)
    hl_command_add_printf (command, "--mmap-pages=%uM", plan->buffer_size);
  if (g_once (&compression, ask_for_compression, NULL) != NULL)
    hl_command_add (command, HL_STRV ("-z"));
  /* Newer kernels refuse a request for their own stacks, even where it would get none. */
  if (!may_watch_kernel ())
    hl_command_add (command, HL_STRV ("--user-callchains"));
  else if ((plan->switches & HL_RECORD_WAITS) != 0)
    hl_command_add (command, HL_STRV ("-e", "cpu-clock", "-e", "context-switches/period=1/"));
  if (command->folder != NULL)
    hl_command_add_printf (command, "--output=%s/" FILE_NAME, command->folder);

  if (plan->pid == 0)
    hl_command_add (command, HL_STRV ("--"));
  else
    hl_command_add_printf (command, "--pid=%d", plan->pid);
  if (plan->pid != 0 && plan->duration > 0)
    hl_command_add (
        command,
        HL_STRV ("--", "sleep", g_ascii_formatd (seconds, sizeof seconds, "%g", plan->duration)));
}

/* -1 without a file, and 0 if perf did not get to end it. */
static gint64
read_data_size (const HlRun *run)
{
  g_autofree char *path = g_build_filename (run->folder, FILE_NAME, NULL);
  int fd = g_open (path, O_RDONLY | O_CLOEXEC, 0);
  gint64 size = -1;

  if (fd >= 0 && pread (fd, &size, sizeof size, DATA_SIZE_OFFSET) != sizeof size)
    size = -1;
  if (fd >= 0)
    close (fd);
  return size;
}

/* perf ends by the signal that ended its program, but may also meet one of its own. */
static gboolean
end (HlRun *run, GError **error)
{
  if (run->notes.signal != 0 && !run->notes.was_stopped && read_data_size (run) == 0)
    {
      g_set_error (error, HL_ERROR, HL_ERROR_TOOL,
                   _ ("perf itself was ended (%s), so nothing was recorded. A lower frequency or a "
                      "smaller stack copy makes its file smaller."),
                   g_strsignal (run->notes.signal));
      return FALSE;
    }
  /* When the process that it was attached to ends, perf ends its `sleep`. */
  if (run->plan->pid != 0 && run->notes.signal == SIGTERM)
    run->notes.exit_status = run->notes.signal = 0;
  return TRUE;
}

/* 0 for root, whom it does not bind. */
static int
get_paranoia (void)
{
  g_autofree char *text = NULL;

  return geteuid () != 0
                 && g_file_get_contents ("/proc/sys/kernel/perf_event_paranoid", &text, NULL, NULL)
             ? (int)g_ascii_strtoll (text, NULL, 10)
             : 0;
}

static char *
explain (const HlRun *run)
{
  if (run->plan->pid != 0 && run->notes.exit_status == 0)
    return g_strdup (
        _ ("The process did no work while perf watched it. Give it some, or record for longer."));
  if (run->notes.exit_status == 0 || read_data_size (run) > 0)
    return g_strdup (_ ("The program ended before perf took a sample. Give it more work, or record "
                        "with Callgrind."));
  if (get_paranoia () > MOST_PARANOID)
    return g_strdup_printf (
        _ ("This system lets only administrators use perf: kernel.perf_event_paranoid is %d. Have "
           "it set to 2, with “sysctl kernel.perf_event_paranoid=2”, or record with Callgrind."),
        get_paranoia ());
  return g_strdup (_ ("perf recorded nothing, and its output says why. Containers often forbid it; "
                      "Callgrind needs no permission."));
}

const HlProfiler hl_perf_profiler = {
  .name = "perf",
  .title = N_ ("_Sampled, with perf"),
  .summary = N_ ("Measures real time, at full speed."),
  .options = HL_RECORD_WAITS | HL_RECORD_FREQUENCY | HL_RECORD_STACK_SIZE | HL_RECORD_BUFFER_SIZE
             | HL_RECORD_ATTACH,
  .fit = fit,
  .find_missing = find_missing,
  .warn = warn,
  .remedy = remedy,
  .make_command = make_command,
  .is_parent = TRUE,
  .files = FILE_NAME,
  .notes_place = HL_NOTES_AT_END,
  .extension = "perf.data",
  .end = end,
  .explain = explain,
};
