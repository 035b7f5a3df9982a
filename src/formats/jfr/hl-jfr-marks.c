#include "formats/jfr/hl-jfr-marks.h"

#include <string.h>

/* In so long, the thread that measures the loads has one itself. The JDK's settings take 10 s. */
#define RARE_LOAD_PERIOD G_GUINT64_CONSTANT (5000000000)
/* Between two chunks of one recording. */
#define LONGEST_BREAK 1000000000

void
hl_jfr_marks_init (HlJfrMarks *self, const HlJfrSurvey *survey, HlJfrTimeFunc func, gpointer data)
{
  *self = (HlJfrMarks){ survey, func, data, g_array_new (FALSE, FALSE, sizeof (HlJfrMark)),
                        .chunk_ticks = G_MAXUINT64 };
}

static gboolean
has_tick_events (const HlJfrSurvey *survey)
{
  return survey->has[HL_JFR_KIND_TICK] && survey->periods[HL_JFR_KIND_LOAD] > 0
         && survey->periods[HL_JFR_KIND_LOAD] == survey->periods[HL_JFR_KIND_TICK];
}

gboolean
hl_jfr_marks_are_wanted (const HlJfrMarks *self)
{
  const HlJfrSurvey *survey = self->survey;

  if (has_tick_events (survey))
    return survey->has[HL_JFR_KIND_LOAD];
  /* A rare load may first come in a later chunk. */
  return survey->periods[HL_JFR_KIND_LOAD] >= RARE_LOAD_PERIOD
         && hl_jfr_survey_is_sure_of_processors (survey);
}

void
hl_jfr_marks_add (HlJfrMarks *self, HlJfrMark mark)
{
  g_array_append_val (self->marks, mark);
}

static double
get_float (const HlJfrObject *record, HlJfrField field)
{
  guint32 bits = (guint32)hl_jfr_get_number (record, field);
  float number;

  memcpy (&number, &bits, sizeof number);
  return number;
}

static void
add_tick (HlJfrMarks *self, guint64 time)
{
  hl_jfr_marks_add (self, (HlJfrMark){ HL_JFR_MARK_TICK, HL_NONE, HL_NONE, time });
}

static void
add_load (HlJfrMarks *self, HlJfrStacks *stacks, const HlJfrObject *load, guint64 time)
{
  g_autofree char *name = NULL, *group_name = NULL;
  HlJfrObject thread, group;

  hl_jfr_chunk_resolve (stacks->chunk, load, HL_JFR_EVENT_THREAD, &thread);
  hl_jfr_chunk_resolve (stacks->chunk, &thread, HL_JFR_GROUP, &group);
  name = hl_jfr_chunk_get_text (stacks->chunk, &thread, HL_JFR_JAVA_NAME);
  group_name = hl_jfr_chunk_get_text (stacks->chunk, &group, HL_JFR_NAME);
  /* It takes over the main thread when that ends, and is charged with all its time again. Its name
   * is often missing. */
  if (name == NULL || g_str_equal (name, "DestroyJavaVM"))
    return;
  if (g_str_equal (name, "JFR Periodic Tasks") && !has_tick_events (self->survey))
    add_tick (self, time);
  else if (strstr (name, "CompilerThread") == NULL && !g_str_has_prefix (name, "JFR "))
    hl_jfr_marks_add (
        self,
        (HlJfrMark){ HL_JFR_MARK_LOAD,
                     hl_jfr_stacks_add_thread (stacks, load, HL_JFR_EVENT_THREAD, NULL), HL_NONE,
                     time, get_float (load, HL_JFR_USER) + get_float (load, HL_JFR_SYSTEM),
                     .is_carried = g_strcmp0 (group_name, "CarrierThreads") == 0 });
}

void
hl_jfr_marks_add_record (
    HlJfrMarks *self, HlJfrStacks *stacks, HlJfrKind kind, const HlJfrObject *record, guint64 time)
{
  gboolean is_end = kind == HL_JFR_KIND_THREAD_END;

  if (kind == HL_JFR_KIND_TICK && has_tick_events (self->survey))
    add_tick (self, time);
  else if (kind == HL_JFR_KIND_LOAD)
    add_load (self, stacks, record, time);
  else if (is_end || hl_jfr_get_number (record, HL_JFR_PARENT_THREAD) != 0)
    hl_jfr_marks_add (self,
                      (HlJfrMark){ is_end ? HL_JFR_MARK_END : HL_JFR_MARK_START,
                                   hl_jfr_stacks_add_thread (stacks, record, HL_JFR_THREAD, NULL),
                                   HL_NONE, time });
}

static void
end_run (HlJfrMarks *self)
{
  const HlJfrSurvey *survey = self->survey;

  self->run.sample_period = survey->periods[HL_JFR_KIND_SAMPLE] ?: HL_JFR_DEFAULT_PERIOD;
  self->run.tick_slack = has_tick_events (survey) ? survey->periods[HL_JFR_KIND_LOAD] / 2 : 0;
  self->run.n_processors = survey->n_processors;
  hl_jfr_loads_share_out (self->marks, &self->run, self->func, self->data);
  g_array_set_size (self->marks, 0);
}

/* Recordings may be joined with cat, and no load reaches from one into the next. */
void
hl_jfr_marks_enter_chunk (HlJfrMarks *self, const HlJfrChunk *chunk, guint64 start)
{
  if (chunk->start_ticks <= self->chunk_ticks || start > self->chunk_end + LONGEST_BREAK
      || start + LONGEST_BREAK < self->chunk_end)
    {
      end_run (self);
      self->run
          = (HlJfrRun){ start, MAX (hl_jfr_chunk_to_nanoseconds (chunk, chunk->start_ticks), 0) };
    }
  self->chunk_end = start + MIN (chunk->duration, G_MAXINT64 / 4);
  self->chunk_ticks = chunk->start_ticks;
}

void
hl_jfr_marks_finish (HlJfrMarks *self)
{
  end_run (self);
  g_clear_pointer (&self->marks, g_array_unref);
}
