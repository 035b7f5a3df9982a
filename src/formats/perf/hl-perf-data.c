#include "formats/perf/hl-perf-data.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "base/hl-text.h"
#include "formats/perf/hl-perf-recording.h"
#include "formats/perf/hl-perf-records.h"
#include "base/hl-file.h"
#include "base/hl-strv.h"

/* A wait is added in steps of this many nanoseconds, so that a time filter can cut it. */
#define WAITING_STEP 100000
/* The kernel keeps no more of a program's name. */
#define LONGEST_TASK_NAME 15

/* The builder's indexes for a task, each HL_NONE until it is needed. */
typedef struct
{
  guint32 thread;
  guint32 states;
  guint32 waits;
} Task;

typedef struct
{
  HlBuilder *builder;
  HlPerfTracks *tracks;
  HlPerfNames *names;
  const HlPerfRecording *recording;
  guint32 part;
  guint64 origin;
  Task *tasks;
  guint32 *events;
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

  hl_perf_tracks_describe (self->tracks, self->part, "cmdline", command);
  hl_perf_tracks_describe (self->tracks, self->part, "perf version", header->version);
  hl_perf_tracks_describe (self->tracks, self->part, "hostname", header->host);
  hl_perf_tracks_describe (self->tracks, self->part, "os release", header->release);
  hl_perf_tracks_describe (self->tracks, self->part, "cpudesc", header->processor);
  hl_perf_tracks_describe (self->tracks, self->part, "recorded with", line);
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

static Task *
get_task (const Build *self, guint32 index)
{
  const HlPerfTask *task = g_ptr_array_index (hl_perf_tasks_list (self->recording->tasks), index);
  Task *known = &self->tasks[index];

  if (known->thread == HL_NONE && (task->tid != HL_NONE || task->name != NULL))
    known->thread
        = hl_perf_tracks_find_thread (self->tracks, task->name ?: "", strlen (task->name ?: ""),
                                      TRUE, (gint32)task->tid, (gint32)task->pid);
  return known;
}

static gboolean
add_group (const Build *self, guint32 track, const HlSampleGroup *group, GError **error)
{
  if (group->weight < HL_COST_MAX && hl_builder_add_samples (self->builder, track, group))
    return TRUE;
  g_set_error_literal (error, HL_ERROR, HL_ERROR_LIMIT,
                       _ ("the periods add up to more than 64 bits can hold"));
  return FALSE;
}

static gboolean
add_hits (const Build *self, GError **error)
{
  const HlPerfRecording *recording = self->recording;

  for (guint32 i = 0; i < recording->header->events->len; i++)
    {
      const HlPerfEvent *event = hl_perf_file_header_get_event (recording->header, i);

      self->events[i] = HL_NONE;
      if (!event->is_dummy
          && !hl_perf_tracks_add_event (self->tracks, event->name, TRUE, &self->events[i], error))
        return FALSE;
    }
  for (guint i = 0; i < recording->hits->len; i++)
    {
      const HlPerfHit *hit = &g_array_index (recording->hits, HlPerfHit, i);
      HlSampleGroup group = { shift_time (self, hit->time), 1, hit->period };
      guint32 track
          = hl_perf_tracks_find (self->tracks, self->part, get_task (self, hit->task)->thread,
                                 self->events[hit->event], hit->time);

      hl_perf_names_place_group (self->names, hit->stack, &group);
      if (!add_group (self, track, &group, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
add_wait (const Build *self, const HlPerfSpan *span, guint32 event, GError **error)
{
  Task *task = get_task (self, span->task);
  guint64 length = span->end - span->start;
  HlSampleGroup group
      = { shift_time (self, span->start), length / WAITING_STEP, WAITING_STEP, HL_NO_ADDRESS };
  HlSampleGroup rest;

  if (task->waits == HL_NONE)
    {
      task->waits
          = hl_builder_add_track (self->builder, self->part, task->thread, event, WAITING_STEP);
      hl_builder_set_track_uncounted (self->builder, task->waits);
    }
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

  rest = (HlSampleGroup){ group.time + group.count * WAITING_STEP, length % WAITING_STEP > 0,
                          length % WAITING_STEP, group.address, group.stack };
  return add_group (self, task->waits, &group, error)
         && add_group (self, task->waits, &rest, error);
}

static gboolean
add_spans (const Build *self, GError **error)
{
  const GArray *spans = self->recording->spans;
  guint32 waiting = HL_NONE;

  if (spans->len > 0
      && !hl_perf_tracks_add_event (self->tracks, HL_WAITING_EVENT, TRUE, &waiting, error))
    return FALSE;
  for (guint i = 0; i < spans->len; i++)
    {
      const HlPerfSpan *span = &g_array_index (spans, HlPerfSpan, i);
      Task *task = get_task (self, span->task);

      if (task->thread == HL_NONE || span->end >= HL_PERF_FIRST_MADE_UP_TIME)
        continue;
      if (task->states == HL_NONE)
        task->states = hl_builder_add_state_track (self->builder, self->part, task->thread);
      hl_builder_add_state (self->builder, task->states, span->state,
                            shift_time (self, span->start), shift_time (self, span->end));
      if (span->state == HL_STATE_BLOCKED && !add_wait (self, span, waiting, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
build (Build *self, GError **error)
{
  guint n_tasks = hl_perf_tasks_list (self->recording->tasks)->len;
  g_autofree Task *tasks = self->tasks = g_new (Task, n_tasks);
  g_autofree guint32 *events = self->events = g_new (guint32, self->recording->header->events->len);

  for (guint i = 0; i < n_tasks; i++)
    tasks[i] = (Task){ HL_NONE, HL_NONE, HL_NONE };
  self->origin = find_origin (self->recording);
  describe_part (self);
  if (self->recording->chains->has_callers)
    {
      hl_builder_add_features (self->builder, HL_HAS_FULL_STACKS);
      hl_builder_add_caveats (self->builder, HL_CAVEAT_SAMPLED_CALLS);
    }
  hl_perf_branches_build (self->recording->branches, self->names, self->builder);
  return add_hits (self, error) && add_spans (self, error);
}

/* Where to look for binaries: what the user gave, and what a recording has kept. */
static char **
list_places (HlReader *reader, HlInput *input)
{
  char **places = hl_reader_list_side_files (reader);
  g_autofree char *kept = g_strconcat (hl_input_get_path (input), HL_KEPT_FILES_SUFFIX, NULL);

  if (kept != NULL && g_file_test (kept, G_FILE_TEST_IS_DIR))
    hl_strv_add (&places, HL_STRV (kept));
  return places;
}

gboolean
hl_perf_data_read (
    HlReader *reader, HlInput *input, HlPerfTracks *tracks, HlPerfNames *names, GError **error)
{
  HlBuilder *builder = hl_reader_get_builder (reader);
  GCancellable *cancellable = hl_reader_get_cancellable (reader);
  g_auto (GStrv) places = list_places (reader, input);
  g_autoptr (GBytes) bytes = hl_input_map (input, error);
  g_autoptr (HlPerfFileHeader) header = NULL;
  g_autoptr (HlPerfRecording) recording = NULL;
  g_autoptr (GError) fault = NULL;
  const GPtrArray *objects;
  const char *problem;
  Build self;

  if (bytes == NULL)
    return FALSE;
  header = hl_perf_file_header_read (bytes, &problem);
  if (header == NULL)
    return hl_input_fail (input, error, HL_ERROR_DAMAGED, "%s", problem);

  recording = hl_perf_recording_new (header, places, cancellable);
  hl_perf_records_foreach (input, bytes, header, builder, cancellable, hl_perf_recording_add,
                           recording);
  hl_perf_recording_end (recording);
  if (header->events->len == 0)
    return hl_input_fail (input, error, HL_ERROR_DAMAGED,
                          _ ("the header is damaged: it describes no event"));

  objects = hl_perf_objects_wait (recording->objects);
  hl_perf_branches_decode (recording->branches, objects);
  hl_perf_names_look_up (names, recording->chains, objects, cancellable);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;

  hl_perf_warn (input, builder, &recording->tally, recording->chains, objects);
  self = (Build){ builder, tracks, names, recording,
                  hl_builder_begin_part (builder, hl_input_get_base_name (input)) };
  return build (&self, &fault) || hl_input_fail (input, error, fault->code, "%s", fault->message);
}
