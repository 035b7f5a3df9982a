#include "formats/jfr/hl-jfr-loads.h"

#include <math.h>

#include "base/hl-sort.h"

/* So many samples share one sum of CPU time, lest chance give one of them too much. */
#define FEWEST_SHARERS 10
/* In nanoseconds. Only a lucky few of the threads that run for less get a sample, which then stands
 * for the others too. */
#define SHORTEST_THREAD 50e6
/* More time without a sample was spent in code whose stacks the JDK cannot walk. Where the sampler
 * has to wait for a core, it takes the time of so many samples to tell, up to a limit. */
#define LONGEST_GAP 100e6
#define SAMPLES_IN_GAP 25
#define LONGEST_BUSY_GAP 250e6
/* A thread's load is at most that of one processor, but for rounding. */
#define MOST_LOAD 1.01

typedef struct
{
  GArray *ticks; /* guint64, in order */
  guint64 period;
  double n_processors;
  GPtrArray *sharers;    /* HlJfrMark: samples that wait for their time */
  GPtrArray *unmeasured; /* those of which no load tells */
  double measured;       /* the time of all others */
  double nominal;        /* and their amounts before */
} Scale;

static int
compare_marks (gconstpointer a, gconstpointer b)
{
  const HlJfrMark *first = a, *second = b;

  return HL_COMPARE (first->thread, second->thread)
             ?: HL_COMPARE (first->time, second->time) ?: HL_COMPARE (first->kind, second->kind);
}

/* FALSE if none came before TIME. */
static gboolean
find_tick (const Scale *self, guint64 time, guint64 *tick)
{
  guint low = 0, high = self->ticks->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (self->ticks, guint64, middle) < time)
        low = middle + 1;
      else
        high = middle;
    }
  *tick = low > 0 ? g_array_index (self->ticks, guint64, low - 1) : 0;
  return low > 0;
}

/* Turns the loads of a thread into nanoseconds, and gives their sum. One that reaches back before
 * the recording becomes negative. */
static double
time_loads (const Scale *self, HlJfrMark *first, const HlJfrMark *end)
{
  const HlJfrMark *previous = NULL, *last = NULL, *exit = NULL;
  double sum = 0;

  for (const HlJfrMark *mark = first; mark < end; mark++)
    {
      last = mark->kind == HL_JFR_MARK_LOAD ? mark : last;
      exit = mark->kind == HL_JFR_MARK_END ? mark : exit;
    }
  for (HlJfrMark *mark = first; mark < end; mark++)
    {
      if (mark->kind == HL_JFR_MARK_LOAD)
        {
          /* A load's own tick may come just before it. The one at a thread's end has none. */
          gboolean is_final
              = mark == last && exit != NULL && mark->time + self->period / 2 > exit->time;
          guint64 start, margin = is_final ? 0 : MIN (mark->time, self->period / 2);
          gboolean has_start = find_tick (self, mark->time - margin, &start) || previous != NULL;

          if (previous != NULL && previous->time + self->period / 2 > start)
            start
                = previous->kind == HL_JFR_MARK_LOAD ? previous->time : MAX (start, previous->time);
          mark->amount
              = has_start ? mark->amount * self->n_processors * (double)(mark->time - start) : -1;
          sum += MAX (mark->amount, 0);
        }
      if (mark->kind == HL_JFR_MARK_LOAD || mark->kind == HL_JFR_MARK_START)
        previous = mark;
    }
  return sum;
}

static void
share (Scale *self, double time)
{
  double nominal = 0;

  for (guint i = 0; i < self->sharers->len; i++)
    nominal += ((HlJfrMark *)self->sharers->pdata[i])->amount;
  for (guint i = 0; i < self->sharers->len; i++)
    ((HlJfrMark *)self->sharers->pdata[i])->amount *= time / nominal;
  self->measured += time;
  self->nominal += nominal;
  g_ptr_array_set_size (self->sharers, 0);
}

/* The time of a sample, while the thread gets any. */
static double
measure_usual_sample (const HlJfrMark *first, const HlJfrMark *end)
{
  double time = 0, n_samples = 0, n_fresh = 0;

  for (const HlJfrMark *mark = first; mark < end; mark++)
    if (mark->kind == HL_JFR_MARK_SAMPLE)
      n_fresh++;
    else if (mark->kind == HL_JFR_MARK_LOAD && n_fresh > 0)
      {
        time += MAX (mark->amount, 0);
        n_samples += n_fresh;
        n_fresh = 0;
      }
  return time / MAX (n_samples, 1);
}

/* Makes each load a sample without a stack, from FIRST to END, if they take more than LONGEST. Else
 * gives their time. */
static double
close_gap (HlJfrMark *first, const HlJfrMark *end, double longest)
{
  double time = 0;

  for (const HlJfrMark *mark = first; mark < end; mark++)
    time += mark->kind == HL_JFR_MARK_LOAD ? MAX (mark->amount, 0) : 0;
  for (HlJfrMark *mark = first; mark < end && time > longest; mark++)
    if (mark->kind == HL_JFR_MARK_LOAD && mark->amount > 0)
      mark->kind = HL_JFR_MARK_SAMPLE;
  return time > longest ? 0 : time;
}

/* Takes the samples from FIRST to END, which come before LOAD, or after the last if that is NULL.
 * A tick without a load shows that native code only waited. Gives how many it took as sharers. */
static guint
take_samples (Scale *self, HlJfrMark *first, const HlJfrMark *end, const HlJfrMark *load)
{
  guint64 horizon = load != NULL ? load->time : G_MAXUINT64, idle_until;
  guint n_before = self->sharers->len;

  find_tick (self, horizon - MIN (horizon, self->period / 2), &idle_until);
  for (HlJfrMark *mark = first; mark < end; mark++)
    if (mark->kind == HL_JFR_MARK_SAMPLE && mark->is_native && mark->time < idle_until)
      mark->amount = 0;
    else if (mark->kind == HL_JFR_MARK_SAMPLE)
      g_ptr_array_add (load != NULL && load->amount >= 0 ? self->sharers : self->unmeasured, mark);
  return self->sharers->len - n_before;
}

static void
weigh_thread (Scale *self, HlJfrMark *first, const HlJfrMark *end)
{
  HlJfrMark *fresh = first, *gap = first;
  double nominal = 0, time = 0, longest;

  for (const HlJfrMark *mark = first; mark < end; mark++)
    nominal += mark->kind == HL_JFR_MARK_SAMPLE ? mark->amount : 0;
  /* Those that the JVM has from its start are never sampled. */
  if (nominal == 0 && first->kind != HL_JFR_MARK_START)
    return;
  if (time_loads (self, first, end) < SHORTEST_THREAD && nominal < SHORTEST_THREAD)
    {
      for (HlJfrMark *mark = first; mark < end; mark++)
        if (mark->kind == HL_JFR_MARK_SAMPLE)
          g_ptr_array_add (self->unmeasured, mark);
      return;
    }
  longest
      = CLAMP (SAMPLES_IN_GAP * measure_usual_sample (first, end), LONGEST_GAP, LONGEST_BUSY_GAP);
  for (HlJfrMark *mark = first; mark < end; mark++)
    {
      if (mark->kind == HL_JFR_MARK_SAMPLE && self->sharers->len >= FEWEST_SHARERS)
        {
          share (self, time);
          time = 0;
        }
      if (mark->kind != HL_JFR_MARK_LOAD)
        continue;
      if (take_samples (self, fresh, mark, mark) > 0)
        {
          time += close_gap (gap, fresh, longest) + mark->amount;
          gap = mark + 1;
        }
      fresh = mark + 1;
    }
  take_samples (self, fresh, end, NULL);
  time += close_gap (gap, end, self->sharers->len > 0 ? longest : 0);
  if (self->sharers->len > 0)
    share (self, time);
}

static gboolean
has_sound_loads (const GArray *marks, double n_processors)
{
  for (guint i = 0; i < marks->len; i++)
    {
      const HlJfrMark *mark = &g_array_index (marks, HlJfrMark, i);

      if (mark->kind == HL_JFR_MARK_LOAD
          && !(mark->amount >= 0 && mark->amount * n_processors <= MOST_LOAD))
        return FALSE;
    }
  return n_processors > 0;
}

static void
weigh (GArray *marks, guint64 period, double n_processors)
{
  g_autoptr (GArray) ticks = g_array_new (FALSE, FALSE, sizeof (guint64));
  g_autoptr (GPtrArray) sharers = g_ptr_array_new ();
  g_autoptr (GPtrArray) unmeasured = g_ptr_array_new ();
  Scale self = { ticks, period, n_processors, sharers, unmeasured };
  HlJfrMark *all = &g_array_index (marks, HlJfrMark, 0);

  for (guint i = 0; i < marks->len; i++)
    if (all[i].kind == HL_JFR_MARK_TICK)
      g_array_append_val (ticks, all[i].time);
  for (guint first = 0, end = 0; first < marks->len; first = end)
    {
      while (end < marks->len && all[end].thread == all[first].thread)
        end++;
      weigh_thread (&self, all + first, all + end);
    }
  for (guint i = 0; i < unmeasured->len && self.nominal > 0; i++)
    ((HlJfrMark *)unmeasured->pdata[i])->amount *= self.measured / self.nominal;
}

void
hl_jfr_loads_share_out (
    GArray *marks, guint64 period, guint64 n_processors, HlJfrTimeFunc func, gpointer data)
{
  g_array_sort (marks, compare_marks);
  if (marks->len > 0 && has_sound_loads (marks, (double)n_processors))
    weigh (marks, period, (double)n_processors);
  for (guint i = 0; i < marks->len; i++)
    {
      const HlJfrMark *mark = &g_array_index (marks, HlJfrMark, i);

      if (mark->kind == HL_JFR_MARK_SAMPLE)
        func (mark, (guint64)llround (MIN (mark->amount, 0x1p62)), data);
    }
}
