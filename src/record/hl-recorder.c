#include "record/hl-recorder.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <unistd.h>

#include "base/hl-text.h"
#include "record/hl-recording-job.h"

#define MAX_PRINTED_BYTES 32768

struct _HlRecorder
{
  GObject parent_instance;

  HlRecordingJob job;
  gboolean is_asking; /* a request has yet to be answered */
  int printed_fd;     /* the other end of the job's console; else -1 */
  guint printed_watch;
  GString *printed;
};

G_DEFINE_FINAL_TYPE (HlRecorder, hl_recorder, G_TYPE_OBJECT)

typedef enum
{
  ANNOUNCED,
  ANSWERED,
  STALLED,
  FINISHED,
  N_SIGNALS,
} Signal;

static guint signals[N_SIGNALS];

/* A signal on its way from the job's thread. */
typedef struct
{
  HlRecorder *self;
  Signal signal;
  char *text;
  char **list;
  GError *error;
} News;

/* One buffer's worth, so that a program that prints without end cannot hold up the window. */
static gboolean
read_printed (int fd, GIOCondition condition, gpointer data)
{
  HlRecorder *self = data;
  char bytes[2 * MAX_PRINTED_BYTES];
  gssize length = read (fd, bytes, sizeof bytes);

  g_string_append_len (self->printed, bytes, MAX (length, 0));
  if (self->printed->len > MAX_PRINTED_BYTES)
    g_string_erase (self->printed, 0, (gssize)self->printed->len - MAX_PRINTED_BYTES);
  return G_SOURCE_CONTINUE;
}

static void
deliver (gpointer data)
{
  g_autofree News *news = data;
  g_autoptr (HlRecorder) self = news->self;

  self->is_asking &= news->signal != ANSWERED;
  if (news->signal == ANNOUNCED)
    g_signal_emit (self, signals[ANNOUNCED], 0, news->text, news->list);
  else if (news->signal == ANSWERED)
    g_signal_emit (self, signals[ANSWERED], 0, news->text, news->error);
  else if (news->signal == STALLED)
    g_signal_emit (self, signals[STALLED], 0, news->text);
  else
    {
      if (self->printed_fd >= 0)
        read_printed (self->printed_fd, G_IO_IN, self);
      self->job.state = HL_RECORDER_FINISHED;
      g_signal_emit (self, signals[FINISHED], 0, news->error);
    }
  g_free (news->text);
  g_strfreev (news->list);
  g_clear_error (&news->error);
}

/* Takes the reference to its recorder. */
static void
send_news (const News *news)
{
  g_idle_add_once (deliver, g_memdup2 (news, sizeof *news));
}

static void
on_announced (gpointer self, const char *command, char **warnings)
{
  send_news (&(News){ g_object_ref (self), ANNOUNCED, g_strdup (command), g_strdupv (warnings) });
}

static void
on_answered (gpointer self, const char *path, const GError *error)
{
  send_news (&(News){ g_object_ref (self), ANSWERED, g_strdup (path),
                      .error = error != NULL ? g_error_copy (error) : NULL });
}

static void
on_stalled (gpointer self, const char *text)
{
  send_news (&(News){ g_object_ref (self), STALLED, g_strdup (text) });
}

static gpointer
work (gpointer data)
{
  HlRecorder *self = data;
  GError *error = NULL;

  hl_recording_job_run (&self->job, &error);
  send_news (&(News){ self, FINISHED, .error = error });
  return NULL;
}

static gboolean
open_console (HlRecorder *self, GError **error)
{
  int ends[2];

  if (!g_unix_open_pipe (ends, FD_CLOEXEC, error))
    return FALSE;
  self->printed_fd = ends[0];
  self->job.console = ends[1];
  g_unix_set_fd_nonblocking (ends[0], TRUE, NULL);
  self->printed_watch
      = g_unix_fd_add_full (G_PRIORITY_DEFAULT_IDLE, ends[0], G_IO_IN, read_printed, self, NULL);
  return TRUE;
}

HlRecorder *
hl_recorder_start (const HlRecordPlan *plan, const char *output)
{
  HlRecorder *self = g_object_new (HL_TYPE_RECORDER, NULL);
  GError *error = NULL;

  self->job.plan = hl_record_plan_copy (plan);
  self->job.output = g_strdup (output);
  self->job.state = plan->build != NULL ? HL_RECORDER_BUILDING : HL_RECORDER_RUNNING;
  if (output != NULL || open_console (self, &error))
    g_thread_unref (g_thread_new ("recorder", work, g_object_ref (self)));
  else
    send_news (&(News){ g_object_ref (self), FINISHED, .error = error });
  return self;
}

static void
request (HlRecorder *self, HlRequest kind)
{
  g_async_queue_push (self->job.requests, GINT_TO_POINTER (kind));
}

void
hl_recorder_stop (HlRecorder *self)
{
  request (self, HL_REQUEST_STOP);
}

void
hl_recorder_note_interrupt (HlRecorder *self)
{
  request (self, HL_REQUEST_INTERRUPT);
}

gboolean
hl_recorder_has_requests (HlRecorder *self)
{
  return self->job.has_requests && self->job.state != HL_RECORDER_FINISHED;
}

gboolean
hl_recorder_takes_requests (HlRecorder *self)
{
  return self->job.has_requests && self->job.state == HL_RECORDER_RUNNING && !self->is_asking;
}

static void
ask (HlRecorder *self, HlRequest kind)
{
  if (!hl_recorder_takes_requests (self))
    return;
  self->is_asking = TRUE;
  request (self, kind);
}

void
hl_recorder_look (HlRecorder *self)
{
  ask (self, HL_REQUEST_LOOK);
}

void
hl_recorder_zero (HlRecorder *self)
{
  ask (self, HL_REQUEST_ZERO);
}

HlRecorderState
hl_recorder_get_state (HlRecorder *self)
{
  return self->job.state;
}

guint
hl_recorder_get_run_number (HlRecorder *self)
{
  return self->job.run_number;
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

const HlRecordPlan *
hl_recorder_get_plan (HlRecorder *self)
{
  return self->job.plan;
}

const char *
hl_recorder_get_output (HlRecorder *self)
{
  return self->job.output;
}

int
hl_recorder_get_exit_status (HlRecorder *self)
{
  return self->job.exit_status;
}

const char *const *
hl_recorder_get_remarks (HlRecorder *self)
{
  return (const char *const *)self->job.remarks;
}

static void
hl_recorder_finalize (GObject *object)
{
  HlRecorder *self = HL_RECORDER (object);

  g_clear_handle_id (&self->printed_watch, g_source_remove);
  if (self->printed_fd >= 0)
    {
      close (self->printed_fd);
      close (self->job.console);
    }
  g_string_free (self->printed, TRUE);
  g_async_queue_unref (self->job.requests);
  hl_record_plan_free (self->job.plan);
  g_free (self->job.output);
  g_strfreev (self->job.remarks);
  G_OBJECT_CLASS (hl_recorder_parent_class)->finalize (object);
}

static void
hl_recorder_class_init (HlRecorderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = hl_recorder_finalize;
  signals[ANNOUNCED] = g_signal_new ("announced", HL_TYPE_RECORDER, G_SIGNAL_RUN_LAST, 0, NULL,
                                     NULL, NULL, G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_STRV);
  signals[ANSWERED] = g_signal_new ("answered", HL_TYPE_RECORDER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                    NULL, G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_ERROR);
  signals[STALLED] = g_signal_new ("stalled", HL_TYPE_RECORDER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  signals[FINISHED] = g_signal_new ("finished", HL_TYPE_RECORDER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                    NULL, G_TYPE_NONE, 1, G_TYPE_ERROR);
}

static void
hl_recorder_init (HlRecorder *self)
{
  self->job.console = self->printed_fd = -1;
  self->job.requests = g_async_queue_new ();
  self->job.announced = on_announced;
  self->job.answered = on_answered;
  self->job.stalled = on_stalled;
  self->job.data = self;
  self->printed = g_string_new (NULL);
}
