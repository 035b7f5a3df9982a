#include "record/hl-recording-job.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <unistd.h>

#include "base/hl-error.h"
#include "base/hl-output.h"
#include "base/hl-strv.h"
#include "formats/hl-formats.h"
#include "record/hl-folder.h"
#include "record/hl-gather.h"
#include "record/hl-keeper.h"
#include "record/hl-plan-check.h"
#include "record/hl-plan-store.h"
#include "record/hl-processes.h"
#include "record/hl-profiler.h"
#include "record/hl-recordings.h"

#define POLL_US (20 * G_TIME_SPAN_MILLISECOND)
#define STALL_US (3 * G_TIME_SPAN_SECOND)
/* The run's processes are searched for binaries, less often as it goes on. */
#define FIRST_SEARCH_US (100 * G_TIME_SPAN_MILLISECOND)
#define LAST_SEARCH_US (2 * G_TIME_SPAN_SECOND)

typedef struct
{
  HlRecordingJob *job;
  HlRecordPlan *plan;
  HlProgram *program;
  HlKeeper *keeper;
  GPtrArray *runs;
  char *work;   /* the folder in which all is made */
  char *staged; /* the recording there */
  gboolean was_stopped;
} Steps;

static gboolean
is_for_window (const Steps *self)
{
  return self->job->console >= 0;
}

/* Beside the output, where there is room. So a folder that cannot be written is met first. */
static gboolean
make_work_folder (Steps *self, GError **error)
{
  const char *output = self->job->output;
  g_autofree char *parent = output == NULL                     ? hl_recordings_get_folder ()
                            : hl_recordings_is_stream (output) ? g_strdup (g_get_tmp_dir ())
                                                               : g_path_get_dirname (output);
  g_autofree char *pattern = g_build_filename (parent, ".heatline-XXXXXX", NULL);
  g_autofree char *work = g_canonicalize_filename (pattern, NULL);
  g_autofree char *input = hl_record_plan_resolve (self->plan, self->plan->input);

  if (output == NULL)
    g_mkdir_with_parents (parent, 0700);
  else if (g_file_test (output, G_FILE_TEST_IS_DIR))
    return hl_output_refuse (output, g_strerror (EISDIR), error);
  else if (hl_output_is_among (output, (const char *const *)self->plan->command)
           || hl_output_is_among (output, HL_STRV (input)))
    return hl_output_refuse (output, _ ("it is one of the input files"), error);

  if (g_mkdtemp (work) == NULL)
    return hl_output_refuse (output ?: parent, g_strerror (errno), error);
  self->staged = g_build_filename (work, "recording", NULL);
  self->work = g_steal_pointer (&work);
  return TRUE;
}

static char *
get_snapshot_path (const Steps *self)
{
  return g_strconcat (self->job->output, HL_SNAPSHOT_SUFFIX, NULL);
}

static void
answer (Steps *self, HlRun *run, HlRequest request)
{
  g_autofree char *snapshot = request == HL_REQUEST_LOOK ? get_snapshot_path (self) : NULL;
  g_autoptr (GPtrArray) runs = g_ptr_array_new ();
  g_autoptr (GError) error = NULL;

  g_ptr_array_add (runs, run);
  if (request == HL_REQUEST_ZERO)
    self->plan->profiler->zero (run, &error);
  else if (self->plan->profiler->dump (run, &error))
    hl_gather (runs, snapshot, &error);
  self->job->answered (self->job->data, error == NULL ? snapshot : NULL, error);
}

/* Waits a moment for a request. FALSE once RUN is over. */
static gboolean
attend (Steps *self, HlRun *run)
{
  HlRequest request = GPOINTER_TO_INT (g_async_queue_timeout_pop (self->job->requests, POLL_US));

  self->was_stopped |= request == HL_REQUEST_STOP || request == HL_REQUEST_INTERRUPT;
  if (request == HL_REQUEST_STOP)
    {
      self->job->state = HL_RECORDER_STOPPING;
      hl_run_stop (run);
    }
  else if (request == HL_REQUEST_INTERRUPT)
    hl_run_note_interrupt (run);
  else if (request != 0)
    answer (self, run, request);
  return hl_run_poll (run);
}

static void
show_new_lines (const Steps *self, int log, off_t *shown)
{
  char bytes[4096];
  gssize length;

  while ((length = pread (log, bytes, sizeof bytes, *shown)) > 0
         && (length = write (is_for_window (self) ? self->job->console : STDERR_FILENO, bytes,
                             (gsize)length))
                > 0)
    *shown += length;
}

static gboolean
build (Steps *self, GError **error)
{
  g_autofree char *path = hl_keeper_get_path (self->staged, HL_KEPT_BUILD_LOG);
  g_autofree char *folder = g_path_get_dirname (path);
  int log = g_mkdir (folder, 0700) == 0
                ? g_open (path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600)
                : -1;
  g_autoptr (HlRun) run = NULL;
  g_autofree char *start = hl_record_plan_resolve (self->plan, ".");
  off_t shown;

  if (log < 0)
    return hl_output_refuse (path, g_strerror (errno), error);
  /* As make says it, for those who read the compiler's relative paths. */
  dprintf (log, "heatline: Entering directory '%s'\n", start);
  shown = lseek (log, 0, SEEK_END);
  /* Detached, it cannot use up the program's input. */
  run = hl_run_start_build (self->plan, &(HlChildStreams){ -1, log, log, TRUE }, error);
  while (run != NULL && attend (self, run))
    {
      if (self->was_stopped && self->job->state == HL_RECORDER_BUILDING)
        g_async_queue_push (self->job->requests, GINT_TO_POINTER (HL_REQUEST_STOP));
      show_new_lines (self, log, &shown);
    }
  show_new_lines (self, log, &shown);
  close (log);

  if (run != NULL && self->was_stopped)
    g_set_error_literal (error, HL_ERROR, HL_ERROR_TOOL,
                         _ ("The build was stopped, so nothing was recorded."));
  else if (run != NULL && run->notes.exit_status != 0)
    g_set_error (error, HL_ERROR, HL_ERROR_TOOL,
                 _ ("The build command ended with status %d, so nothing was recorded."),
                 run->notes.exit_status);
  return run != NULL && !self->was_stopped && run->notes.exit_status == 0;
}

static gboolean
prepare (Steps *self, GError **error)
{
  HlRecordingJob *job = self->job;
  g_autofree char *command = NULL;
  g_auto (GStrv) warnings = NULL;

  self->program = hl_program_new (self->plan);
  if (self->plan->profiler == NULL)
    self->plan->profiler = hl_profiler_pick (self->plan, self->program, 0);
  job->has_requests = self->plan->profiler->dump != NULL;
  job->state = HL_RECORDER_RUNNING;
  command = hl_command_format (self->plan, self->program);
  warnings = hl_plan_list_warnings (self->plan, self->program);
  job->announced (job->data, command, warnings);
  if (!hl_plan_check (self->plan, self->program, TRUE, error))
    return FALSE;
  if (job->output == NULL)
    job->output
        = hl_recordings_reserve (self->program->name, hl_gather_get_extension (self->plan), error);
  self->keeper = hl_keeper_new (self->plan, self->program);
  return job->output != NULL;
}

/* -1 for NULL. */
static gboolean
open_stream (const Steps *self, const char *name, int flags, int *fd, GError **error)
{
  g_autofree char *path = hl_record_plan_resolve (self->plan, name);

  *fd = path != NULL ? g_open (path, flags | O_CLOEXEC, 0666) : -1;
  if (path != NULL && *fd < 0)
    {
      const char *cause = g_strerror (errno);
      g_autofree char *shown = g_filename_display_name (path);

      g_set_error (error, HL_ERROR, HL_ERROR_TOOL, "%s: %s", shown, cause);
    }
  return path == NULL || *fd >= 0;
}

static HlRun *
start_run (Steps *self, GError **error)
{
  guint number = self->runs->len + 1;
  g_autofree char *folder = g_strdup_printf ("%s/run-%u", self->work, number);
  int console = self->job->console, input = -1, printed = -1;
  HlRun *run = NULL;

  if (open_stream (self, self->plan->input, O_RDONLY, &input, error)
      && open_stream (self, self->plan->printed, O_WRONLY | O_CREAT | O_TRUNC, &printed, error))
    run = hl_run_start (
        self->plan, self->program, folder, number,
        &(HlChildStreams){ input, printed >= 0 ? printed : console, console, is_for_window (self) },
        error);
  if (input >= 0)
    close (input);
  if (printed >= 0)
    close (printed);
  self->job->run_number = number;
  return run;
}

static void
hold_binaries (Steps *self, const HlRun *run)
{
  g_autoptr (GPtrArray) processes = NULL;

  if (self->plan->profiler->runtime != NULL)
    return;
  if (self->plan->pid != 0)
    {
      hl_keeper_hold_process (self->keeper, self->plan->pid);
      return;
    }
  processes = hl_run_list_processes (run);
  for (guint i = 0; i < processes->len; i++)
    hl_keeper_hold_process (self->keeper, ((HlProcess *)processes->pdata[i])->pid);
}

/* Gives whether its time ran out. A profiler that attaches keeps the time itself. */
static gboolean
watch (Steps *self, HlRun *run)
{
  gint64 started = g_get_monotonic_time (), next_search = FIRST_SEARCH_US, stall = STALL_US;
  gboolean has_limit = self->plan->duration > 0 && self->plan->pid == 0, is_due = FALSE;

  self->job->state = HL_RECORDER_RUNNING;
  while (attend (self, run))
    {
      gint64 elapsed = g_get_monotonic_time () - started;

      if (elapsed >= next_search)
        {
          hold_binaries (self, run);
          next_search = elapsed + MIN (elapsed / 2, LAST_SEARCH_US);
        }
      if (has_limit && self->job->state == HL_RECORDER_RUNNING
          && (double)elapsed >= self->plan->duration * G_USEC_PER_SEC)
        {
          is_due = TRUE;
          self->job->state = HL_RECORDER_STOPPING;
          hl_run_stop (run);
        }
      if (self->job->state == HL_RECORDER_RUNNING)
        stall = elapsed + STALL_US;
      else if (elapsed >= stall && self->plan->profiler->needs_exit)
        {
          self->job->stalled (
              self->job->data,
              _ ("The program has not ended yet. If you stop it again, or after half "
                 "a minute, it is ended by force and its recording is lost."));
          stall = G_MAXINT64;
        }
    }
  return is_due;
}

/* Runs are repeats only while they end alike. */
static gboolean
run_all (Steps *self, GError **error)
{
  off_t input_start = is_for_window (self) ? -1 : lseek (STDIN_FILENO, 0, SEEK_CUR);

  while (TRUE)
    {
      HlRun *run = start_run (self, error);
      const HlRun *first;
      gboolean was_due;

      if (run == NULL)
        return FALSE;
      g_ptr_array_add (self->runs, run);
      first = self->runs->pdata[0];
      was_due = watch (self, run);
      if (!hl_run_end (run, error))
        return FALSE;
      self->job->exit_status = was_due && !self->was_stopped ? 0 : run->notes.exit_status;
      if (self->was_stopped || self->runs->len >= self->plan->repeats
          || (run->notes.signal != 0 && !was_due)
          || run->notes.exit_status != first->notes.exit_status)
        return TRUE;
      if (input_start >= 0)
        lseek (STDIN_FILENO, input_start, SEEK_SET);
    }
}

/* A run that was cut short is no repeat of the others. */
static void
drop_stopped_repeat (Steps *self)
{
  g_autofree char *remark = NULL;

  if (self->was_stopped && self->runs->len > 1)
    g_ptr_array_remove_index (self->runs, self->runs->len - 1);
  if (self->runs->len >= self->plan->repeats)
    return;
  remark = g_strdup_printf (_ ("The recording holds %u of the %u runs."), self->runs->len,
                            self->plan->repeats);
  hl_strv_add (&self->job->remarks, HL_STRV (remark));
}

static gboolean
has_costs (const HlProfile *profile)
{
  for (guint32 i = 0; i < profile->n_recorded; i++)
    if (profile->totals[i] > 0)
      return TRUE;
  return FALSE;
}

/* A signal breaks off the writing of a file, but here it asks for the recording to be kept. So
 * this and save () try twice. */
static HlProfile *
stage (Steps *self, GError **error)
{
  g_autoptr (HlProfile) profile = NULL;
  g_autoptr (GError) cause = NULL;
  g_autofree char *explanation = NULL;

  hl_keeper_keep_replaced (self->keeper, self->staged);
  if (hl_gather (self->runs, self->staged, NULL) || hl_gather (self->runs, self->staged, &cause))
    profile = hl_formats_read (HL_STRV (self->staged), NULL, NULL, NULL, NULL, &cause);
  if (profile != NULL && has_costs (profile))
    return g_steal_pointer (&profile);
  if (g_error_matches (cause, HL_ERROR, HL_ERROR_OUTPUT)
      || g_error_matches (cause, HL_ERROR, HL_ERROR_LIMIT))
    {
      g_set_error_literal (error, HL_ERROR, HL_ERROR_OUTPUT, cause->message);
      return NULL;
    }
  explanation = self->plan->profiler->explain (self->runs->pdata[self->runs->len - 1]);
  g_set_error_literal (error, HL_ERROR, HL_ERROR_TOOL, explanation);
  return NULL;
}

static gboolean
save (Steps *self, GError **error)
{
  g_autoptr (HlProfile) profile = NULL;
  g_autoptr (GError) cause = NULL;

  self->job->state = HL_RECORDER_SAVING;
  drop_stopped_repeat (self);
  for (guint i = 0; i < self->runs->len; i++)
    {
      g_auto (GStrv) sentences = hl_run_notes_describe (&((HlRun *)self->runs->pdata[i])->notes);

      hl_strv_add (&self->job->remarks, (const char *const *)sentences);
    }
  if ((profile = stage (self, error)) == NULL)
    return FALSE;
  if (!hl_recordings_is_stream (self->job->output))
    {
      hl_plan_store_write (self->plan, self->staged);
      hl_keeper_keep (self->keeper, profile, self->staged, &self->job->remarks);
    }
  if ((hl_recordings_is_stream (self->job->output)
       || !hl_recordings_move (self->staged, self->job->output, NULL))
      && !hl_recordings_move (self->staged, self->job->output, &cause))
    g_set_error_literal (error, HL_ERROR, HL_ERROR_OUTPUT, cause->message);
  return cause == NULL;
}

/* What could not be saved stays where it is. */
static void
clean_up (Steps *self, GError *error)
{
  g_autofree char *snapshot = self->job->output != NULL ? get_snapshot_path (self) : NULL;
  gboolean has_files = self->runs->len > 0 && g_error_matches (error, HL_ERROR, HL_ERROR_OUTPUT);

  g_ptr_array_unref (self->runs);
  if (has_files)
    {
      g_autofree char *work = g_filename_display_name (self->work);
      g_autofree char *cause = error->message;

      /* Translators: an error message, then a folder. */
      error->message = g_strdup_printf (_ ("%s. The profiler’s own files are in %s"), cause, work);
    }
  else if (self->work != NULL)
    hl_folder_remove (self->work);
  if (is_for_window (self) && snapshot != NULL)
    g_unlink (snapshot);
  if (is_for_window (self) && snapshot != NULL && error != NULL)
    hl_recordings_release (self->job->output);
  g_clear_pointer (&self->keeper, hl_keeper_free);
  g_clear_pointer (&self->program, hl_program_free);
  g_free (self->work);
  g_free (self->staged);
}

gboolean
hl_recording_job_run (HlRecordingJob *job, GError **error)
{
  Steps self
      = { job, job->plan, .runs = g_ptr_array_new_with_free_func ((GDestroyNotify)hl_run_free) };
  GError *failure = NULL;
  gboolean saved
      = make_work_folder (&self, &failure) && (job->plan->build == NULL || build (&self, &failure))
        && prepare (&self, &failure) && run_all (&self, &failure) && save (&self, &failure);

  clean_up (&self, failure);
  if (!saved)
    g_propagate_error (error, failure);
  return saved;
}
