/* A run has a reading for each state, which goes at 1/n while n threads in that state share the
 * time. A stretch costs what its reading has gained, so it may be cut anywhere and the pieces add
 * up.
 *
 * A long recording has many millions of edges, where a thread enters or leaves a state. They are
 * packed as differences, and only every so many ticks are kept whole, as marks. */

#include "profile/hl-clock.h"

#include "base/hl-heap.h"
#include "base/hl-parallel.h"
#include "base/hl-sort.h"
#include "profile/hl-packing.h"

/* An edge is a time, then a state, then whether the state begins. */
#define EDGE_BITS 3
#define NO_EDGE G_MAXUINT64
#define NEVER (NO_EDGE >> EDGE_BITS)
#define TICKS_PER_MARK 64

/* A moment at which the number of threads in some state changes. */
typedef struct
{
  guint64 time;
  guint32 n_threads[HL_N_STATES]; /* from then on */
  guint64 passed[HL_N_STATES];    /* until then */
  guint64 next_edge;
  const guint8 *in; /* the edges after that */
} Tick;

/* Of the stretches with any thread. Its `whole` is not filled in. */
typedef struct
{
  guint64 start;
  guint64 end; /* 0 if there is none */
  HlRunTimes times;
} Sum;

typedef struct
{
  Tick tick;
  Sum sum; /* up to the next mark */
} Mark;

struct _HlClock
{
  guint8 *edges;
  GArray *marks;
  gboolean is_solo; /* threads take turns, so each stretch costs its length */
  guint serial;
};

/* The edges of each track */

typedef struct
{
  const HlActivity *activity;
  const GPtrArray *tracks;
  guint8 **packed;
} Gathering;

static guint64
make_edge (guint64 time, guint64 state, gboolean begins)
{
  return MIN (time, NEVER - 1) << EDGE_BITS | state << 1 | (guint64)begins;
}

static void
add_edges (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  GArray *edges = data;

  for (const HlSampleGroup *group = groups; group < groups + n_groups; group++)
    {
      guint64 pair[] = { make_edge (group->time, group->weight, TRUE),
                         make_edge (group->time + group->count, group->weight, FALSE) };
      guint64 *last = edges->len > 0 ? &g_array_index (edges, guint64, edges->len - 1) : NULL;

      if (last != NULL && (*last | 1) == pair[0])
        *last = pair[1];
      else
        g_array_append_vals (edges, pair, 2);
    }
}

static int
compare_edges (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (*(const guint64 *)a >> EDGE_BITS, *(const guint64 *)b >> EDGE_BITS);
}

/* The time is packed as a difference from that of PREVIOUS. */
static inline void
pack_edge (HlPackBuffer *buffer, guint64 edge, guint64 previous)
{
  hl_pack_commit (buffer, hl_pack_number (hl_pack_reserve (buffer, HL_MAX_VARINT_LENGTH),
                                          edge - (previous >> EDGE_BITS << EDGE_BITS)));
}

static inline guint64
unpack_edge (const guint8 **in, guint64 previous)
{
  return (previous >> EDGE_BITS << EDGE_BITS) + hl_unpack_number (in);
}

static void
gather_track (guint item, guint worker, gpointer data)
{
  const Gathering *self = data;
  g_autoptr (GArray) edges = g_array_new (FALSE, FALSE, sizeof (guint64));
  HlPackBuffer buffer = { 0 };

  hl_activity_foreach (self->activity, self->tracks->pdata[item], 0, G_MAXUINT64, add_edges, edges);
  hl_array_sort (edges, guint64, compare_edges);
  g_array_append_vals (edges, &(guint64){ NO_EDGE }, 1);
  for (guint i = 0; i < edges->len; i++)
    pack_edge (&buffer, g_array_index (edges, guint64, i),
               i > 0 ? g_array_index (edges, guint64, i - 1) : 0);
  self->packed[item] = g_realloc (buffer.data, buffer.length);
}

static guint8 *
merge_edges (guint8 *const *packed, guint n_tracks)
{
  g_autofree const guint8 **ins = g_memdup2 (packed, n_tracks * sizeof *packed);
  g_autoptr (GArray) heap = g_array_new (FALSE, FALSE, sizeof (HlHeapEntry));
  HlPackBuffer buffer = { 0 };
  guint64 previous = 0;

  for (guint i = 0; i < n_tracks; i++)
    hl_heap_push (heap, (HlHeapEntry){ ~unpack_edge (&ins[i], 0), i });
  while (heap->len > 0 && ~g_array_index (heap, HlHeapEntry, 0).weight != NO_EDGE)
    {
      HlHeapEntry first = g_array_index (heap, HlHeapEntry, 0);

      pack_edge (&buffer, ~first.weight, previous);
      previous = ~first.weight;
      first.weight = ~unpack_edge (&ins[first.index], previous);
      hl_heap_replace_first (heap, first);
    }
  pack_edge (&buffer, NO_EDGE, previous);
  return g_realloc (buffer.data, buffer.length);
}

/* Ticks */

/* The state of those threads that share the time after TICK. */
static inline HlThreadState
get_sharing_state (const Tick *tick)
{
  return tick->n_threads[HL_STATE_RUNNING] > 0     ? HL_STATE_RUNNING
         : tick->n_threads[HL_STATE_PREEMPTED] > 0 ? HL_STATE_PREEMPTED
                                                   : HL_STATE_BLOCKED;
}

static inline guint64
get_end (const Tick *tick)
{
  return tick->next_edge >> EDGE_BITS;
}

/* What the clock of STATE reads at TIME, which lies between TICK and the next. */
static inline guint64
read_after (const Tick *tick, HlThreadState state, guint64 time)
{
  if (state != get_sharing_state (tick) || tick->n_threads[state] == 0)
    return tick->passed[state];
  return tick->passed[state] + (time - tick->time) / tick->n_threads[state];
}

/* There must be a next one. */
static inline void
advance (Tick *tick)
{
  HlThreadState state = get_sharing_state (tick);

  tick->passed[state] = read_after (tick, state, get_end (tick));
  tick->time = get_end (tick);
  for (; get_end (tick) == tick->time; tick->next_edge = unpack_edge (&tick->in, tick->next_edge))
    tick->n_threads[(tick->next_edge >> 1) & 3] += tick->next_edge & 1 ? 1 : -1;
}

static inline void
add_stretch (Sum *sum, const Tick *tick, guint64 start, guint64 end)
{
  if (start >= end || tick->n_threads[get_sharing_state (tick)] == 0)
    return;
  if (sum->end == 0)
    sum->start = start;
  sum->end = end;
  sum->times.by_state[get_sharing_state (tick)] += end - start;
  for (HlThreadState state = HL_STATE_RUNNING; state < HL_N_STATES; state++)
    sum->times.of_threads[state] += (double)(gint64)(end - start) * tick->n_threads[state];
  sum->times.most_running = MAX (sum->times.most_running, tick->n_threads[HL_STATE_RUNNING]);
}

static GArray *
make_marks (const guint8 *edges)
{
  GArray *marks = g_array_new (FALSE, FALSE, sizeof (Mark));
  Tick tick = { .in = edges };

  tick.next_edge = unpack_edge (&tick.in, 0);
  if (get_end (&tick) == 0)
    advance (&tick);
  for (gboolean is_last = FALSE; !is_last;)
    {
      Mark mark = { tick };

      is_last = tick.next_edge == NO_EDGE;
      for (guint i = 0; i < TICKS_PER_MARK && tick.next_edge != NO_EDGE; i++, advance (&tick))
        add_stretch (&mark.sum, &tick, tick.time, get_end (&tick));
      g_array_append_val (marks, mark);
    }
  return marks;
}

HlClock *
hl_clock_new (const HlProfile *profile, const HlActivity *activity, GPtrArray *tracks)
{
  static int n_clocks;
  HlClock *self = g_new0 (HlClock, 1);
  g_autofree guint8 **packed = g_new (guint8 *, tracks->len + 1);
  guint n_tracks;

  /* A period that is stated is that of one timer, which finds one thread at a time. */
  self->is_solo = tracks->len > 0;
  for (guint i = 0; i < tracks->len; i++)
    self->is_solo &= ((const HlTrack *)tracks->pdata[i])->period > 1;
  n_tracks = self->is_solo ? 0 : tracks->len;
  hl_parallel_for (n_tracks, hl_profile_count_groups (profile) / profile->n_parts, gather_track,
                   &(Gathering){ activity, tracks, packed });
  self->edges = merge_edges (packed, n_tracks);
  for (guint i = 0; i < n_tracks; i++)
    g_free (packed[i]);
  self->marks = make_marks (self->edges);
  self->serial = (guint)g_atomic_int_add (&n_clocks, 1) + 1;
  return self;
}

void
hl_clock_free (HlClock *self)
{
  g_free (self->edges);
  g_array_unref (self->marks);
  g_free (self);
}

/* The last one at or before TIME. The first is at 0. */
static const Mark *
find_mark (const HlClock *self, guint64 time)
{
  const Mark *first = &g_array_index (self->marks, Mark, 0);

  for (guint n = self->marks->len; n > 1; n -= n / 2)
    if (first[n / 2].tick.time <= time)
      first += n / 2;
  return first;
}

static guint64
get_mark_end (const HlClock *self, const Mark *mark)
{
  return mark < &g_array_index (self->marks, Mark, self->marks->len - 1) ? mark[1].tick.time
                                                                         : NEVER;
}

/* A track is priced in the order of time, so each thread goes on from where it read last. */
static guint64
read_at (const HlClock *self, HlThreadState state, guint64 time)
{
  static _Thread_local struct
  {
    guint serial;
    guint64 end; /* of the tick's mark */
    Tick tick;
  } last;

  time = MIN (time, NEVER - 1);
  if (last.serial != self->serial || time < last.tick.time || time >= last.end)
    {
      const Mark *mark = find_mark (self, time);

      last.serial = self->serial;
      last.end = get_mark_end (self, mark);
      last.tick = mark->tick;
    }
  while (get_end (&last.tick) <= time)
    advance (&last.tick);
  return read_after (&last.tick, state, time);
}

HlCost
hl_clock_get_cost (const HlClock *self, const HlSampleGroup *group)
{
  HlThreadState state = (HlThreadState)group->weight;
  guint64 before;

  if (self->is_solo)
    return group->count;
  before = read_at (self, state, group->time);
  return read_at (self, state, group->time + group->count) - before;
}

static void
add_times (HlRunTimes *times, const HlRunTimes *more)
{
  times->whole = hl_cost_add (times->whole, more->whole);
  for (HlThreadState state = HL_STATE_RUNNING; state < HL_N_STATES; state++)
    {
      times->by_state[state] += more->by_state[state];
      times->of_threads[state] += more->of_threads[state];
    }
  times->most_running = MAX (times->most_running, more->most_running);
}

static void
add_mark (Sum *sum, const Mark *mark, guint64 end, guint64 from, guint64 to)
{
  if (from > mark->tick.time || to < end)
    for (Tick tick = mark->tick; tick.time < MIN (to, end) && tick.next_edge != NO_EDGE;
         advance (&tick))
      add_stretch (sum, &tick, MAX (tick.time, from), MIN (get_end (&tick), to));
  else if (mark->sum.end > 0)
    {
      sum->start = sum->end > 0 ? sum->start : mark->sum.start;
      sum->end = mark->sum.end;
      add_times (&sum->times, &mark->sum.times);
    }
}

void
hl_clock_add_times (const HlClock *self, guint64 from, guint64 to, HlRunTimes *times)
{
  const Mark *last = &g_array_index (self->marks, Mark, self->marks->len - 1);
  Sum sum = { 0 };

  for (const Mark *mark = find_mark (self, from); mark < last && mark->tick.time < to; mark++)
    add_mark (&sum, mark, mark[1].tick.time, from, to);
  sum.times.whole = sum.end - sum.start;
  add_times (times, &sum.times);
}
