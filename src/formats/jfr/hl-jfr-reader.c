#include <glib/gi18n.h>
#include <math.h>

#include "base/hl-error.h"
#include "base/hl-text.h"
#include "formats/jfr/hl-jfr-stacks.h"

G_DECLARE_FINAL_TYPE (HlJfrReader, hl_jfr_reader, HL, JFR_READER, HlReader)

/* Reads the recordings of Java Flight Recorder and async-profiler. */
struct _HlJfrReader
{
  HlReader parent_instance;
};

G_DEFINE_FINAL_TYPE (HlJfrReader, hl_jfr_reader, HL_TYPE_READER)

typedef enum
{
  KIND_SAMPLE,
  KIND_WALL,
  KIND_ALLOCATION,
  KIND_BUFFER, /* an allocation that counts only in a file without the other kind */
  KIND_WAIT,
  KIND_OTHER,
} Kind;

typedef struct
{
  guint32 thread;
  guint32 frame;
  guint64 time;
  HlCost cost;
} Cost;

typedef struct
{
  HlStackLog *log;
  guint64 origin;
  GArray *buffers; /* Cost */
  gboolean has_allocations;
  guint64 n_stacks;
  guint64 n_truncated;
} File;

static gboolean
hl_jfr_reader_recognize (const char *head, gsize length)
{
  return length >= 4 && memcmp (head, "FLR", 4) == 0;
}

static Kind
classify (const HlJfrType *type)
{
  static const struct
  {
    const char *name;
    Kind kind;
  } kinds[] = {
    { "jdk.ExecutionSample", KIND_SAMPLE },
    { "profiler.WallClockSample", KIND_WALL },
    { "jdk.ObjectAllocationSample", KIND_ALLOCATION },
    { "jdk.ObjectAllocationInNewTLAB", KIND_BUFFER },
    { "jdk.ObjectAllocationOutsideTLAB", KIND_BUFFER },
    { "jdk.JavaMonitorEnter", KIND_WAIT },
    { "jdk.ThreadPark", KIND_WAIT },
  };

  for (gsize i = 0; type != NULL && i < G_N_ELEMENTS (kinds); i++)
    if (g_str_equal (hl_jfr_type_get_name (type), kinds[i].name))
      return kinds[i].kind;
  return KIND_OTHER;
}

static gint64
to_nanoseconds (const HlJfrChunk *chunk, guint64 ticks)
{
  long double time = (long double)(gint64)ticks * 1e9L / (long double)chunk->ticks_per_second;

  return llroundl (CLAMP (time, -0x1p61L, 0x1p61L));
}

static void
add_event (File *self, HlJfrStacks *stacks, Kind kind, const HlJfrValue *fields)
{
  const HlJfrChunk *chunk = stacks->chunk;
  gint64 time = (gint64)MIN (chunk->start - self->origin, G_MAXINT64 / 4)
                + to_nanoseconds (chunk, fields[HL_JFR_START_TIME].number - chunk->start_ticks);
  gint64 duration = to_nanoseconds (chunk, fields[HL_JFR_DURATION].number);
  gboolean is_truncated;
  Cost cost = {
    hl_jfr_stacks_add_thread (
        stacks, &fields[fields[HL_JFR_SAMPLED_THREAD].type != NULL ? HL_JFR_SAMPLED_THREAD
                                                                   : HL_JFR_EVENT_THREAD]),
    hl_jfr_stacks_add_trace (stacks, &fields[HL_JFR_STACK_TRACE], &is_truncated),
    MAX (time, 0),
    fields[HL_JFR_TLAB_SIZE].number ?: fields[HL_JFR_ALLOCATION_SIZE].number,
  };

  self->n_stacks++;
  self->n_truncated += is_truncated;
  self->has_allocations |= kind == KIND_ALLOCATION;
  if (kind == KIND_SAMPLE)
    hl_stack_log_count (self->log, cost.thread, cost.frame, cost.time, 1);
  else if (kind == KIND_WALL)
    hl_stack_log_weigh (self->log, hl_stack_log_add_event (self->log, "wall", HL_UNIT_COUNT),
                        cost.thread, cost.frame, cost.time, fields[HL_JFR_SAMPLES].number);
  else if (kind == KIND_ALLOCATION)
    hl_stack_log_weigh (self->log, hl_stack_log_add_event (self->log, "allocated", HL_UNIT_BYTES),
                        cost.thread, cost.frame, cost.time,
                        MAX ((gint64)fields[HL_JFR_WEIGHT].number, 0));
  else if (kind == KIND_WAIT)
    hl_stack_log_time (self->log,
                       hl_stack_log_add_event (self->log, HL_WAITING_EVENT, HL_UNIT_TIME),
                       cost.thread, cost.frame, cost.time, MAX (duration, 0));
  else if (!self->has_allocations)
    g_array_append_val (self->buffers, cost);
}

/* Gives where it is damaged, or NULL. */
static const guint8 *
read_chunk (File *self, HlJfrChunk *chunk)
{
  g_auto (HlJfrStacks) stacks = { 0 };
  HlJfrCursor events = chunk->events, content;
  const HlJfrType *type, *last = NULL;
  const guint8 *damage = NULL;
  Kind kind = KIND_OTHER;
  HlJfrObject event;

  if (!hl_jfr_chunk_index (chunk))
    return events.at;
  hl_jfr_stacks_init (&stacks, chunk, self->log);
  while (hl_jfr_chunk_next_event (chunk, &events, &type, &content))
    {
      kind = type != last ? classify (last = type) : kind;
      if (kind != KIND_OTHER && hl_jfr_read (type, &content, &event))
        add_event (self, &stacks, kind, event.fields);
      else if (kind != KIND_OTHER)
        damage = damage ?: events.at;
    }
  return damage ?: events.at < events.end || chunk->is_cut ? events.at : NULL;
}

static gboolean
hl_jfr_reader_read (HlReader *reader, HlInput *input, GError **error)
{
  HlBuilder *builder = hl_reader_get_builder (reader);
  g_autoptr (GBytes) bytes = hl_input_map (input, error);
  g_autoptr (GArray) buffers = g_array_new (FALSE, FALSE, sizeof (Cost));
  File self = { hl_stack_log_begin (reader, input), G_MAXUINT64, buffers };
  const guint8 *start, *damage = NULL;
  g_autofree char *offset = NULL;
  g_autofree char *share = NULL;
  HlJfrCursor rest;
  HlJfrChunk chunk;
  gsize size;

  if (bytes == NULL)
    return FALSE;
  start = g_bytes_get_data (bytes, &size);
  for (rest = (HlJfrCursor){ start, start + size }; hl_jfr_chunk_take (&chunk, &rest);)
    self.origin = MIN (self.origin, chunk.start);
  for (rest.at = start; !g_cancellable_is_cancelled (hl_reader_get_cancellable (reader))
                        && hl_jfr_chunk_take (&chunk, &rest);
       hl_jfr_chunk_clear (&chunk))
    {
      const guint8 *place = read_chunk (&self, &chunk);

      damage = damage ?: place;
      hl_input_report_progress (input, hl_share (rest.at - start, size));
    }
  for (guint i = 0; i < buffers->len && !self.has_allocations; i++)
    {
      const Cost *cost = &g_array_index (buffers, Cost, i);

      hl_stack_log_weigh (self.log, hl_stack_log_add_event (self.log, "allocated", HL_UNIT_BYTES),
                          cost->thread, cost->frame, cost->time, cost->cost);
    }
  hl_builder_set_main_event (builder, "samples");

  offset = g_strdup_printf ("%td", (damage ?: rest.at) - start);
  share = hl_format_share (hl_share (self.n_truncated, self.n_stacks));
  if (damage != NULL || rest.at < rest.end)
    hl_input_warn (input, builder,
                   _ ("the file is cut or damaged at byte %s; what came before was read"), offset);
  else if (self.n_stacks == 0)
    hl_input_remark (input, builder,
                     _ ("the recording has no samples. Record with "
                        "“-XX:StartFlightRecording=settings=profile”"));
  if (self.n_truncated > 0)
    hl_input_remark (input, builder,
                     _ ("%s of the stacks were truncated, so outer functions lack their cost. "
                        "Record with “-XX:FlightRecorderOptions=stackdepth=2048”"),
                     share);
  if (hl_builder_get_n_events (builder) == 0)
    hl_stack_log_add_event (self.log, "samples", HL_UNIT_COUNT);
  return hl_stack_log_end (self.log, error);
}

static void
hl_jfr_reader_class_init (HlJfrReaderClass *klass)
{
  HlReaderClass *reader_class = HL_READER_CLASS (klass);

  reader_class->format = "jfr";
  reader_class->title = N_ ("Java Flight Recorder recording");
  reader_class->example = (HlRecordExample){
    "Java, Kotlin, Scala",
    "java -XX:StartFlightRecording=settings=profile,filename=app.jfr -jar app.jar"
  };
  reader_class->recognize = hl_jfr_reader_recognize;
  reader_class->read = hl_jfr_reader_read;
  reader_class->finish = hl_stack_log_finish_reader;
}

static void
hl_jfr_reader_init (HlJfrReader *self)
{
}
