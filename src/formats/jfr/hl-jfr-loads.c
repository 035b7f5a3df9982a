#include "formats/jfr/hl-jfr-loads.h"

#include <math.h>

#include "base/hl-sort.h"

/* So many samples share one sum of CPU time, lest chance give one of them too much. */
#define FEWEST_SHARERS 10
/* In sample periods. Only a lucky few of the threads that run for less get a sample, which then
 * stands for the others too. */
#define SHORTEST_THREAD 25
/* More time without a sample was spent in code whose stacks the JDK cannot walk. Where the sampler
 * has to wait for a core, it takes the time of so many samples to tell, up to a limit. */
#define LONGEST_GAP 100e6
#define SAMPLES_IN_GAP 25
#define LONGEST_BUSY_GAP 250e6
/* A thread's load is at most that of one processor, but for rounding. */
#define MOST_LOAD 1.01

/* Of samples that got their time. */
typedef struct
{
  double measured;
  double nominal; /* their amounts before */
  guint n_samples;
} Tally;

typedef struct
{
  const HlJfrRun *run;
  GArray *ticks; /* guint64, in order */
  /* These hold HlJfrMark: samples that wait for their time. */
  GPtrArray *sharers;
  GPtrArray *early;      /* those of a load that reaches back before the recording */
  GPtrArray *late;       /* those after a thread's last load */
  GPtrArray *unmeasured; /* those of which nothing in their own thread tells */
  GPtrArray *brief;      /* those of all short threads */
  double brief_time;
  GPtrArray *carried; /* all marks of virtual threads and their carriers */
  Tally thread, all;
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
 * the recording becomes the negated share of one processor. */
static double
time_loads (const Scale *self, HlJfrMark *first, const HlJfrMark *end)
{
  const HlJfrMark *previous = NULL, *last = NULL, *exit = NULL;
  guint64 slack = self->run->tick_slack;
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
          gboolean is_final = mark == last && exit != NULL && mark->time + slack > exit->time;
          guint64 start, margin = is_final ? 0 : MIN (mark->time, slack);
          gboolean has_start = find_tick (self, mark->time - margin, &start) || previous != NULL;

          if (previous != NULL && previous->time + slack > start)
            start
                = previous->kind == HL_JFR_MARK_LOAD ? previous->time : MAX (start, previous->time);
          mark->amount *= (double)self->run->n_processors;
          mark->amount
              = has_start ? mark->amount * (double)(mark->time - start) : -MAX (mark->amount, 1e-9);
          sum += MAX (mark->amount, 0);
        }
      if (mark->kind == HL_JFR_MARK_LOAD || mark->kind == HL_JFR_MARK_START)
        previous = mark;
    }
  return sum;
}

static double
sum_amounts (const GPtrArray *samples)
{
  double sum = 0;

  for (guint i = 0; i < samples->len; i++)
    sum += ((HlJfrMark *)samples->pdata[i])->amount;
  return sum;
}

/* The time of SAMPLES, if they are like those of TALLY. */
static double
estimate (const GPtrArray *samples, const Tally *tally)
{
  return sum_amounts (samples) * (tally->nominal > 0 ? tally->measured / tally->nominal : 1);
}

/* Empties SAMPLES. */
static void
share (Scale *self, GPtrArray *samples, double time)
{
  double nominal = sum_amounts (samples);
  Tally *tallies[] = { &self->thread, &self->all };

  for (guint i = 0; i < samples->len; i++)
    ((HlJfrMark *)samples->pdata[i])->amount *= time / nominal;
  for (gsize i = 0; i < G_N_ELEMENTS (tallies) && samples->len > 0; i++)
    {
      tallies[i]->measured += time;
      tallies[i]->nominal += nominal;
      tallies[i]->n_samples += samples->len;
    }
  g_ptr_array_set_size (samples, 0);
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

/* Adds to SAMPLES those from FIRST to END, which come before LOAD, or after the last if that is
 * NULL. A tick without a load shows that native code only waited. Gives how many it added. */
static guint
take_samples (const Scale *self,
              HlJfrMark *first,
              const HlJfrMark *end,
              const HlJfrMark *load,
              GPtrArray *samples)
{
  guint64 horizon = load != NULL ? load->time : G_MAXUINT64, idle_until;
  guint n_before = samples->len;

  find_tick (self, horizon - MIN (horizon, self->run->tick_slack), &idle_until);
  for (HlJfrMark *mark = first; mark < end; mark++)
    if (mark->kind == HL_JFR_MARK_SAMPLE && mark->is_native && mark->time < idle_until)
      mark->amount = 0;
    else if (mark->kind == HL_JFR_MARK_SAMPLE)
      g_ptr_array_add (samples, mark);
  return samples->len - n_before;
}

/* LOAD is the mean since some time in the JVM's life before the recording. That bounds the part
 * within the recording, closely if it began with the JVM. */
static void
share_early_load (Scale *self, const HlJfrMark *load)
{
  double busy = MIN (-load->amount, 1), before = (double)self->run->age;
  double within = (double)(load->time - MIN (load->time, self->run->start));
  double time = MAX (estimate (self->early, &self->thread), busy * (before + within) - before);

  share (self, self->early, MIN (time, MIN (within, busy * (before + within))));
}

/* Threads differ in how many samples they lose, so those after the last load go by their own. */
static void
share_late_time (Scale *self, guint64 start)
{
  const HlJfrMark *last = self->late->pdata[self->late->len - 1];
  double most = (double)(last->time - start) + last->amount;

  share (self, self->late, MIN (estimate (self->late, &self->thread), most));
}

static void
pool_short_thread (Scale *self, HlJfrMark *first, const HlJfrMark *end)
{
  HlJfrMark *fresh = first;

  for (HlJfrMark *mark = first; mark < end; mark++)
    if (mark->kind == HL_JFR_MARK_LOAD)
      {
        take_samples (self, fresh, mark, mark, mark->amount >= 0 ? self->brief : self->unmeasured);
        self->brief_time += MAX (mark->amount, 0);
        fresh = mark + 1;
      }
  take_samples (self, fresh, end, NULL, self->unmeasured);
}

static void
weigh_long_thread (Scale *self, HlJfrMark *first, const HlJfrMark *end)
{
  HlJfrMark *fresh = first, *gap = first, *early = NULL;
  double time = 0, longest = CLAMP (SAMPLES_IN_GAP * measure_usual_sample (first, end), LONGEST_GAP,
                                    LONGEST_BUSY_GAP);

  self->thread = (Tally){ 0 };
  for (HlJfrMark *mark = first; mark < end; mark++)
    {
      if (mark->kind == HL_JFR_MARK_SAMPLE && self->sharers->len >= FEWEST_SHARERS)
        {
          share (self, self->sharers, time);
          time = 0;
        }
      if (mark->kind != HL_JFR_MARK_LOAD)
        continue;
      if (mark->amount < 0)
        take_samples (self, fresh, mark, early = mark, self->early);
      else if (take_samples (self, fresh, mark, mark, self->sharers) > 0)
        {
          time += close_gap (gap, fresh, longest) + mark->amount;
          gap = mark + 1;
        }
      fresh = mark + 1;
    }
  take_samples (self, fresh, end, NULL, self->late);
  time += close_gap (gap, end, self->sharers->len > 0 ? longest : 0);
  share (self, self->sharers, time);
  if (early != NULL)
    share_early_load (self, early);
  if (self->late->len > 0 && self->thread.n_samples >= FEWEST_SHARERS)
    share_late_time (self, fresh[-1].time);
  g_ptr_array_extend (self->unmeasured, self->late, NULL, NULL);
  g_ptr_array_set_size (self->late, 0);
}

/* No sample names its carrier, so all share what the carriers measured between the first and last
 * ticks that their loads cover. The rest go by those, as far as the processors had time. */
static void
share_carried_time (Scale *self)
{
  HlJfrMark **marks = (HlJfrMark **)self->carried->pdata;
  guint64 start = self->run->start, end, last = 0, slack = self->run->tick_slack;
  double time = 0, uncovered;

  for (guint i = 0; i < self->carried->len; i++)
    {
      last = MAX (last, marks[i]->time);
      if (marks[i]->kind == HL_JFR_MARK_LOAD && marks[i]->amount < 0)
        start = MAX (start, marks[i]->time);
    }
  find_tick (self, G_MAXUINT64, &end);
  for (guint i = 0; i < self->carried->len; i++)
    if (marks[i]->kind == HL_JFR_MARK_SAMPLE)
      g_ptr_array_add (marks[i]->time > start && marks[i]->time <= end ? self->sharers : self->late,
                       marks[i]);
    else if (marks[i]->kind == HL_JFR_MARK_LOAD && marks[i]->time > start + slack
             && marks[i]->time <= end + slack)
      time += marks[i]->amount;
  self->thread = (Tally){ 0 };
  if (time > 0)
    share (self, self->sharers, time);
  uncovered = (double)(start - self->run->start + last - MIN (last, end));
  if (self->thread.n_samples >= FEWEST_SHARERS)
    share (self, self->late,
           MIN (estimate (self->late, &self->thread), uncovered * (double)self->run->n_processors));
}

static void
weigh_thread (Scale *self, HlJfrMark *first, const HlJfrMark *end)
{
  double time = time_loads (self, first, end), nominal = 0;
  gboolean is_carried = FALSE;

  for (const HlJfrMark *mark = first; mark < end; mark++)
    {
      nominal += mark->kind == HL_JFR_MARK_SAMPLE ? mark->amount : 0;
      is_carried |= mark->is_carried;
    }
  for (HlJfrMark *mark = first; mark < end && is_carried; mark++)
    g_ptr_array_add (self->carried, mark);
  /* Those that the JVM has from its start are never sampled. */
  if (is_carried || (nominal == 0 && first->kind != HL_JFR_MARK_START))
    return;
  if (MAX (time, nominal) < SHORTEST_THREAD * (double)self->run->sample_period)
    pool_short_thread (self, first, end);
  else
    weigh_long_thread (self, first, end);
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
weigh (GArray *marks, const HlJfrRun *run)
{
  g_autoptr (GArray) ticks = g_array_new (FALSE, FALSE, sizeof (guint64));
  g_autoptr (GPtrArray) sharers = g_ptr_array_new ();
  g_autoptr (GPtrArray) early = g_ptr_array_new ();
  g_autoptr (GPtrArray) late = g_ptr_array_new ();
  g_autoptr (GPtrArray) unmeasured = g_ptr_array_new ();
  g_autoptr (GPtrArray) brief = g_ptr_array_new ();
  g_autoptr (GPtrArray) carried = g_ptr_array_new ();
  Scale self = { run, ticks, sharers, early, late, unmeasured, brief, .carried = carried };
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
  share_carried_time (&self);
  if (brief->len >= FEWEST_SHARERS)
    share (&self, brief, self.brief_time);
  g_ptr_array_extend (unmeasured, brief, NULL, NULL);
  /* Where loads are rare, these may be whole threads, quite unlike the measured ones. */
  if (run->tick_slack > 0)
    share (&self, unmeasured, estimate (unmeasured, &self.all));
}

void
hl_jfr_loads_share_out (GArray *marks, const HlJfrRun *run, HlJfrTimeFunc func, gpointer data)
{
  g_array_sort (marks, compare_marks);
  if (marks->len > 0 && has_sound_loads (marks, (double)run->n_processors))
    weigh (marks, run);
  for (guint i = 0; i < marks->len; i++)
    {
      const HlJfrMark *mark = &g_array_index (marks, HlJfrMark, i);

      if (mark->kind == HL_JFR_MARK_SAMPLE)
        func (mark, (guint64)llround (MIN (mark->amount, 0x1p62)), data);
    }
}
