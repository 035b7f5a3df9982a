#include <glib/gi18n.h>

#include "base/hl-string-batch.h"
#include "formats/common/hl-json-files.h"
#include "formats/trace/hl-trace-threads.h"

G_DECLARE_FINAL_TYPE (HlTraceReader, hl_trace_reader, HL, TRACE_READER, HlReader)

/* Reads Chrome's trace events. */
struct _HlTraceReader
{
  HlReader parent_instance;

  HlTraceCosts costs; /* of all its files */
};

G_DEFINE_FINAL_TYPE (HlTraceReader, hl_trace_reader, HL_TYPE_READER)

/* The first of the ids. */
enum
{
  EMPTY,
  ZERO,
  UNKNOWN,
  SOURCE,
  TRACE,
  CRITICAL_PATH,
  PY_SPY,
};
static const char *const known_ids[]
    = { "", "0", "[unknown]", "Source", "Trace", "critical path component", "py-spy" };

#define N_RECENT_IDS 256

typedef struct
{
  guint64 word; /* a short text */
  guint32 id;
} RecentId;

#define BATCH_LENGTH 32
#define NAME_ROOM 128
/* As a name: its text is the next of the batch. */
#define IN_BATCH (HL_NONE - 1)

/* Spans whose names are yet to be interned, which is quicker for many at once. */
typedef struct
{
  guint length;
  HlBatchedString names[BATCH_LENGTH];
  char texts[BATCH_LENGTH][NAME_ROOM];
  guint32 threads[BATCH_LENGTH];
  guint indexes[BATCH_LENGTH]; /* among the thread's spans */
} Batch;

typedef struct
{
  HlTraceThreads all;
  HlJsonIn *json;
  HlIndexTable async_ids;
  GString *detail; /* of the event being read */
  GString *file;   /* of the latest that had one */
  RecentId recent_ids[N_RECENT_IDS];
  Batch batch;
} Trace;

typedef struct
{
  char phase;
  guint32 name;
  guint32 category;
  guint32 pid;
  guint32 tid;
  guint32 id;
  guint32 scope;
  gboolean is_local; /* its id is only that of its process */
  guint32 stack;
  gint64 time;
  gint64 length;
  gboolean has_length;
  gboolean is_sum;
  guint32 given_name; /* in its arguments, as is the line */
  guint32 line;
  HlV8Profile *profile;
} Event;

static gboolean
hl_trace_reader_recognize (const char *head, gsize length)
{
  return hl_json_head_has_key (head, length, 1, "traceEvents")
         || hl_json_head_has_key (head, length, 1, "stackFrames")
         || hl_json_head_has_key (head, length, 2, "dataOrigin")
         || (head[strspn (head, " \t\r\n")] == '[' && hl_json_head_has_key (head, length, 2, "ph"));
}

static inline guint32
read_id (Trace *self)
{
  const char *text = hl_json_in_text (self->json);
  guint64 word = hl_load_word (text);
  RecentId *recent = &self->recent_ids[hl_hash_mix (word, 0) % N_RECENT_IDS];

  if (text[sizeof word - 1] != '\0' && text[sizeof word] != '\0')
    return hl_string_table_intern (self->all.ids, text, strlen (text));
  if (G_UNLIKELY (recent->word != word))
    *recent = (RecentId){ word, hl_string_table_intern (self->all.ids, text, strlen (text)) };
  return recent->id;
}

static inline guint32
read_name (Trace *self)
{
  Batch *batch = &self->batch;
  const char *text = hl_json_in_text (self->json);
  gsize length = strlen (text);

  if (length >= NAME_ROOM)
    return hl_string_table_intern (self->all.ids, text, length);
  batch->names[batch->length].bytes = memcpy (batch->texts[batch->length], text, length);
  batch->names[batch->length].length = length;
  return IN_BATCH;
}

static const char *
get_id (const Trace *self, guint32 id)
{
  return hl_trace_threads_get_id (&self->all, id);
}

/* The event's name may follow, so whatever looks like a profile is read. */
static void
read_data (Trace *self, Event *event)
{
  static const char *const keys[]
      = { "cpuProfile", "timeDeltas", "startTime", "endTime", "lines", "columns", NULL };

  hl_json_in_foreach_key (self->json, key)
    if (!g_strv_contains (keys, key))
      hl_json_in_skip (self->json);
    else
      {
        event->profile = event->profile ?: hl_trace_samples_new_profile (self->all.samples);
        hl_v8_profile_read_member (event->profile, self->json, key);
      }
}

static void
read_arguments (Trace *self, Event *event)
{
  hl_json_in_foreach_key (self->json, key)
    if (hl_json_key_is (key, "name") && (event->phase == 'M' || event->phase == '\0'))
      event->given_name = read_id (self);
    else if (hl_json_key_is (key, "data"))
      read_data (self, event);
    else if (hl_json_key_is (key, "detail"))
      g_string_assign (self->detail, hl_json_in_text (self->json));
    else if (hl_json_key_is (key, "filename"))
      g_string_assign (self->file, hl_json_in_text (self->json));
    else if (hl_json_key_is (key, "line"))
      event->line = (guint32)hl_json_in_scaled (self->json, 0) & G_MAXINT32;
    else
      {
        event->is_sum |= hl_json_key_is (key, "avg ms");
        hl_json_in_skip (self->json);
      }
}

static inline gboolean
is_span (char phase)
{
  return phase == 'X' || phase == 'B' || phase == 'E';
}

static void
read_member (Trace *self, const char *key, Event *event)
{
  HlJsonIn *json = self->json;

  if (hl_json_key_is (key, "name"))
    event->name = read_name (self);
  else if (hl_json_key_is (key, "ph"))
    event->phase = *hl_json_in_text (json);
  else if (hl_json_key_is (key, "pid"))
    event->pid = read_id (self);
  else if (hl_json_key_is (key, "tid"))
    event->tid = read_id (self);
  else if (hl_json_key_is (key, "ts"))
    event->time = hl_json_in_scaled (json, 3);
  else if (hl_json_key_is (key, "dur") || (hl_json_key_is (key, "tdur") && !event->has_length))
    {
      event->has_length = *key == 'd';
      event->length = hl_json_in_scaled (json, 3);
    }
  else if (hl_json_key_is (key, "args"))
    read_arguments (self, event);
  else if (hl_json_key_is (key, "cat"))
    event->category = read_id (self);
  else if (hl_json_key_is (key, "sf") && !is_span (event->phase))
    event->stack = read_id (self);
  else if (hl_json_key_is (key, "id") && !is_span (event->phase))
    event->id = read_id (self);
  else if (hl_json_key_is (key, "scope"))
    event->scope = read_id (self);
  else if (hl_json_key_is (key, "id2"))
    {
      hl_json_in_foreach_key (json, inner)
        {
          event->is_local = g_str_equal (inner, "local");
          event->id = read_id (self);
        }
    }
  else
    hl_json_in_skip (json);
}

static Event
read_event (Trace *self)
{
  Event event = { .name = EMPTY,
                  .category = EMPTY,
                  .pid = ZERO,
                  .tid = HL_NONE,
                  .id = HL_NONE,
                  .scope = HL_NONE,
                  .is_local = TRUE,
                  .stack = HL_NONE,
                  .time = HL_TRACE_NO_TIME,
                  .given_name = HL_NONE };

  if (self->detail->len > 0)
    g_string_truncate (self->detail, 0);
  hl_json_in_foreach_key (self->json, key)
    read_member (self, key, &event);
  return event;
}

static guint32
find_own_thread (Trace *self, const Event *event)
{
  return hl_trace_threads_find (&self->all, event->pid,
                                event->tid != HL_NONE ? event->tid : event->pid);
}

static guint32
get_name (const Event *event, gboolean is_end)
{
  return event->name != EMPTY ? event->name : is_end ? HL_NONE : UNKNOWN;
}

/* Clang says what it worked on, such as a header or a template, apart from the kind of work. */
static guint32
intern_clang_name (Trace *self, const Event *event)
{
  if (self->detail->len == 0)
    return get_name (event, FALSE);
  g_string_prepend (g_string_prepend_c (self->detail, ' '), get_id (self, event->name));
  return hl_string_table_intern (self->all.ids, self->detail->str, self->detail->len);
}

/* As py-spy names the frame in its folded stacks. */
static guint32
intern_frame_name (Trace *self, const Event *event)
{
  self->all.is_sampled = TRUE;
  g_string_printf (self->detail, "%s (%s:%u)", get_id (self, event->name), self->file->str,
                   event->line);
  return hl_string_table_intern (self->all.ids, self->detail->str, self->detail->len);
}

/* Only then may a span's name decide anything, so each rule for a producer has a known category. */
static inline gboolean
has_known_producer (const Event *event)
{
  return event->category < G_N_ELEMENTS (known_ids) || event->is_sum;
}

/* Spans that only sum up others, or the recording itself. */
static gboolean
is_bookkeeping (const Trace *self, const Event *event)
{
  return (event->is_sum && g_str_has_prefix (get_id (self, event->name), "Total "))
         || event->category == CRITICAL_PATH
         || (event->category == TRACE
             && (g_str_has_prefix (get_id (self, event->name), "PyTorch Profiler")
                 || g_str_equal (get_id (self, event->pid), "Spans")
                 || g_str_equal (get_id (self, event->pid), "Traces")));
}

static inline gint64
get_end (const Event *event)
{
  return MIN (event->time + event->length, HL_JSON_LARGEST);
}

static void
add_span (Trace *self, const Event *event)
{
  HlTraceSpans *spans = &hl_trace_threads_get (&self->all, find_own_thread (self, event))->spans;

  if (event->phase == 'X')
    hl_trace_spans_add (
        spans, event->category == EMPTY ? intern_clang_name (self, event) : get_name (event, FALSE),
        event->time, get_end (event));
  else if (event->category == PY_SPY && self->file->len > 0)
    hl_trace_spans_mark (spans, event->phase == 'E' ? HL_NONE : intern_frame_name (self, event),
                         event->time, event->phase == 'E');
  else
    hl_trace_spans_mark (spans, get_name (event, event->phase == 'E'), event->time,
                         event->phase == 'E');
}

static void
add_async_mark (Trace *self, const Event *event)
{
  guint32 index = find_own_thread (self, event);
  HlTraceThread *thread = hl_trace_threads_get (&self->all, index);
  gboolean is_end = event->phase == 'e' || event->phase == 'F';
  guint32 id;

  /* Clang 19 writes the spans of headers so. */
  if (event->name == SOURCE && (!is_end || thread->source_start != HL_TRACE_NO_TIME)
      && (event->category == EMPTY || event->category == SOURCE))
    {
      if (is_end)
        hl_trace_spans_add (&thread->spans, thread->source_name, thread->source_start, event->time);
      else
        thread->source_name = intern_clang_name (self, event);
      thread->source_start = is_end ? HL_TRACE_NO_TIME : event->time;
      return;
    }
  id = hl_index_table_intern (&self->async_ids,
                              hl_pair (event->is_local ? event->pid : HL_NONE, event->category),
                              hl_pair (event->scope, event->id));
  g_array_append_vals (self->all.async_marks,
                       &(HlAsyncMark){ event->time, id, get_name (event, is_end), index, is_end },
                       1);
  self->all.latest = MAX (self->all.latest, event->time);
}

static void
add_name (Trace *self, const Event *event)
{
  guint32 thread;

  if (g_str_equal (get_id (self, event->name), "process_name"))
    thread = hl_trace_threads_find (&self->all, event->pid, HL_NONE);
  else if (!g_str_equal (get_id (self, event->name), "thread_name"))
    return;
  /* uftrace puts the thread's id where that of its process belongs. */
  else if (event->tid == HL_NONE)
    thread = hl_trace_threads_find (&self->all, HL_NONE, event->pid);
  else
    thread = hl_trace_threads_find (&self->all, event->pid, event->tid);
  hl_trace_threads_get (&self->all, thread)->name = event->given_name;
}

static void
add_sample (Trace *self, const Event *event, const char *kind)
{
  if (event->stack != HL_NONE && event->time != HL_TRACE_NO_TIME)
    hl_trace_samples_add (self->all.samples, get_id (self, event->stack), event->time,
                          find_own_thread (self, event));
  else
    hl_input_count_unread (self->all.input, kind, 1);
}

static inline gboolean
has_valid_times (const Event *event)
{
  return event->time != HL_TRACE_NO_TIME && event->length >= 0;
}

static void
add_event (Trace *self, Event *event)
{
  const char phase[] = { event->phase ?: '?', '\0' };
  const char *name;
  gboolean is_async = !is_span (*phase) && strchr ("beSF", *phase) != NULL;

  if (is_span (*phase) || is_async)
    {
      if (is_bookkeeping (self, event))
        return;
      if (!has_valid_times (event))
        hl_input_count_unread (self->all.input, phase, 1);
      else
        (is_async ? add_async_mark : add_span) (self, event);
    }
  else if (*phase == 'M' && event->given_name != HL_NONE)
    add_name (self, event);
  else if (g_str_equal (name = get_id (self, event->name), "Profile")
           || g_str_equal (name, "ProfileChunk") || g_str_equal (name, "CpuProfile"))
    hl_trace_samples_add_chunk (
        self->all.samples,
        (HlTraceChunk){ g_steal_pointer (&event->profile)
                            ?: hl_trace_samples_new_profile (self->all.samples),
                        *name == 'C' ? G_MAXUINT64 : hl_pair (event->pid, event->id),
                        event->time != HL_TRACE_NO_TIME ? event->time : 0,
                        find_own_thread (self, event), !g_str_equal (name, "ProfileChunk") });
  else if (*phase == 'P')
    add_sample (self, event, phase);
  /* Instants, counters, flows, objects and the like take no time. */
  else if (event->length > 0 && strchr ("iInRCstfTpNODMVvc()=", *phase) == NULL)
    hl_input_count_unread (self->all.input, phase, 1);
}

static void
name_batch (Trace *self)
{
  Batch *batch = &self->batch;

  hl_string_table_intern_all (self->all.ids, batch->names, batch->length);
  for (guint i = 0; i < batch->length; i++)
    hl_trace_spans_set_name (&hl_trace_threads_get (&self->all, batch->threads[i])->spans,
                             batch->indexes[i], batch->names[i].index);
  batch->length = 0;
}

/* Most events are whole spans whose names decide nothing. Any other gets its name, and FALSE. */
static inline gboolean
add_to_batch (Trace *self, Event *event)
{
  Batch *batch = &self->batch;
  const HlBatchedString *name = &batch->names[batch->length];
  HlTraceSpans *spans;

  if (event->name != IN_BATCH)
    return FALSE;
  if (event->phase != 'X' || has_known_producer (event) || !has_valid_times (event)
      || name->length == 0)
    {
      event->name = hl_string_table_intern (self->all.ids, name->bytes, name->length);
      return FALSE;
    }
  batch->threads[batch->length] = find_own_thread (self, event);
  spans = &hl_trace_threads_get (&self->all, batch->threads[batch->length])->spans;
  batch->indexes[batch->length] = spans->spans->len;
  hl_trace_spans_add (spans, UNKNOWN, event->time, get_end (event));
  if (++batch->length == BATCH_LENGTH)
    name_batch (self);
  return TRUE;
}

static void
read_events (Trace *self, gboolean are_samples)
{
  hl_json_in_foreach_item (self->json)
    {
      Event event = read_event (self);

      if (!hl_json_in_is_cut (self->json) && are_samples)
        add_sample (self, &event, "samples");
      else if (!hl_json_in_is_cut (self->json) && !add_to_batch (self, &event))
        add_event (self, &event);
      g_clear_pointer (&event.profile, hl_v8_profile_free);
    }
  name_batch (self);
}

static gboolean
hl_trace_reader_read (HlReader *reader, HlInput *input, GError **error)
{
  g_autoptr (HlJsonIn) json = hl_json_in_new (input);
  g_autoptr (GString) detail = g_string_new (NULL);
  g_autoptr (GString) file = g_string_new (NULL);
  Trace self = { .json = json, .detail = detail, .file = file };
  HlTraceCosts costs;
  gboolean is_array;

  hl_trace_threads_init (&self.all, reader, input);
  hl_input_set_later_share (input, HL_TRACE_LOGGING_SHARE);
  is_array = hl_json_in_has_array (json);
  for (gsize i = 0; i < G_N_ELEMENTS (known_ids); i++)
    hl_string_table_intern (self.all.ids, known_ids[i], strlen (known_ids[i]));
  if (is_array)
    read_events (&self, FALSE);
  else
    hl_json_in_foreach_key (json, key)
      {
        if (g_str_equal (key, "traceEvents") || g_str_equal (key, "samples"))
          read_events (&self, *key == 's');
        else if (g_str_equal (key, "stackFrames"))
          hl_trace_samples_read_frames (self.all.samples, json);
        /* The kernel's own trace, as text. */
        else if (g_str_equal (key, "systemTraceEvents"))
          hl_input_count_unread (input, "systemTraceEvents",
                                 strstr (hl_json_in_text (json), "tracing_mark_write: B|") != NULL);
        else
          hl_json_in_skip (json);
      }
  costs = hl_trace_threads_log (&self.all);
  HL_TRACE_READER (reader)->costs |= costs;
  /* A program that is killed cannot close the array, so the format does without. */
  hl_json_files_end (reader, input, json, is_array,
                     costs != 0 ? NULL : _ ("the trace has no spans or samples"));
  hl_trace_threads_clear (&self.all);
  hl_index_table_clear (&self.async_ids);
  return hl_stack_log_end (self.all.log, error);
}

static gboolean
hl_trace_reader_finish (HlReader *reader, GError **error)
{
  HlTraceReader *self = HL_TRACE_READER (reader);

  if (!(self->costs & HL_TRACE_SAMPLES))
    {
      hl_builder_add_features (hl_reader_get_builder (reader), HL_HAS_SPANS);
      hl_builder_set_main_event (hl_reader_get_builder (reader),
                                 self->costs & HL_TRACE_SPANS ? "time" : "async_time");
    }
  return hl_json_files_finish (reader, error);
}

static void
hl_trace_reader_class_init (HlTraceReaderClass *klass)
{
  HlReaderClass *reader_class = HL_READER_CLASS (klass);

  reader_class->format = "trace-events";
  reader_class->title = N_ ("Trace events");
  reader_class->example
      = (HlRecordExample){ "Clang, Chrome, uftrace",
                           "uftrace record ./program && uftrace dump --chrome >trace.json" };
  reader_class->recognize = hl_trace_reader_recognize;
  reader_class->read = hl_trace_reader_read;
  reader_class->finish = hl_trace_reader_finish;
}

static void
hl_trace_reader_init (HlTraceReader *self)
{
}
