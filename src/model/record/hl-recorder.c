#include "model/record/hl-recorder.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

#include "base/hl-child.h"
#include "base/hl-error.h"
#include "base/hl-output.h"
#include "base/hl-text.h"
#include "model/hl-job.h"
#include "model/record/hl-callgrind-requests.h"
#include "model/record/hl-recordings.h"

#define MAX_PRINTED_BYTES 32768
/* How long a program has to end by itself once it is told to. */
#define STOP_GRACE_MS 3000

typedef enum
{
  TASK_LOOK,
  TASK_ZERO,
  TASK_KILL,
  TASK_COLLECT,
} TaskKind;

struct _HlRecorder
{
  GObject parent_instance;

  /* These never change, so tasks read them. */
  HlRecordPlan *plan;
  char *output;
  char *raw; /* the folder that the profiler writes into */
  char *snapshot;
  gboolean is_detached;
  GPid pid;

  GSubprocess *child;
  GCancellable *reading;
  GString *printed;
  gint64 started;
  gint64 ended; /* 0 while it runs */
  gboolean was_stopped;
  guint kill_timer;
  HlJob job; /* one at a time, since each uses the raw files */
  TaskKind task;
  char *edited;
};

G_DEFINE_FINAL_TYPE (HlRecorder, hl_recorder, G_TYPE_OBJECT)

static guint answered_signal;
static guint finished_signal;

static void
remove_raw_folder (HlRecorder *self)
{
  g_autoptr (GPtrArray) files = hl_recordings_list_raw (self->raw);

  for (guint i = 0; i < files->len; i++)
    g_unlink (files->pdata[i]);
  g_rmdir (self->raw);
}

/* perf ends its file properly only if it outlives the program. */
static void
kill_program (HlRecorder *self)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/task/%d/children", self->pid, self->pid);
  g_autofree char *children = NULL;
  gint64 child = self->plan->is_sampled && g_file_get_contents (path, &children, NULL, NULL)
                     ? g_ascii_strtoll (children, NULL, 10)
                     : 0;

  if (child > 0)
    kill ((GPid)child, SIGKILL);
  else if (!self->plan->is_sampled)
    kill (self->is_detached ? -self->pid : self->pid, SIGKILL);
}

/* Children may outlive the program, if only to write their counts. */
static void
await_children (HlRecorder *self)
{
  if (self->plan->is_sampled || hl_callgrind_await_end (self->raw, STOP_GRACE_MS))
    return;
  hl_callgrind_request_dump (self->raw, NULL);
  if (self->was_stopped && self->is_detached)
    kill_program (self);
}

static void
collect (HlRecorder *self, char **edited, GError **error)
{
  g_autoptr (GError) cause = NULL;

  await_children (self);
  if (!hl_recordings_collect (self->raw, self->output, self->is_detached ? edited : NULL, &cause)
      && self->is_detached)
    hl_recordings_release (self->output);
  if (self->is_detached)
    g_unlink (self->snapshot);
  if (g_error_matches (cause, HL_ERROR, HL_ERROR_OUTPUT))
    {
      g_autofree char *raw = g_filename_display_name (self->raw);

      /* Translators: an error message, then a folder. */
      g_set_error (error, HL_ERROR, HL_ERROR_OUTPUT, _ ("%s. The profiler’s own files are in %s"),
                   cause->message, raw);
      return;
    }
  remove_raw_folder (self);
  if (cause != NULL)
    g_propagate_error (error, g_steal_pointer (&cause));
}

static gpointer
do_task (gpointer input, GCancellable *cancellable, GError **error)
{
  HlRecorder *self = input;
  char *edited = NULL;

  if (self->task == TASK_LOOK && hl_callgrind_request_dump (self->raw, error))
    hl_recordings_collect (self->raw, self->snapshot, NULL, error);
  else if (self->task == TASK_ZERO)
    hl_callgrind_request_zero (self->raw, error);
  else if (self->task == TASK_KILL && !self->plan->is_sampled)
    hl_callgrind_request_dump (self->raw, NULL);
  else if (self->task == TASK_COLLECT)
    collect (self, &edited, error);
  return edited;
}

static GError *
explain_failure (HlRecorder *self, const GError *error)
{
  g_autofree char *message = NULL;

  if (g_error_matches (error, HL_ERROR, HL_ERROR_OUTPUT))
    return g_error_copy (error);
  if (!self->plan->is_sampled)
    message = g_strdup (hl_recorder_get_exit_status (self) == 128 + SIGKILL
                            ? _ ("The program was killed before Callgrind could write its counts. "
                                 "It may have run out of memory.")
                            : _ ("Callgrind recorded nothing, and its output says why."));
  else if (hl_recorder_get_exit_status (self) == 0)
    message = g_strdup (_ ("The program ended before perf took a sample. Give it more work, or "
                           "record with Callgrind."));
  else
    message = hl_record_explain_perf_refusal (hl_record_get_perf_paranoid ());
  return g_error_new_literal (HL_ERROR, HL_ERROR_TOOL, message);
}

static void start_task (HlRecorder *self, TaskKind task);

static void
end_task (gpointer owner, gpointer edited, const GError *error)
{
  HlRecorder *self = owner;
  g_autoptr (GError) failure = NULL;

  if (self->task == TASK_COLLECT)
    {
      self->edited = edited;
      failure = error != NULL ? explain_failure (self, error) : NULL;
      g_signal_emit (self, finished_signal, 0, failure);
      g_object_unref (self);
    }
  else if (!hl_recorder_is_running (self))
    start_task (self, TASK_COLLECT);
  else if (self->task == TASK_KILL)
    kill_program (self);
  else
    g_signal_emit (self, answered_signal, 0,
                   self->task == TASK_LOOK && error == NULL ? self->snapshot : NULL, error);
}

static void
start_task (HlRecorder *self, TaskKind task)
{
  static const HlJobKind kind = { do_task, end_task, g_object_unref, g_free };

  self->task = task;
  hl_job_start (&self->job, &kind, self, g_object_ref (self));
}

static void
on_ended (GObject *child, GAsyncResult *result, gpointer data)
{
  HlRecorder *self = data;

  self->ended = g_get_monotonic_time ();
  g_clear_handle_id (&self->kill_timer, g_source_remove);
  if (self->job.cancellable == NULL)
    start_task (self, TASK_COLLECT);
}

static void read_more (HlRecorder *self);

static void
on_printed (GObject *stream, GAsyncResult *result, gpointer data)
{
  g_autoptr (GBytes) bytes
      = g_input_stream_read_bytes_finish (G_INPUT_STREAM (stream), result, NULL);
  HlRecorder *self = data;

  if (bytes == NULL || g_bytes_get_size (bytes) == 0)
    return;
  g_string_append_len (self->printed, g_bytes_get_data (bytes, NULL),
                       (gssize)g_bytes_get_size (bytes));
  if (self->printed->len > MAX_PRINTED_BYTES)
    g_string_erase (self->printed, 0, (gssize)self->printed->len - MAX_PRINTED_BYTES);
  read_more (self);
}

static void
read_more (HlRecorder *self)
{
  g_input_stream_read_bytes_async (g_subprocess_get_stdout_pipe (self->child), MAX_PRINTED_BYTES,
                                   G_PRIORITY_DEFAULT_IDLE, self->reading, on_printed, self);
}

/* Beside the output, where there is room for it. So a folder that cannot be written is met first.
 */
static gboolean
make_raw_folder (HlRecorder *self, GError **error)
{
  gboolean is_stream
      = hl_output_is_descriptor (self->output) || g_str_has_prefix (self->output, "/dev/");
  g_autofree char *parent
      = is_stream ? g_strdup (g_get_tmp_dir ()) : g_path_get_dirname (self->output);
  g_autofree char *pattern = g_build_filename (parent, ".heatline-XXXXXX", NULL);

  if (g_file_test (self->output, G_FILE_TEST_IS_DIR))
    return hl_output_refuse (self->output, g_strerror (EISDIR), error);
  if (hl_output_is_among (self->output, (const char *const *)self->plan->command))
    return hl_output_refuse (self->output, _ ("it is one of the input files"), error);

  self->raw = g_canonicalize_filename (pattern, NULL);
  self->snapshot = g_strconcat (self->output, ".so-far", NULL);
  return g_mkdtemp (self->raw) != NULL
         || hl_output_refuse (self->output, g_strerror (errno), error);
}

static gboolean
start_child (HlRecorder *self, GError **error)
{
  g_auto (GStrv) arguments = hl_record_plan_list_arguments (self->plan, self->raw);
  g_auto (GStrv) environment = hl_record_plan_list_environment (self->plan);

  self->child = hl_child_start ((const char *const *)arguments, self->plan->folder, environment,
                                self->is_detached, error);
  if (self->child == NULL)
    {
      g_rmdir (self->raw);
      return FALSE;
    }

  self->pid = (GPid)g_ascii_strtoll (g_subprocess_get_identifier (self->child) ?: "0", NULL, 10);
  self->started = g_get_monotonic_time ();
  g_subprocess_wait_async (self->child, NULL, on_ended, g_object_ref (self));
  if (self->is_detached)
    read_more (self);
  return TRUE;
}

HlRecorder *
hl_recorder_start (const HlRecordPlan *plan, const char *output, GError **error)
{
  g_autoptr (HlRecorder) self = g_object_new (HL_TYPE_RECORDER, NULL);

  self->plan = hl_record_plan_copy (plan);
  self->is_detached = output == NULL;
  if (!hl_record_plan_check (plan, error)
      || (self->output = g_strdup (output) ?: hl_recordings_reserve (plan, error)) == NULL)
    return NULL;
  if (make_raw_folder (self, error) && start_child (self, error))
    return g_steal_pointer (&self);
  if (self->is_detached)
    hl_recordings_release (self->output);
  return NULL;
}

static gboolean
on_grace_ended (gpointer data)
{
  HlRecorder *self = data;

  if (self->job.cancellable == NULL)
    start_task (self, TASK_KILL);
  return G_SOURCE_CONTINUE;
}

void
hl_recorder_stop (HlRecorder *self)
{
  if (!hl_recorder_is_running (self) || self->was_stopped || self->pid == 0)
    return;
  self->was_stopped = TRUE;
  kill (self->is_detached ? -self->pid : self->pid, SIGTERM);
  self->kill_timer = g_timeout_add (STOP_GRACE_MS, on_grace_ended, self);
}

gboolean
hl_recorder_takes_requests (HlRecorder *self)
{
  return !self->plan->is_sampled && hl_recorder_is_running (self) && !self->was_stopped
         && self->job.cancellable == NULL;
}

void
hl_recorder_look (HlRecorder *self)
{
  if (hl_recorder_takes_requests (self))
    start_task (self, TASK_LOOK);
}

void
hl_recorder_zero (HlRecorder *self)
{
  if (hl_recorder_takes_requests (self))
    start_task (self, TASK_ZERO);
}

gboolean
hl_recorder_is_running (HlRecorder *self)
{
  return self->ended == 0;
}

const HlRecordPlan *
hl_recorder_get_plan (HlRecorder *self)
{
  return self->plan;
}

const char *
hl_recorder_get_output (HlRecorder *self)
{
  return self->output;
}

gint64
hl_recorder_get_elapsed (HlRecorder *self)
{
  return (self->ended ?: g_get_monotonic_time ()) - self->started;
}

char *
hl_recorder_get_printed (HlRecorder *self)
{
  /* A terminal's colours, and what a progress bar has written over. */
  g_autoptr (GRegex) noise
      = g_regex_new ("(*LF)\\e\\[[0-9;?]*[A-Za-z]|^[^\\n]*\\r(?=[^\\n])|[\\x01-\\x08\\x0b-\\x1f]",
                     G_REGEX_MULTILINE, 0, NULL);
  g_autofree char *text = hl_text_make_valid (self->printed->str, (gssize)self->printed->len);

  return g_regex_replace_literal (noise, text, -1, 0, "", 0, NULL);
}

int
hl_recorder_get_exit_status (HlRecorder *self)
{
  return g_subprocess_get_if_exited (self->child) ? g_subprocess_get_exit_status (self->child)
                                                  : 128 + g_subprocess_get_term_sig (self->child);
}

char *
hl_recorder_get_remarks (HlRecorder *self)
{
  GString *text = g_string_new (NULL);
  int status = hl_recorder_get_exit_status (self);
  gboolean was_ended = self->was_stopped || status == 128 + SIGINT;

  if (!was_ended && g_subprocess_get_if_signaled (self->child))
    g_string_append_printf (text,
                            _ ("The program crashed (%s), so the recording ends there. Run it in a "
                               "debugger to find the cause."),
                            g_strsignal (status - 128));
  else if (!was_ended && status != 0)
    g_string_append_printf (
        text,
        _ ("The program ended with status %d, so it may not have done its work. Check its output."),
        status);
  if (self->edited != NULL)
    g_string_append_printf (g_string_append (text, text->len > 0 ? "\n" : ""),
                            _ ("%s was changed after the program was built. Rebuild and record "
                               "again, or costs may stand on the wrong lines."),
                            self->edited);
  return g_string_free (text, FALSE);
}

static void
hl_recorder_finalize (GObject *object)
{
  HlRecorder *self = HL_RECORDER (object);

  g_cancellable_cancel (self->reading);
  g_object_unref (self->reading);
  g_clear_object (&self->child);
  g_string_free (self->printed, TRUE);
  hl_record_plan_free (self->plan);
  g_free (self->output);
  g_free (self->raw);
  g_free (self->snapshot);
  g_free (self->edited);
  G_OBJECT_CLASS (hl_recorder_parent_class)->finalize (object);
}

static void
hl_recorder_class_init (HlRecorderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = hl_recorder_finalize;
  answered_signal = g_signal_new ("answered", HL_TYPE_RECORDER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_ERROR);
  finished_signal = g_signal_new ("finished", HL_TYPE_RECORDER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 1, G_TYPE_ERROR);
}

static void
hl_recorder_init (HlRecorder *self)
{
  self->reading = g_cancellable_new ();
  self->printed = g_string_new (NULL);
}
