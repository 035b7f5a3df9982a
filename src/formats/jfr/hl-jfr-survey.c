#include "formats/jfr/hl-jfr-survey.h"

#include <string.h>

/* Java 9 and 10 put this before "jdk.". */
#define OLD_PREFIX "com.oracle."

typedef struct
{
  guint64 ticks;
  guint64 weight;
} Allocation;

static HlJfrKind
classify (const HlJfrType *type)
{
  static const struct
  {
    const char *name;
    HlJfrKind kind;
  } kinds[] = {
    { "jdk.ActiveSetting", HL_JFR_KIND_SETTING },
    { "jdk.ThreadStart", HL_JFR_KIND_THREAD_START },
    { "jdk.ThreadEnd", HL_JFR_KIND_THREAD_END },
    { "jdk.CPUInformation", HL_JFR_KIND_PROCESSORS },
    { "jdk.ContainerConfiguration", HL_JFR_KIND_PROCESSORS },
    { "jdk.GCConfiguration", HL_JFR_KIND_PROCESSORS },
    { "jdk.IntFlag", HL_JFR_KIND_PROCESSORS },
    { "jdk.ThreadCPULoad", HL_JFR_KIND_LOAD },
    { "jdk.JavaThreadStatistics", HL_JFR_KIND_TICK },
    { "jdk.ExecutionSample", HL_JFR_KIND_SAMPLE },
    { "jdk.NativeMethodSample", HL_JFR_KIND_NATIVE_SAMPLE },
    { "jdk.CPUTimeSample", HL_JFR_KIND_CPU_TIME },
    { "jdk.CPUTimeSamplesLost", HL_JFR_KIND_CPU_TIME_LOST },
    { "profiler.WallClockSample", HL_JFR_KIND_WALL },
    { "jdk.ObjectAllocationSample", HL_JFR_KIND_ALLOCATION },
    { "jdk.ObjectAllocationInNewTLAB", HL_JFR_KIND_BUFFER },
    { "jdk.ObjectAllocationOutsideTLAB", HL_JFR_KIND_BUFFER },
    { "profiler.Malloc", HL_JFR_KIND_MALLOC },
    { "profiler.LiveObject", HL_JFR_KIND_LIVE },
    { "jdk.JavaMonitorEnter", HL_JFR_KIND_WAIT },
    { "jdk.ThreadPark", HL_JFR_KIND_WAIT },
    { "profiler.NativeLock", HL_JFR_KIND_WAIT },
    { "jdk.MethodTrace", HL_JFR_KIND_UNREAD },
    /* These have stacks, but stand for no amount of anything. */
    { "profiler.Free", HL_JFR_KIND_NONE },
    { "jdk.OldObjectSample", HL_JFR_KIND_NONE },
    { "datadog.ExceptionSample", HL_JFR_KIND_NONE },
  };
  const char *name
      = type->name + (g_str_has_prefix (type->name, OLD_PREFIX) ? strlen (OLD_PREFIX) : 0);

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_str_equal (name, kinds[i].name))
      return kinds[i].kind;
  return hl_jfr_type_has (type, HL_JFR_STACK_TRACE)
                 && (g_str_has_prefix (name, "profiler.") || g_str_has_suffix (name, "Sample"))
             ? HL_JFR_KIND_UNREAD
             : HL_JFR_KIND_NONE;
}

/* Nanoseconds for "20 ms"; 0 for a word such as "everyChunk". */
static guint64
parse_period (const char *text)
{
  static const char *const units[] = { "ns", "us", "ms", "s" };
  char *unit;
  guint64 period = g_ascii_strtoull (text, &unit, 10);

  unit += strspn (unit, " ");
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++, period = hl_cost_multiply (period, 1000))
    if (g_str_equal (unit, units[i]))
      return period > 0 ? MAX (period, 1000000) : 0; /* the JDK's sampler is no faster */
  return 0;
}

static void
note_setting (HlJfrSurvey *self, const HlJfrChunk *chunk, const HlJfrObject *setting)
{
  g_autofree char *name = hl_jfr_chunk_get_text (chunk, setting, HL_JFR_NAME);
  g_autofree char *value = hl_jfr_chunk_get_text (chunk, setting, HL_JFR_VALUE);
  HlJfrKind kind = hl_jfr_survey_get_kind (
      self, hl_jfr_chunk_find_type (chunk, hl_jfr_get_number (setting, HL_JFR_ID)));

  if (name == NULL || value == NULL)
    return;
  if (g_str_equal (name, "period"))
    self->periods[kind] = parse_period (value) ?: self->periods[kind];
  self->has_wall_mode |= g_str_equal (name, "event") && g_str_equal (value, "wall");
}

/* A flag or a container overrules the machine. */
static void
note_processors (HlJfrSurvey *self, const HlJfrChunk *chunk, const HlJfrObject *event)
{
  g_autofree char *flag = hl_jfr_chunk_get_text (chunk, event, HL_JFR_NAME);
  guint64 chosen = g_strcmp0 (flag, "ActiveProcessorCount") == 0
                       ? (guint64)MAX ((gint32)hl_jfr_get_number (event, HL_JFR_VALUE), 0)
                       : hl_jfr_get_number (event, HL_JFR_EFFECTIVE_CPU_COUNT);

  if (chosen > 0 || self->n_processors == 0)
    self->n_processors = chosen ?: hl_jfr_get_number (event, HL_JFR_HW_THREADS);
  self->has_chosen_processors |= chosen > 0;
  self->n_collectors = hl_jfr_get_number (event, HL_JFR_PARALLEL_GC_THREADS) ?: self->n_collectors;
}

/* HotSpot starts a collector for each of the first 8 processors that it may use, and 5 for 8 more.
 */
gboolean
hl_jfr_survey_is_sure_of_processors (const HlJfrSurvey *self)
{
  guint64 n = self->n_processors;

  return self->has_chosen_processors
         || (n > 0 && self->n_collectors == (n <= 8 ? n : 8 + (n - 8) * 5 / 8));
}

/* The JDK calls every sample runnable. async-profiler tells a state only by the wall clock, except
 * that its old versions call CPU samples runnable too. */
static void
note_state (HlJfrSurvey *self, const HlJfrChunk *chunk, const HlJfrObject *sample)
{
  g_autofree char *name = NULL;
  HlJfrObject state;
  guint8 is_told;

  if (hl_index_table_intern (&self->state_index, hl_jfr_get_number (sample, HL_JFR_STATE), 0)
      < self->states->len)
    return;
  hl_jfr_chunk_resolve (chunk, sample, HL_JFR_STATE, &state);
  name = hl_jfr_chunk_get_text (chunk, &state, HL_JFR_NAME);
  is_told = name != NULL && !g_str_equal (name, "STATE_DEFAULT");
  g_byte_array_append (self->states, &is_told, 1);
  self->has_wall_mode
      |= g_strcmp0 (name, "STATE_DEFAULT") == 0 || g_strcmp0 (name, "STATE_SLEEPING") == 0;
}

static Allocation
get_allocation (const HlJfrObject *sample)
{
  return (Allocation){ hl_jfr_get_number (sample, HL_JFR_START_TIME),
                       MAX ((gint64)hl_jfr_get_number (sample, HL_JFR_WEIGHT), 0) };
}

/* Gives the weight of a sample that is now known not to be a thread's first, or 0. */
static guint64
note_allocation (HlJfrSurvey *self, HlJfrStacks *stacks, const HlJfrObject *sample)
{
  Allocation allocation = get_allocation (sample), *first;
  gboolean is_virtual;
  guint32 thread = hl_jfr_stacks_add_thread (stacks, sample, HL_JFR_EVENT_THREAD, &is_virtual),
          index;
  guint64 later;

  /* The bytes of a virtual thread are counted by its carrier. */
  if (is_virtual || hl_index_table_find (&self->allocators, thread, 0) != HL_NONE)
    return allocation.weight;
  index = hl_index_table_intern (&self->first_index, thread, 0);
  if (index == self->firsts->len)
    {
      g_array_append_val (self->firsts, allocation);
      return 0;
    }
  first = &g_array_index (self->firsts, Allocation, index);
  if (allocation.ticks >= first->ticks)
    return allocation.weight;
  later = first->weight;
  *first = allocation;
  return later;
}

static void
clear_chunk (HlJfrSurvey *self)
{
  g_clear_pointer (&self->kinds, g_free);
  g_clear_pointer (&self->states, g_byte_array_unref);
  g_clear_pointer (&self->firsts, g_array_unref);
  hl_index_table_clear (&self->state_index);
  hl_index_table_clear (&self->first_index);
}

void
hl_jfr_survey_add_chunk (HlJfrSurvey *self, HlJfrStacks *stacks)
{
  const HlJfrChunk *chunk = stacks->chunk;
  HlJfrCursor events = chunk->events, content;
  guint64 weights = 0, n_weights = 0;
  const HlJfrType *type;
  HlJfrObject event;

  for (guint32 i = 0; i < self->first_index.size; i++)
    hl_index_table_intern (&self->allocators, self->first_index.keys[i].first, 0);
  clear_chunk (self);
  self->states = g_byte_array_new ();
  self->firsts = g_array_new (FALSE, FALSE, sizeof (Allocation));
  self->kinds = g_new (guint8, chunk->types->len);
  for (guint i = 0; i < chunk->types->len; i++)
    self->kinds[i] = classify (chunk->types->pdata[i]);

  while (hl_jfr_chunk_next_event (chunk, &events, &type, &content))
    {
      HlJfrKind kind = hl_jfr_survey_get_kind (self, type);

      self->has[kind] = TRUE;
      if (kind == HL_JFR_KIND_SAMPLE && hl_jfr_read (type, &content, &event))
        note_state (self, chunk, &event);
      else if (kind == HL_JFR_KIND_SETTING && hl_jfr_read (type, &content, &event))
        note_setting (self, chunk, &event);
      else if (kind == HL_JFR_KIND_PROCESSORS && hl_jfr_read (type, &content, &event))
        note_processors (self, chunk, &event);
      else if (kind == HL_JFR_KIND_ALLOCATION && hl_jfr_read (type, &content, &event))
        {
          guint64 weight = note_allocation (self, stacks, &event);

          weights = hl_cost_add (weights, weight);
          n_weights += weight > 0;
        }
      /* The main thread has no parent, and its start is told long after it ran. */
      else if (kind == HL_JFR_KIND_THREAD_START && hl_jfr_read (type, &content, &event)
               && hl_jfr_get_number (&event, HL_JFR_PARENT_THREAD) != 0)
        hl_index_table_intern (&self->allocators,
                               hl_jfr_stacks_add_thread (stacks, &event, HL_JFR_THREAD, NULL), 0);
    }
  if (n_weights > 0)
    self->usual_weight = weights / n_weights;
}

void
hl_jfr_survey_clear (HlJfrSurvey *self)
{
  clear_chunk (self);
  hl_index_table_clear (&self->allocators);
}

gboolean
hl_jfr_survey_is_wall (const HlJfrSurvey *self, const HlJfrObject *sample)
{
  guint32 index
      = self->has_wall_mode
            ? hl_index_table_find (&self->state_index, hl_jfr_get_number (sample, HL_JFR_STATE), 0)
            : HL_NONE;

  return index != HL_NONE && self->states->data[index];
}

/* A weight is all that the thread allocated since its sample before, so the first one of a thread
 * that was already running reaches back before the recording. It counts as a usual sample. */
guint64
hl_jfr_survey_get_weight (const HlJfrSurvey *self, const HlJfrObject *sample, guint32 thread)
{
  Allocation allocation = get_allocation (sample);
  guint32 index = hl_index_table_find (&self->first_index, thread, 0);

  if (index != HL_NONE && g_array_index (self->firsts, Allocation, index).ticks == allocation.ticks
      && hl_index_table_find (&self->allocators, thread, 0) == HL_NONE)
    return MIN (allocation.weight, self->usual_weight);
  return allocation.weight;
}
