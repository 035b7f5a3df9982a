#include <glib/gi18n.h>

#include "base/hl-index-table.h"
#include "formats/trace/hl-trace-spans.h"
#include "formats/v8/hl-v8-profile.h"

G_DECLARE_FINAL_TYPE (HlTraceReader, hl_trace_reader, HL, TRACE_READER, HlReader)

/* Reads Chrome's trace events. */
struct _HlTraceReader
{
  HlReader parent_instance;
};

G_DEFINE_FINAL_TYPE (HlTraceReader, hl_trace_reader, HL_TYPE_READER)

typedef struct
{
  HlTraceSpans spans;
  guint32 name;        /* in `ids`, or HL_NONE */
  gint64 source_start; /* of Clang's last "b" event */
} Thread;

/* A piece of a V8 profile. */
typedef struct
{
  HlV8Profile *profile;
  guint64 key; /* its process and id; G_MAXUINT64 for a whole one */
  gint64 time;
  guint32 thread;
  gboolean is_first;
} Chunk;

typedef struct
{
  guint32 id; /* in `ids` */
  guint32 thread;
  gint64 time;
} Sample;

#define N_RECENT_IDS 61

typedef struct
{
  guint64 word; /* a short text */
  guint32 id;
} RecentId;

typedef struct
{
  HlBuilder *builder;
  HlStackLog *log;
  HlJsonIn *json;
  HlStringTable *ids;        /* of processes, threads and so on, which may be any text */
  HlIndexTable thread_index; /* (process, thread); either may be HL_NONE to hold only a name */
  GArray *threads;
  GArray *chunks;
  GArray *samples;
  HlV8Profile *frames; /* of those samples */
  GString *name;       /* of the event being read */
  RecentId recent_ids[N_RECENT_IDS];
} Trace;

typedef struct
{
  char phase;
  guint32 pid;
  guint32 tid;
  guint32 id;
  gint64 time;
  gint64 length;
  gboolean has_length;
  gboolean is_sum;
  guint32 given_name; /* in its arguments */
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

static guint32
read_id (Trace *self)
{
  const char *text = hl_json_in_text (self->json);
  guint64 word = 0;
  gsize length = 0;
  RecentId *recent;

  for (; length < sizeof word && text[length] != '\0'; length++)
    word = word << 8 | (guchar)text[length];
  if (length == 0 || text[length] != '\0')
    return hl_string_table_intern (self->ids, text, strlen (text));
  recent = &self->recent_ids[word % N_RECENT_IDS];
  if (recent->word != word)
    *recent = (RecentId){ word, hl_string_table_intern (self->ids, text, length) };
  return recent->id;
}

static const char *
get_id (const Trace *self, guint32 id)
{
  return id != HL_NONE ? hl_string_table_get (self->ids, id, NULL) : "0";
}

static guint32
find_thread (Trace *self, guint32 pid, guint32 tid)
{
  guint32 index = hl_index_table_intern (&self->thread_index, pid, tid);

  if (index == self->threads->len)
    {
      Thread thread = { .name = HL_NONE, .source_start = G_MININT64 };

      hl_trace_spans_init (&thread.spans);
      g_array_append_val (self->threads, thread);
    }
  return index;
}

static Thread *
get_thread (const Trace *self, guint32 index)
{
  return &g_array_index (self->threads, Thread, index);
}

/* The event's name may follow, so whatever looks like a profile is read. */
static void
read_data (Trace *self, Event *event)
{
  static const char *const keys[] = { "cpuProfile", "timeDeltas", "startTime", "endTime", NULL };

  hl_json_in_foreach_key (self->json, key)
    if (!g_strv_contains (keys, key))
      hl_json_in_skip (self->json);
    else
      {
        event->profile = event->profile ?: hl_v8_profile_new (self->builder);
        hl_v8_profile_read_member (event->profile, self->json, key);
      }
}

static void
read_arguments (Trace *self, Event *event)
{
  hl_json_in_foreach_key (self->json, key)
    if (g_str_equal (key, "name") && (event->phase == 'M' || event->phase == '\0'))
      event->given_name = read_id (self);
    else if (g_str_equal (key, "data"))
      read_data (self, event);
    else
      {
        event->is_sum |= g_str_equal (key, "avg ms");
        hl_json_in_skip (self->json);
      }
}

/* With a constant WORD, this compiles to a few comparisons. */
static inline gboolean
is (const char *key, const char *word)
{
  return key[0] == word[0] && key[1] == word[1]
         && (word[2] == '\0'
                 ? key[2] == '\0'
                 : key[2] == word[2]
                       && (word[3] == '\0' ? key[3] == '\0' : strcmp (key + 3, word + 3) == 0));
}

static void
read_member (Trace *self, const char *key, Event *event)
{
  HlJsonIn *json = self->json;

  if (is (key, "name"))
    g_string_assign (self->name, hl_json_in_text (json));
  else if (is (key, "ph"))
    event->phase = *hl_json_in_text (json);
  else if (is (key, "pid"))
    event->pid = read_id (self);
  else if (is (key, "tid"))
    event->tid = read_id (self);
  else if (is (key, "ts"))
    event->time = hl_json_in_scaled (json, 3);
  else if (is (key, "dur") || (is (key, "tdur") && !event->has_length))
    {
      event->has_length = *key == 'd';
      event->length = hl_json_in_scaled (json, 3);
    }
  else if (is (key, "args"))
    read_arguments (self, event);
  else if (is (key, "sf") || (is (key, "id") && (event->phase == 'P' || event->phase == '\0')))
    event->id = read_id (self);
  else
    hl_json_in_skip (json);
}

static Event
read_event (Trace *self)
{
  Event event = { .pid = HL_NONE, .tid = HL_NONE, .id = HL_NONE, .given_name = HL_NONE };

  g_string_truncate (self->name, 0);
  hl_json_in_foreach_key (self->json, key)
    read_member (self, key, &event);
  if (event.pid == HL_NONE)
    event.pid = hl_string_table_intern (self->ids, "0", 1);
  return event;
}

static guint32
find_own_thread (Trace *self, const Event *event)
{
  return find_thread (self, event->pid, event->tid != HL_NONE ? event->tid : event->pid);
}

static void
add_span (Trace *self, const Event *event)
{
  Thread *thread = get_thread (self, find_own_thread (self, event));
  guint32 name = self->name->len > 0
                     ? hl_builder_intern (self->builder, self->name->str, (gssize)self->name->len)
                 : event->phase == 'E' ? HL_NONE
                                       : hl_builder_intern (self->builder, "[unknown]", -1);

  if (event->phase == 'X')
    hl_trace_spans_add (&thread->spans, name, event->time,
                        MIN (event->time + event->length, HL_JSON_LARGEST));
  else if (event->phase == 'B' || event->phase == 'E')
    hl_trace_spans_mark (&thread->spans, name, event->time, event->phase == 'E');
  else if (event->phase == 'e' && thread->source_start != G_MININT64)
    hl_trace_spans_add (&thread->spans, name, thread->source_start, event->time);
  thread->source_start = event->phase == 'b' ? event->time : G_MININT64;
}

static void
add_name (Trace *self, const Event *event)
{
  guint32 thread;

  if (g_str_equal (self->name->str, "process_name"))
    thread = find_thread (self, event->pid, HL_NONE);
  else if (!g_str_equal (self->name->str, "thread_name"))
    return;
  /* uftrace puts the thread's id where that of its process belongs. */
  else if (event->tid == HL_NONE)
    thread = find_thread (self, HL_NONE, event->pid);
  else
    thread = find_thread (self, event->pid, event->tid);
  get_thread (self, thread)->name = event->given_name;
}

static void
add_event (Trace *self, Event *event)
{
  const char *name = self->name->str;

  if (event->phase == 'X' || event->phase == 'B' || event->phase == 'E'
      || ((event->phase == 'b' || event->phase == 'e') && g_str_equal (name, "Source")))
    {
      if (!event->is_sum || !g_str_has_prefix (name, "Total "))
        add_span (self, event);
    }
  else if (event->phase == 'M' && event->given_name != HL_NONE)
    add_name (self, event);
  else if (g_str_equal (name, "Profile") || g_str_equal (name, "ProfileChunk")
           || g_str_equal (name, "CpuProfile"))
    {
      Chunk chunk = { g_steal_pointer (&event->profile) ?: hl_v8_profile_new (self->builder),
                      *name == 'C' ? G_MAXUINT64 : hl_pair (event->pid, event->id), event->time,
                      find_own_thread (self, event), !g_str_equal (name, "ProfileChunk") };

      g_array_append_val (self->chunks, chunk);
    }
}

static void
read_events (Trace *self, gboolean are_samples)
{
  hl_json_in_foreach_item (self->json)
    {
      Event event = read_event (self);

      if (!hl_json_in_is_cut (self->json) && !are_samples)
        add_event (self, &event);
      else if (!hl_json_in_is_cut (self->json) && event.id != HL_NONE)
        g_array_append_vals (self->samples,
                             &(Sample){ event.id, find_own_thread (self, &event), event.time }, 1);
      g_clear_pointer (&event.profile, hl_v8_profile_free);
    }
}

static void
read_stack_frames (Trace *self)
{
  hl_json_in_foreach_key (self->json, key)
    {
      g_autofree char *id = g_strdup (key);
      guint32 parent = HL_NONE;

      g_string_truncate (self->name, 0);
      hl_json_in_foreach_key (self->json, inner)
        if (g_str_equal (inner, "name"))
          g_string_assign (self->name, hl_json_in_text (self->json));
        else if (g_str_equal (inner, "parent"))
          parent = read_id (self);
        else
          hl_json_in_skip (self->json);
      if (!hl_json_in_is_cut (self->json))
        hl_v8_profile_add_node (self->frames, id, parent != HL_NONE ? get_id (self, parent) : NULL,
                                self->name->str);
    }
}

static const char *
find_name (const Trace *self, guint64 pid, guint64 tid)
{
  guint32 index = hl_index_table_find (&self->thread_index, pid, tid);

  return index != HL_NONE && get_thread (self, index)->name != HL_NONE
             ? get_id (self, get_thread (self, index)->name)
             : NULL;
}

static guint32
log_thread (const Trace *self, guint32 index)
{
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a thread's index is one of the table. */
  HlIndexKey key = self->thread_index.keys[index];
  g_autofree char *id = g_strjoin ("/", get_id (self, key.first), get_id (self, key.second), NULL);
  guint32 thread = hl_stack_log_add_thread (self->log, find_name (self, key.first, key.second) ?: find_name (self, HL_NONE, key.second) ?: id, id);

  hl_stack_log_describe_thread (
      self->log, thread, find_name (self, key.first, HL_NONE) ?: get_id (self, key.first), FALSE);
  return thread;
}

static int
compare_chunks (gconstpointer first, gconstpointer second)
{
  const Chunk *a = first, *b = second;

  return HL_COMPARE (a->key, b->key) ?: HL_COMPARE (b->is_first, a->is_first) ?: HL_COMPARE (a->time, b->time);
}

/* Leaves a chunk for each whole profile. Gives the earliest time of all samples. */
static gint64
join_chunks (Trace *self)
{
  Chunk *chunks = (Chunk *)(gpointer)self->chunks->data;
  gint64 earliest;
  guint n_whole = 0;

  g_array_sort (self->chunks, compare_chunks);
  for (guint i = 0; i < self->chunks->len; i++)
    if (n_whole == 0 || chunks[i].key != chunks[n_whole - 1].key || chunks[i].key == G_MAXUINT64)
      chunks[n_whole++] = chunks[i];
    else
      {
        hl_v8_profile_extend (chunks[n_whole - 1].profile, chunks[i].profile);
        hl_v8_profile_free (chunks[i].profile);
      }
  g_array_set_size (self->chunks, n_whole);

  for (guint i = 0; i < self->samples->len; i++)
    {
      const Sample *sample = &g_array_index (self->samples, Sample, i);

      hl_v8_profile_add_sample (self->frames, get_id (self, sample->id), sample->time,
                                log_thread (self, sample->thread));
    }
  earliest = hl_v8_profile_place_samples (self->frames, 0, HL_NONE);
  for (guint i = 0; i < n_whole; i++)
    {
      gint64 start = hl_v8_profile_place_samples (chunks[i].profile, chunks[i].time,
                                                  log_thread (self, chunks[i].thread));

      earliest = MIN (earliest, start);
    }
  return earliest;
}

static void
order_spans (gpointer spans, gpointer data)
{
  hl_trace_spans_order (spans);
}

static void
log_all (Trace *self, HlInput *input)
{
  GThreadPool *pool
      = g_thread_pool_new (order_spans, NULL, (int)g_get_num_processors (), FALSE, NULL);
  g_autoptr (GArray) frames = hl_trace_frames_new ();
  guint64 n_dropped = 0, n_open = 0;
  gint64 origin = join_chunks (self);

  for (guint i = 0; i < self->threads->len; i++)
    g_thread_pool_push (pool, &get_thread (self, i)->spans, NULL);
  g_thread_pool_free (pool, FALSE, TRUE);
  for (guint i = 0; i < self->threads->len; i++)
    origin = MIN (origin, hl_trace_spans_get_start (&get_thread (self, i)->spans));

  for (guint i = 0; i < self->threads->len; i++)
    {
      HlTraceSpans *spans = &get_thread (self, i)->spans;

      if (spans->spans->len > 0)
        hl_trace_spans_log (spans, self->log, frames, log_thread (self, i), origin);
      n_dropped += spans->n_dropped;
      n_open += spans->n_open;
      hl_trace_spans_clear (spans);
    }
  if (self->chunks->len == 0 && self->samples->len == 0)
    {
      hl_stack_log_add_event (self->log, "time", HL_UNIT_TIME);
      hl_builder_add_features (self->builder, HL_HAS_SPANS);
    }
  hl_v8_profile_log (self->frames, input, self->log, "sampled_time", origin);
  for (guint i = 0; i < self->chunks->len; i++)
    {
      g_autoptr (HlV8Profile) profile = g_array_index (self->chunks, Chunk, i).profile;

      hl_v8_profile_log (profile, input, self->log, "sampled_time", origin);
    }
  if (hl_builder_get_n_events (self->builder) == 0)
    hl_stack_log_add_event (self->log, "time", HL_UNIT_TIME);

  if (n_dropped > 0)
    hl_input_remark (input, self->builder, _ ("ends of spans that never began were left out: %u"),
                     (guint)n_dropped);
  if (n_open > 0)
    hl_input_remark (input, self->builder,
                     _ ("spans that never end were ended with their thread: %u"), (guint)n_open);
}

static gboolean
hl_trace_reader_read (HlReader *reader, HlInput *input, GError **error)
{
  HlBuilder *builder = hl_reader_get_builder (reader);
  g_autoptr (HlJsonIn) json = hl_json_in_new (input);
  g_autoptr (HlStringTable) ids = hl_string_table_new ();
  g_autoptr (GArray) threads = g_array_new (FALSE, FALSE, sizeof (Thread));
  g_autoptr (GArray) chunks = g_array_new (FALSE, FALSE, sizeof (Chunk));
  g_autoptr (GArray) samples = g_array_new (FALSE, FALSE, sizeof (Sample));
  g_autoptr (HlV8Profile) frames = hl_v8_profile_new (builder);
  g_autoptr (GString) name = g_string_new (NULL);
  Trace self = {
    builder, hl_stack_log_begin (reader, input), json, ids, { 0 }, threads, chunks, samples, frames,
    name
  };
  gboolean is_array = hl_json_in_has_array (json);

  if (is_array)
    read_events (&self, FALSE);
  else
    hl_json_in_foreach_key (json, key)
      {
        if (g_str_equal (key, "traceEvents") || g_str_equal (key, "samples"))
          read_events (&self, *key == 's');
        else if (g_str_equal (key, "stackFrames"))
          read_stack_frames (&self);
        else
          hl_json_in_skip (json);
      }
  /* A program that is killed cannot close the array, so the format does without. */
  hl_json_in_finish (json, builder, is_array);
  log_all (&self, input);
  hl_index_table_clear (&self.thread_index);
  return hl_stack_log_end (self.log, error);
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
  reader_class->finish = hl_stack_log_finish_reader;
}

static void
hl_trace_reader_init (HlTraceReader *self)
{
}
