#include "formats/perf/hl-perf-data.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "base/hl-text.h"
#include "formats/perf/hl-perf-recording.h"
#include "formats/perf/hl-perf-records.h"
#include "base/hl-file.h"
#include "base/hl-strv.h"

/* The kernel keeps no more of a program's name. */
#define LONGEST_TASK_NAME 15
#define HITS_AHEAD ((gsize)16)

typedef struct
{
  HlBuilder *builder;
  HlStackLog *log;
  HlPerfLabels *labels;
  HlPerfNames *names;
  const HlPerfRecording *recording;
  guint32 part;
  guint64 origin;
  guint32 *threads; /* the log's for each task; HL_NONE until it is needed */
} Build;

/* perf's arguments from the program on, or all if that cannot be told. */
static char *
find_command (const HlPerfRecording *recording)
{
  const char *program = hl_perf_tasks_get_first_program (recording->tasks);
  char **arguments = (char **)recording->header->arguments->pdata;
  guint n_arguments = recording->header->arguments->len;

  for (guint i = 2; i + 1 < n_arguments; i++)
    if (g_str_equal (arguments[i], "--"))
      return g_strjoinv (" ", arguments + i + 1);
    else if (program != NULL && !g_str_equal (arguments[i - 1], "-o")
             && strncmp (hl_path_get_base (arguments[i]), program, LONGEST_TASK_NAME) == 0)
      return g_strjoinv (" ", arguments + i);
  if (n_arguments > 2 && program != NULL)
    return g_strdup (arguments[n_arguments - 1]);
  return n_arguments > 0 ? g_strjoinv (" ", arguments) : NULL;
}

static void
describe_part (const Build *self)
{
  const HlPerfFileHeader *header = self->recording->header;
  g_autofree char *command = find_command (self->recording);
  g_autofree char *line
      = command != NULL ? g_strjoinv (" ", (char **)header->arguments->pdata) : NULL;

  hl_perf_labels_describe (self->labels, self->part, "cmdline", command);
  hl_perf_labels_describe (self->labels, self->part, "perf version", header->version);
  hl_perf_labels_describe (self->labels, self->part, "hostname", header->host);
  hl_perf_labels_describe (self->labels, self->part, "os release", header->release);
  hl_perf_labels_describe (self->labels, self->part, "cpudesc", header->processor);
  hl_perf_labels_describe (self->labels, self->part, "recorded with", line);
}

static guint64
find_origin (const HlPerfRecording *recording)
{
  guint64 origin = G_MAXUINT64;

  for (guint i = 0; i < recording->hits->len; i++)
    origin = MIN (origin, g_array_index (recording->hits, HlPerfHit, i).time ?: G_MAXUINT64);
  for (guint i = 0; i < recording->spans->len; i++)
    origin = MIN (origin, g_array_index (recording->spans, HlPerfSpan, i).start);
  return origin;
}

static guint64
shift_time (const Build *self, guint64 time)
{
  return time > self->origin && time < HL_PERF_FIRST_MADE_UP_TIME ? time - self->origin : 0;
}

/* HL_NONE if the recording names no threads. */
static guint32
get_thread (const Build *self, guint32 index)
{
  const HlPerfTask *task = g_ptr_array_index (hl_perf_tasks_list (self->recording->tasks), index);

  if (self->threads[index] != HL_NONE || (task->tid == HL_NONE && task->name == NULL))
    return self->threads[index];
  self->threads[index]
      = hl_perf_labels_find_thread (self->labels, task->name ?: "", strlen (task->name ?: ""), TRUE,
                                    (gint32)task->tid, (gint32)task->pid);
  if (hl_perf_task_get_executable (task) != NULL)
    hl_stack_log_set_executable (self->log, self->threads[index],
                                 hl_perf_task_get_executable (task));
  return self->threads[index];
}

static void
add_hits (const Build *self)
{
  const HlPerfRecording *recording = self->recording;
  g_autofree guint32 *events = g_new (guint32, recording->header->events->len);

  for (guint32 i = 0; i < recording->header->events->len; i++)
    {
      const HlPerfEvent *event = hl_perf_file_header_get_event (recording->header, i);

      events[i]
          = event->is_dummy ? HL_NONE : hl_perf_labels_add_event (self->labels, event->name, TRUE);
    }
  for (guint i = 0; i < recording->hits->len; i++)
    {
      const HlPerfHit *hit = &g_array_index (recording->hits, HlPerfHit, i);
      HlSampleGroup group = { shift_time (self, hit->time), 1, hit->period };

      if (i + 2 * HITS_AHEAD < recording->hits->len)
        hl_perf_names_prefetch (self->names, hit[2 * HITS_AHEAD].stack, hit[HITS_AHEAD].stack);
      hl_perf_names_place_group (self->names, hit->stack, &group);
      hl_stack_log_add_group (self->log, hl_perf_get_log_kind (hit->time), events[hit->event],
                              get_thread (self, hit->task), group);
    }
}

static void
add_wait (const Build *self, const HlPerfSpan *span, guint32 event, guint32 thread)
{
  HlSampleGroup group
      = { shift_time (self, span->start), span->end - span->start, 1, HL_NO_ADDRESS };

  if (span->hit != HL_NONE)
    hl_perf_names_place_group (
        self->names, g_array_index (self->recording->hits, HlPerfHit, span->hit).stack, &group);
  else
    {
      guint32 name = hl_builder_intern (self->builder, "[waiting]", -1);
      guint32 function = hl_builder_add_function (self->builder, name, HL_NONE, HL_NONE, 0);

      hl_builder_set_function_other (self->builder, function);
      group.stack = hl_builder_add_frame (self->builder, HL_NONE, function, HL_NONE, 0, FALSE);
    }
  hl_stack_log_add_group (self->log, HL_LOG_SPANS, event, thread, group);
}

static void
add_spans (const Build *self)
{
  const GArray *spans = self->recording->spans;
  guint32 waiting
      = spans->len > 0 ? hl_perf_labels_add_event (self->labels, HL_WAITING_EVENT, TRUE) : HL_NONE;

  for (guint i = 0; i < spans->len; i++)
    {
      const HlPerfSpan *span = &g_array_index (spans, HlPerfSpan, i);
      guint32 thread = get_thread (self, span->task);

      if (thread == HL_NONE || span->end >= HL_PERF_FIRST_MADE_UP_TIME)
        continue;
      hl_stack_log_add_state (self->log, thread, span->state, shift_time (self, span->start),
                              shift_time (self, span->end));
      if (span->state == HL_STATE_BLOCKED)
        add_wait (self, span, waiting, thread);
    }
}

static void
build (Build *self)
{
  guint n_tasks = hl_perf_tasks_list (self->recording->tasks)->len;
  g_autofree guint32 *threads = self->threads = g_new (guint32, n_tasks);

  for (guint i = 0; i < n_tasks; i++)
    threads[i] = HL_NONE;
  self->origin = find_origin (self->recording);
  describe_part (self);
  if (self->recording->chains->has_callers)
    {
      hl_builder_add_features (self->builder, HL_HAS_FULL_STACKS);
      hl_builder_add_caveats (self->builder, HL_CAVEAT_SAMPLED_CALLS);
    }
  hl_perf_branches_build (self->recording->branches, self->names, self->builder);
  add_hits (self);
  add_spans (self);
}

/* Where to look for binaries: what the user gave, and what a recording has kept. */
static char **
list_places (HlReader *reader)
{
  char **places = hl_reader_list_side_files (reader);
  const char *kept = hl_reader_get_kept_folder (reader);

  if (kept != NULL && g_file_test (kept, G_FILE_TEST_IS_DIR))
    hl_strv_add (&places, HL_STRV (kept));
  return places;
}

gboolean
hl_perf_data_read (
    HlReader *reader, HlInput *input, HlPerfLabels *labels, HlPerfNames *names, GError **error)
{
  HlBuilder *builder = hl_reader_get_builder (reader);
  GCancellable *cancellable = hl_reader_get_cancellable (reader);
  g_auto (GStrv) places = list_places (reader);
  g_autoptr (GBytes) bytes = hl_input_map (input, error);
  g_autoptr (HlPerfFileHeader) header = NULL;
  g_autoptr (HlPerfRecording) recording = NULL;
  const GPtrArray *objects;
  const char *problem;
  HlStackLog *log = hl_stack_log_get (reader);

  if (bytes == NULL)
    return FALSE;
  header = hl_perf_file_header_read (bytes, &problem);
  if (header == NULL)
    return hl_input_fail (input, error, HL_ERROR_DAMAGED, "%s", problem);

  recording = hl_perf_recording_new (header, hl_input_get_path (input), places, cancellable);
  hl_perf_records_foreach (input, bytes, header, builder, cancellable, hl_perf_recording_add,
                           recording);
  hl_perf_recording_end (recording);
  if (header->events->len == 0)
    return hl_input_fail (input, error, HL_ERROR_DAMAGED,
                          _ ("the header is damaged: it describes no event"));

  if (recording->tally.n_samples == 0 && recording->tally.n_unreadable > 0)
    return hl_input_fail (input, error, HL_ERROR_DAMAGED, _ ("all of its samples are damaged"));

  objects = hl_perf_objects_list (recording->objects);
  hl_perf_branches_decode (recording->branches, objects);
  hl_perf_names_look_up (names, recording->chains, objects, cancellable);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;

  hl_perf_warn (input, builder, &recording->tally, recording->chains, names, objects);
  build (&(Build){ builder, log, labels, names, recording, hl_stack_log_begin_part (log, input) });
  return hl_stack_log_end (log, error);
}
