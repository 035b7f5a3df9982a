#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "base/hl-mapped-files.h"
#include "base/hl-pipeline.h"
#include "base/hl-text.h"
#include "formats/jfr/hl-jfr-marks.h"
#include "formats/jfr/hl-jfr-turns.h"

/* How many threads in Java it samples in a period. Of those in native code it samples one. */
#define MOST_JAVA_SAMPLES 5
#define LEAST_UNKNOWN_SHARE 0.05

G_DECLARE_FINAL_TYPE (HlJfrReader, hl_jfr_reader, HL, JFR_READER, HlReader)

/* Reads the recordings of Java Flight Recorder and async-profiler. */
struct _HlJfrReader
{
  HlReader parent_instance;

  guint events;                 /* a bit for each Event with a cost */
  gboolean has_untimed_samples; /* which "cpu" therefore lacks */
  GError *emptiness;            /* of the first whole file without a cost */
};

G_DEFINE_FINAL_TYPE (HlJfrReader, hl_jfr_reader, HL_TYPE_READER)

/* The first that has a cost is the main one. */
typedef enum
{
  EVENT_CPU,
  EVENT_SAMPLES,
  EVENT_WALL,
  EVENT_ALLOCATED,
  EVENT_NATIVE_ALLOCATED,
  EVENT_LIVE,
  EVENT_WAITING,
  EVENT_BY_CLASS,
  N_EVENTS,
} Event;

static const struct
{
  const char *name;
  HlUnit unit;
} events[N_EVENTS] = {
  { "cpu", HL_UNIT_TIME },
  { "samples", HL_UNIT_COUNT },
  { "wall", HL_UNIT_COUNT },
  { "allocated", HL_UNIT_BYTES },
  { "native_allocated", HL_UNIT_BYTES },
  { "live", HL_UNIT_BYTES },
  { HL_WAITING_EVENT, HL_UNIT_TIME },
  { "allocated_by_class", HL_UNIT_BYTES },
};

/* Where and when a cost fell. */
typedef struct
{
  guint32 thread;
  guint32 frame;
  guint64 time;
} Place;

typedef struct
{
  HlInput *input;
  HlStackLog *log;
  guint64 origin;
  HlJfrSurvey survey;
  HlJfrTurns turns[2]; /* in Java and in native code */
  HlJfrMarks marks;
  guint events;              /* a bit for each Event with a cost */
  guint32 indexes[N_EVENTS]; /* the builder's, of those */
  gboolean adds_only_cpu;    /* the rest was read before */
  gboolean has_untimed_samples;
  gboolean assumes_period;
  guint64 cpu_period; /* of the latest jdk.CPUTimeSample */
  guint64 measured_time;
  guint64 unknown_time; /* of that, without a stack */
  guint64 n_lost;
  guint64 n_stacks;
  guint64 n_truncated;
} File;

static gboolean
hl_jfr_reader_recognize (const char *head, gsize length)
{
  return length >= 4 && memcmp (head, "FLR", 4) == 0;
}

static guint64
get_length (const HlJfrChunk *chunk, const HlJfrObject *record, HlJfrField field)
{
  gint64 length = hl_jfr_chunk_to_nanoseconds (chunk, hl_jfr_get_number (record, field));

  return MAX (length, 0);
}

static void
add_cost (File *self, Event event, Place place, HlCost cost)
{
  if (cost == 0 || (self->adds_only_cpu && event != EVENT_CPU))
    return;
  if ((self->events & 1U << event) == 0)
    self->indexes[event]
        = hl_stack_log_add_event (self->log, events[event].name, events[event].unit);
  self->events |= 1U << event;
  if (event == EVENT_SAMPLES)
    hl_stack_log_count (self->log, place.thread, place.frame, place.time, cost);
  else if (event == EVENT_WAITING)
    hl_stack_log_time (self->log, self->indexes[event], place.thread, place.frame, place.time,
                       cost);
  else
    hl_stack_log_weigh (self->log, self->indexes[event], place.thread, place.frame, place.time,
                        cost);
}

/* Whether samples of Java and of native code are to be added up as time. */
static gboolean
has_timed_samples (const File *self)
{
  return self->survey.periods[HL_JFR_KIND_SAMPLE] > 0
         || self->survey.has[HL_JFR_KIND_NATIVE_SAMPLE];
}

static void
add_period (File *self, HlJfrKind kind, Place place, gboolean is_virtual, gboolean is_blocked)
{
  gboolean is_native = kind == HL_JFR_KIND_NATIVE_SAMPLE;
  guint64 length;

  if (self->survey.has[HL_JFR_KIND_CPU_TIME])
    return;
  if (!has_timed_samples (self))
    {
      self->has_untimed_samples = TRUE;
      return;
    }
  self->assumes_period |= self->survey.periods[kind] == 0;
  length = hl_jfr_turns_add (&self->turns[is_native], place.thread, place.time,
                             self->survey.periods[kind] ?: HL_JFR_DEFAULT_PERIOD,
                             is_native ? 1 : MOST_JAVA_SAMPLES);
  if (!is_blocked && hl_jfr_marks_are_wanted (&self->marks))
    hl_jfr_marks_add (&self->marks,
                      (HlJfrMark){ HL_JFR_MARK_SAMPLE, place.thread, place.frame, place.time,
                                   (double)length, (guint8)is_native, (guint8)is_virtual });
  else if (!is_blocked)
    add_cost (self, EVENT_CPU, place, length);
}

static void
add_measured_time (const HlJfrMark *sample, guint64 nanoseconds, gpointer data)
{
  File *self = data;

  self->measured_time = hl_cost_add (self->measured_time, nanoseconds);
  if (sample->frame == HL_NONE)
    self->unknown_time = hl_cost_add (self->unknown_time, nanoseconds);
  add_cost (self, EVENT_CPU, (Place){ sample->thread, sample->frame, sample->time }, nanoseconds);
}

static void
add_allocation (
    File *self, HlJfrStacks *stacks, const HlJfrObject *record, Place place, HlCost bytes)
{
  add_cost (self, EVENT_ALLOCATED, place, bytes);
  if (bytes == 0 || !hl_jfr_type_has (record->type, HL_JFR_OBJECT_CLASS))
    return;
  place.frame = hl_jfr_stacks_add_class (stacks, record, place.frame);
  add_cost (self, EVENT_BY_CLASS, place, bytes);
}

static guint64
get_start (const File *self, const HlJfrChunk *chunk)
{
  return MIN (chunk->start - self->origin, G_MAXINT64 / 4);
}

static guint64
get_time (const File *self, const HlJfrChunk *chunk, const HlJfrObject *record)
{
  gint64 time = (gint64)get_start (self, chunk)
                + hl_jfr_chunk_to_nanoseconds (chunk, hl_jfr_get_number (record, HL_JFR_START_TIME)
                                                          - chunk->start_ticks);

  return MAX (time, 0);
}

static void
add_record (File *self, HlJfrStacks *stacks, HlJfrKind kind, const HlJfrObject *record)
{
  const HlJfrChunk *chunk = stacks->chunk;
  HlJfrField thread = hl_jfr_type_has (record->type, HL_JFR_SAMPLED_THREAD) ? HL_JFR_SAMPLED_THREAD
                                                                            : HL_JFR_EVENT_THREAD;
  HlJfrTrace trace = hl_jfr_stacks_add_trace (stacks, record);
  gboolean is_virtual;
  Place place = { hl_jfr_stacks_add_thread (stacks, record, thread, &is_virtual), trace.frame,
                  get_time (self, chunk, record) };

  self->n_stacks += !self->adds_only_cpu;
  self->n_truncated += !self->adds_only_cpu && trace.is_truncated;
  switch (kind)
    {
    case HL_JFR_KIND_SAMPLE:
      if (hl_jfr_survey_is_wall (&self->survey, record))
        add_cost (self, EVENT_WALL, place, 1);
      else
        {
          add_cost (self, EVENT_SAMPLES, place, 1);
          add_period (self, kind, place, is_virtual, FALSE);
        }
      break;
    case HL_JFR_KIND_NATIVE_SAMPLE:
      add_period (self, kind, place, is_virtual, hl_jfr_stacks_is_blocked (stacks, record));
      break;
    case HL_JFR_KIND_CPU_TIME:
      self->cpu_period = get_length (chunk, record, HL_JFR_SAMPLING_PERIOD);
      add_cost (self, EVENT_CPU, place, self->cpu_period);
      break;
    case HL_JFR_KIND_CPU_TIME_LOST:
      self->n_lost += hl_jfr_get_number (record, HL_JFR_LOST_SAMPLES);
      add_cost (self, EVENT_CPU, place,
                hl_cost_multiply (hl_jfr_get_number (record, HL_JFR_LOST_SAMPLES),
                                  self->cpu_period ?: HL_JFR_DEFAULT_PERIOD));
      break;
    case HL_JFR_KIND_WALL:
      add_cost (self, EVENT_WALL, place, hl_jfr_get_number (record, HL_JFR_SAMPLES));
      break;
    case HL_JFR_KIND_ALLOCATION:
      add_allocation (self, stacks, record, place,
                      hl_jfr_survey_get_weight (&self->survey, record, place.thread));
      break;
    case HL_JFR_KIND_BUFFER:
      add_allocation (self, stacks, record, place,
                      hl_jfr_get_number (record, HL_JFR_TLAB_SIZE)
                          ?: hl_jfr_get_number (record, HL_JFR_ALLOCATION_SIZE));
      break;
    case HL_JFR_KIND_MALLOC:
      add_cost (self, EVENT_NATIVE_ALLOCATED, place, hl_jfr_get_number (record, HL_JFR_SIZE));
      break;
    case HL_JFR_KIND_LIVE:
      add_cost (self, EVENT_LIVE, place, hl_jfr_get_number (record, HL_JFR_ALLOCATION_SIZE));
      break;
    default:
      add_cost (self, EVENT_WAITING, place, get_length (chunk, record, HL_JFR_DURATION));
    }
}

/* Gives where it is damaged, or NULL. */
static const guint8 *
read_chunk (File *self, HlJfrChunk *chunk, HlJfrMethods *methods)
{
  g_auto (HlJfrStacks) stacks = { 0 };
  HlJfrCursor rest = chunk->events, content;
  const guint8 *damage = NULL;
  const HlJfrType *type;
  HlJfrObject record;

  if (chunk->types->len == 0)
    return rest.at;
  hl_jfr_marks_enter_chunk (&self->marks, chunk, get_start (self, chunk));
  hl_jfr_stacks_init (&stacks, chunk, self->log, methods);
  hl_jfr_survey_add_chunk (&self->survey, &stacks);
  while (hl_jfr_chunk_next_event (chunk, &rest, &type, &content))
    {
      HlJfrKind kind = hl_jfr_survey_get_kind (&self->survey, type);

      if (kind == HL_JFR_KIND_UNREAD)
        hl_input_count_unread (self->input, type->name, !self->adds_only_cpu);
      if (kind >= HL_JFR_KIND_THREAD_START && kind <= HL_JFR_KIND_TICK && !self->adds_only_cpu
          && hl_jfr_marks_are_wanted (&self->marks) && hl_jfr_read (type, &content, &record))
        hl_jfr_marks_add_record (&self->marks, &stacks, kind, &record,
                                 get_time (self, chunk, &record));
      if (kind <= HL_JFR_KIND_UNREAD
          || (kind == HL_JFR_KIND_BUFFER && self->survey.has[HL_JFR_KIND_ALLOCATION]))
        continue;
      if (hl_jfr_read (type, &content, &record))
        add_record (self, &stacks, kind, &record);
      else
        damage = damage ?: rest.at;
    }
  return damage ?: rest.at < rest.end || chunk->is_cut ? rest.at : NULL;
}

static void
index_chunk (gpointer chunk, gpointer methods)
{
  hl_jfr_chunk_index (chunk);
  hl_jfr_methods_list (methods, chunk);
}

/* Gives where WHOLE is damaged, or NULL. Sets the end of the chunks whose samples got no time. */
static const guint8 *
read_chunks (File *self, HlJfrCursor whole, const guint8 **untimed_end)
{
  g_autoptr (HlJfrMethods) methods = hl_jfr_methods_new (hl_stack_log_get_builder (self->log));
  HlPipeline *pipeline = hl_pipeline_new ("jfr-index", index_chunk, methods);
  HlJfrChunk chunks[3] = { 0 }, *chunk;
  HlJfrCursor rest = whole;
  const guint8 *damage = NULL;

  /* A second thread indexes the next chunk meanwhile. */
  for (gsize i = 0; i < G_N_ELEMENTS (chunks) && hl_jfr_chunk_take (&chunks[i], &rest); i++)
    hl_pipeline_send (pipeline, &chunks[i]);
  while ((chunk = hl_pipeline_receive (pipeline, hl_input_get_cancellable (self->input))) != NULL)
    {
      const guint8 *place = read_chunk (self, chunk, methods), *end = chunk->events.end;

      damage = damage ?: place;
      if (!has_timed_samples (self) && !self->survey.has[HL_JFR_KIND_CPU_TIME])
        *untimed_end = end;
      if (!self->adds_only_cpu)
        hl_input_report_progress (self->input, hl_share (end - whole.at, whole.end - whole.at));
      hl_mapped_files_release (chunk->events.at, end);
      hl_jfr_chunk_clear (chunk);
      if (hl_jfr_chunk_take (chunk, &rest))
        hl_pipeline_send (pipeline, chunk);
    }
  hl_pipeline_free (pipeline);
  for (gsize i = 0; i < G_N_ELEMENTS (chunks); i++)
    hl_jfr_chunk_clear (&chunks[i]);
  return damage ?: rest.at < rest.end ? rest.at : NULL;
}

static const guint8 *
read_recording (File *self, HlJfrCursor whole)
{
  const guint8 *damage, *untimed_end = whole.at;
  HlJfrChunk chunk;

  for (HlJfrCursor rest = whole; hl_jfr_chunk_take (&chunk, &rest);)
    self->origin = MIN (self->origin, chunk.start);
  hl_jfr_marks_init (&self->marks, &self->survey, add_measured_time, self);
  damage = read_chunks (self, whole, &untimed_end);
  /* Only a later chunk told that samples are to be timed. */
  if (self->has_untimed_samples && has_timed_samples (self))
    {
      self->adds_only_cpu = TRUE;
      self->has_untimed_samples = FALSE;
      read_chunks (self, (HlJfrCursor){ whole.at, untimed_end }, &untimed_end);
    }
  hl_jfr_marks_finish (&self->marks);
  hl_jfr_survey_clear (&self->survey);
  for (gsize i = 0; i < G_N_ELEMENTS (self->turns); i++)
    hl_jfr_turns_clear (&self->turns[i]);
  return damage;
}

static void
remark_on_samples (const File *self, HlBuilder *builder)
{
  g_autofree char *share = hl_format_share (hl_share (self->n_truncated, self->n_stacks));
  g_autofree char *unknown = hl_format_share (hl_share (self->unknown_time, self->measured_time));

  if (hl_share (self->unknown_time, self->measured_time) >= LEAST_UNKNOWN_SHARE)
    hl_input_remark (self->input, builder,
                     _ ("%s of the CPU time counts as [unknown]: the JVM takes no stacks within "
                        "its own routines, such as System.arraycopy, and few on a busy machine"),
                     unknown);
  if (self->n_truncated > 0)
    hl_input_remark (self->input, builder,
                     _ ("%s of the stacks were truncated, so outer functions lack their cost. "
                        "Record with “-XX:FlightRecorderOptions=stackdepth=2048”"),
                     share);
  if (self->assumes_period)
    hl_input_remark (self->input, builder,
                     _ ("the recording does not say how often it sampled, so each sample counts as "
                        "20 ms. Record the event jdk.ActiveSetting too"));
  if (self->n_lost > 0)
    hl_input_remark (self->input, builder,
                     ngettext ("the JVM lost the stack of %lu sample, which counts as [unknown]",
                               "the JVM lost the stacks of %lu samples, which count as [unknown]",
                               (gulong)self->n_lost),
                     (gulong)self->n_lost);
}

static gboolean
hl_jfr_reader_read (HlReader *reader, HlInput *input, GError **error)
{
  HlJfrReader *self = HL_JFR_READER (reader);
  HlBuilder *builder = hl_reader_get_builder (reader);
  g_autoptr (GBytes) bytes = hl_input_map (input, error);
  File file = { input, hl_stack_log_begin (reader, input), G_MAXUINT64 };
  const guint8 *start, *damage;
  gsize size;

  if (bytes == NULL)
    return FALSE;
  start = g_bytes_get_data (bytes, &size);
  if (size >= 8 && start[4] == 0 && start[5] == 0)
    return hl_input_fail (
        input, error, HL_ERROR_UNKNOWN_FORMAT,
        _ ("this is JFR’s format 0.%u, of Oracle’s Java 7 and 8, which Heatline does "
           "not read. Record with OpenJDK 8u262 or later"),
        start[7]);
  damage = read_recording (&file, (HlJfrCursor){ start, start + size });
  self->events |= file.events;
  self->has_untimed_samples |= file.has_untimed_samples;

  if (damage != NULL)
    {
      g_autofree char *offset = g_strdup_printf ("%td", damage - start);

      hl_input_warn (input, builder,
                     _ ("the file is cut or damaged at byte %s; what came before was read"),
                     offset);
    }
  else if (file.events == 0 && !file.survey.has[HL_JFR_KIND_UNREAD])
    {
      const char *problem = _ ("the recording has no samples. Record with "
                               "“-XX:StartFlightRecording=settings=profile”");

      /* Among the JVMs of one build, a short one may well have none. */
      hl_input_remark (input, builder, "%s", problem);
      if (self->emptiness == NULL)
        hl_input_fail (input, &self->emptiness, HL_ERROR_DAMAGED, "%s", problem);
    }
  remark_on_samples (&file, builder);
  return hl_stack_log_end (file.log, error);
}

static gboolean
hl_jfr_reader_finish (HlReader *reader, GError **error)
{
  HlJfrReader *self = HL_JFR_READER (reader);
  HlBuilder *builder = hl_reader_get_builder (reader);

  if (self->events == 0 && self->emptiness != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&self->emptiness));
      return FALSE;
    }
  if (self->events == 0)
    hl_builder_add_event (builder, events[EVENT_SAMPLES].name);
  else
    hl_builder_set_main_event (
        builder,
        events[self->has_untimed_samples ? EVENT_SAMPLES : g_bit_nth_lsf (self->events, -1)].name);
  return hl_stack_log_finish_reader (reader, error);
}

static void
hl_jfr_reader_finalize (GObject *object)
{
  g_clear_error (&HL_JFR_READER (object)->emptiness);
  G_OBJECT_CLASS (hl_jfr_reader_parent_class)->finalize (object);
}

static void
hl_jfr_reader_class_init (HlJfrReaderClass *klass)
{
  HlReaderClass *reader_class = HL_READER_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = hl_jfr_reader_finalize;
  reader_class->format = "jfr";
  reader_class->title = N_ ("Java Flight Recorder recording");
  reader_class->example = (HlRecordExample){
    "Java, Kotlin, Scala",
    "java -XX:StartFlightRecording=settings=profile,filename=app.jfr -jar app.jar"
  };
  reader_class->recognize = hl_jfr_reader_recognize;
  reader_class->read = hl_jfr_reader_read;
  reader_class->finish = hl_jfr_reader_finish;
}

static void
hl_jfr_reader_init (HlJfrReader *self)
{
}
