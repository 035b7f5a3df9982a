#include "formats/common/hl-stack-log.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "base/hl-index-table.h"

#define LOG_KEY "hl-stack-log"

typedef struct
{
  HlThread thread;
  const char *id;
  guint32 index; /* the builder's; HL_NONE without a cost */
} Thread;

struct _HlStackLog
{
  HlBuilder *builder;
  HlInput *input;
  char *name; /* outlives that */
  HlStackLog *base;
  guint32 part; /* HL_NONE until the base needs one */
  HlIndexTable thread_index;
  GArray *threads;
  HlIndexTable tracks;       /* in step with the builder's */
  HlIndexTable state_tracks; /* likewise */
  gboolean has_counts;
  guint32 last_tracks[HL_N_LOG_KINDS];
  const char *problem;
};

static HlStackLog *
log_new (HlBuilder *builder)
{
  HlStackLog *self = g_new0 (HlStackLog, 1);

  self->builder = builder;
  self->part = HL_NONE;
  self->threads = g_array_new (FALSE, FALSE, sizeof (Thread));
  hl_builder_add_features (builder, HL_HAS_SAMPLES);
  return self;
}

static void
log_free (gpointer data)
{
  HlStackLog *self = data;

  g_clear_pointer (&self->base, log_free);
  hl_index_table_clear (&self->thread_index);
  hl_index_table_clear (&self->tracks);
  hl_index_table_clear (&self->state_tracks);
  g_array_unref (self->threads);
  g_free (self->name);
  g_free (self);
}

HlStackLog *
hl_stack_log_get (HlReader *reader)
{
  HlStackLog *self = g_object_get_data (G_OBJECT (reader), LOG_KEY);

  if (self == NULL)
    g_object_set_data_full (G_OBJECT (reader), LOG_KEY,
                            self = log_new (hl_reader_get_builder (reader)), log_free);
  return self;
}

guint32
hl_stack_log_begin_part (HlStackLog *self, HlInput *input)
{
  self->input = input;
  g_free (self->name);
  self->name = g_strdup (hl_input_get_name (input));
  self->part = hl_builder_begin_part (self->builder, hl_input_get_base_name (input));
  if (self->base != NULL)
    self->base->part = HL_NONE;
  return self->part;
}

HlStackLog *
hl_stack_log_begin (HlReader *reader, HlInput *input)
{
  HlStackLog *self = hl_stack_log_get (reader);

  hl_builder_add_features (self->builder, HL_HAS_FULL_STACKS);
  hl_stack_log_begin_part (self, input);
  return self;
}

void
hl_stack_log_resume_part (HlStackLog *self, guint32 part)
{
  self->part = part;
}

HlStackLog *
hl_stack_log_get_base (HlStackLog *self)
{
  if (self->base == NULL)
    {
      self->base = log_new (hl_builder_get_base (self->builder));
      hl_builder_add_features (self->base->builder, HL_HAS_FULL_STACKS);
    }
  if (self->base->part == HL_NONE)
    self->base->part
        = hl_builder_begin_part (self->base->builder, hl_input_get_base_name (self->input));
  return self->base;
}

HlBuilder *
hl_stack_log_get_builder (HlStackLog *self)
{
  return self->builder;
}

gboolean
hl_stack_log_end (HlStackLog *self, GError **error)
{
  const char *problem = self->problem ?: self->base != NULL ? self->base->problem : NULL;

  return problem == NULL || hl_input_fail (self->input, error, HL_ERROR_LIMIT, "%s", problem);
}

static void
tell_threads_apart (HlStackLog *self)
{
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint pass = 0; pass < 2; pass++)
    for (guint i = 0; i < self->threads->len; i++)
      {
        const Thread *each = &g_array_index (self->threads, Thread, i);
        guint count = GPOINTER_TO_UINT (g_hash_table_lookup (counts, each->thread.name));
        g_autofree char *name = NULL;

        if (each->index != HL_NONE && pass == 0)
          g_hash_table_insert (counts, (gpointer)each->thread.name, GUINT_TO_POINTER (count + 1));
        else if (each->index != HL_NONE && count > 1)
          {
            name = g_strdup_printf ("%s (%s)", each->thread.name, each->id);
            hl_builder_get_thread (self->builder, each->index)->name
                = hl_builder_keep (self->builder, name, -1);
          }
      }
}

gboolean
hl_stack_log_finish_reader (HlReader *reader, GError **error)
{
  for (HlStackLog *log = g_object_get_data (G_OBJECT (reader), LOG_KEY); log != NULL;
       log = log->base)
    {
      if (log->problem != NULL)
        {
          g_set_error_literal (error, HL_ERROR, HL_ERROR_LIMIT, log->problem);
          return FALSE;
        }
      tell_threads_apart (log);
    }
  return TRUE;
}

gboolean
hl_stack_log_require_costs (HlStackLog *self, const char *message, GError **error)
{
  if (self->tracks.size > 0 || self->state_tracks.size > 0
      || (self->base != NULL && self->base->tracks.size > 0))
    return TRUE;
  g_set_error (error, HL_ERROR, HL_ERROR_DAMAGED, "%s: %s", self->name, message);
  return FALSE;
}

guint32
hl_stack_log_add_event (HlStackLog *self, const char *name, HlUnit unit)
{
  guint32 event = hl_builder_add_event (self->builder, name);

  if (event == HL_NONE)
    self->problem = _ ("a profile can have at most 256 events");
  else
    {
      hl_builder_get_event (self->builder, event)->unit = unit;
      hl_builder_get_event (self->builder, event)->unit_scale = 1;
    }
  return event;
}

guint32
hl_stack_log_add_thread (HlStackLog *self, const char *name, const char *id)
{
  guint32 index
      = hl_index_table_intern (&self->thread_index, hl_builder_intern (self->builder, name, -1),
                               hl_builder_intern (self->builder, id, -1));

  if (index == self->threads->len)
    g_array_append_vals (self->threads,
                         &(Thread){ { hl_builder_keep (self->builder, name, -1) },
                                    hl_builder_keep (self->builder, id, -1),
                                    HL_NONE },
                         1);
  return index;
}

/* Good until the next one is added. */
static HlThread *
get_described (HlStackLog *self, guint32 thread)
{
  Thread *known = &g_array_index (self->threads, Thread, thread);

  return known->index != HL_NONE ? hl_builder_get_thread (self->builder, known->index)
                                 : &known->thread;
}

void
hl_stack_log_set_executable (HlStackLog *self, guint32 thread, const char *path)
{
  get_described (self, thread)->executable = hl_builder_keep (self->builder, path, -1);
}

void
hl_stack_log_describe_thread (HlStackLog *self,
                              guint32 thread,
                              const char *process,
                              gboolean is_idle)
{
  HlThread *described = get_described (self, thread);

  described->process = process != NULL ? hl_builder_keep (self->builder, process, -1) : NULL;
  described->is_idle = is_idle;
}

guint32
hl_stack_log_add_unknown (HlStackLog *self, guint32 caller, guint32 object)
{
  guint32 function = hl_builder_add_function (
      self->builder, hl_builder_intern (self->builder, "[unknown]", -1), HL_NONE, object, 0);

  hl_builder_set_function_other (self->builder, function);
  return hl_builder_add_frame (self->builder, caller, function, HL_NONE, 0, FALSE);
}

/* The builder's thread. */
static guint32
use_thread (HlStackLog *self, guint32 index)
{
  Thread *thread;

  if (index == HL_NONE)
    return HL_NONE;
  thread = &g_array_index (self->threads, Thread, index);
  if (thread->index == HL_NONE)
    {
      thread->index = hl_builder_add_thread (self->builder, thread->thread.name);
      *hl_builder_get_thread (self->builder, thread->index) = thread->thread;
    }
  return thread->index;
}

static void
add_track (HlStackLog *self, HlLogKind kind, guint32 event, guint32 thread)
{
  guint32 track = hl_builder_add_track (self->builder, self->part, use_thread (self, thread), event,
                                        kind == HL_LOG_SPANS);

  if (kind == HL_LOG_TIMELESS)
    hl_builder_set_track_timeless (self->builder, track);
  else if (kind == HL_LOG_ENTRIES)
    hl_builder_set_track_entries (self->builder, track);
  else if (kind != HL_LOG_SAMPLES)
    hl_builder_set_track_uncounted (self->builder, track);
}

/* Inlined, as a group that is built and then copied stalls the processor. */
G_ALWAYS_INLINE static inline gboolean
add_group (HlStackLog *self, HlLogKind kind, guint32 event, guint32 thread, HlSampleGroup group)
{
  HlIndexKey key = { hl_pair (self->part, thread), hl_pair (event, kind) };
  guint32 n_tracks = self->tracks.size, track;

  if (group.count == 0 || self->problem != NULL)
    return self->problem == NULL;
  track = self->last_tracks[kind];
  if (track >= n_tracks || self->tracks.keys[track].first != key.first
      || self->tracks.keys[track].second != key.second)
    track = self->last_tracks[kind] = hl_index_table_intern (&self->tracks, key.first, key.second);
  if (track == n_tracks)
    add_track (self, kind, event, thread);
  if (group.stack == HL_NONE)
    group.stack = hl_stack_log_add_unknown (self, HL_NONE, HL_NONE);
  if (group.weight == HL_COST_MAX || !hl_builder_add_samples (self->builder, track, &group))
    self->problem = _ ("the costs add up to more than 64 bits can hold");
  return self->problem == NULL;
}

gboolean
hl_stack_log_add_group (
    HlStackLog *self, HlLogKind kind, guint32 event, guint32 thread, HlSampleGroup group)
{
  return add_group (self, kind, event, thread, group);
}

void
hl_stack_log_add_state (
    HlStackLog *self, guint32 thread, HlThreadState state, guint64 start, guint64 end)
{
  guint32 n_tracks = self->state_tracks.size;
  guint32 track = hl_index_table_intern (&self->state_tracks, self->part, thread);

  if (track == n_tracks)
    hl_builder_add_state_track (self->builder, self->part, use_thread (self, thread));
  hl_builder_add_state (self->builder, track, state, start, end);
}

void
hl_stack_log_count (HlStackLog *self, guint32 thread, guint32 frame, guint64 time, guint64 count)
{
  if (count > 0 && !self->has_counts)
    {
      self->has_counts = TRUE;
      hl_builder_set_count_event (self->builder,
                                  hl_stack_log_add_event (self, "samples", HL_UNIT_COUNT));
    }
  add_group (self, HL_LOG_SAMPLES, HL_NONE, thread,
             (HlSampleGroup){ time, count, 0, HL_NO_ADDRESS, frame });
}

void
hl_stack_log_weigh (
    HlStackLog *self, guint32 event, guint32 thread, guint32 frame, guint64 time, HlCost cost)
{
  add_group (self, HL_LOG_WEIGHTS, event, thread,
             (HlSampleGroup){ time, cost > 0, cost, HL_NO_ADDRESS, frame });
}

void
hl_stack_log_time (
    HlStackLog *self, guint32 event, guint32 thread, guint32 frame, guint64 start, guint64 length)
{
  add_group (self, HL_LOG_SPANS, event, thread,
             (HlSampleGroup){ start, length, 1, HL_NO_ADDRESS, frame });
}

void
hl_stack_log_enter (HlStackLog *self, guint32 event, guint32 thread, guint32 frame, guint64 time)
{
  add_group (self, HL_LOG_ENTRIES, event, thread,
             (HlSampleGroup){ time, 1, 0, HL_NO_ADDRESS, frame });
}
