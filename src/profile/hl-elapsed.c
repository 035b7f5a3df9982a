/* A run has a clock for each state, which goes at 1/n while n threads in that state share the time.
 * A stretch costs what its clock has gained, so it may be cut anywhere and the pieces add up. */

#include "profile/hl-elapsed.h"

#include <glib/gi18n.h>

/* An edge is a time, then a state, then whether the state begins. */
#define EDGE_BITS 3
#define LATEST_TIME (G_MAXUINT64 >> EDGE_BITS)

typedef struct
{
  guint64 time;
  guint32 n_threads[HL_N_STATES]; /* from then on */
  guint64 passed[HL_N_STATES];    /* until then */
} Tick;

struct _HlClock
{
  GArray *ticks;    /* NULL for a part that goes by another's clock */
  gboolean is_solo; /* threads take turns, so each stretch costs its length */
};

typedef struct _HlElapsed
{
  guint32 event;
  HlActivity *activity;
  HlClock *clocks; /* by part */
  guint32 n_clocks;
} HlElapsed;

/* Samples that are points in time do not tell what a thread did between them. */
static gboolean
misses_pauses (const HlProfile *profile)
{
  for (const HlTrack *track = profile->tracks; track < profile->tracks + profile->n_tracks; track++)
    if (track->period == 0 && track->event != HL_NONE && !track->has_entries)
      return !hl_profile_has (profile, HL_HAS_THREAD_STATES);
  return FALSE;
}

void
hl_profile_add_elapsed (HlProfile *self)
{
  HlEvent *event;

  if (!hl_activity_suits (self) || self->n_events >= HL_MAX_EVENTS)
    return;
  for (guint32 i = 0; i < self->n_events; i++)
    if (g_str_equal (self->events[i].name, "elapsed"))
      return;
  self->elapsed = g_new0 (HlElapsed, 1);
  self->elapsed->event = self->n_events++;
  self->events = g_renew (HlEvent, self->events, self->n_events);
  event = &self->events[self->elapsed->event];
  hl_event_init (event, "elapsed", HL_EVENT_DERIVED);
  event->long_name
      = g_strdup (misses_pauses (self) ? _ ("Elapsed time while sampled") : _ ("Elapsed time"));
  event->meaning = HL_MEANING_ELAPSED;
  event->unit = HL_UNIT_TIME;
  event->weights = g_new0 (guint64, self->n_recorded);
  event->shares_time = TRUE;
}

void
hl_elapsed_free (HlElapsed *self)
{
  for (guint32 i = 0; i < self->n_clocks; i++)
    g_clear_pointer (&self->clocks[i].ticks, g_array_unref);
  g_clear_pointer (&self->activity, hl_activity_free);
  g_free (self->clocks);
  g_free (self);
}

guint32
hl_profile_get_elapsed_event (const HlProfile *self)
{
  return self->elapsed != NULL ? self->elapsed->event : HL_NONE;
}

const HlActivity *
hl_profile_get_activity (const HlProfile *self)
{
  if (g_once_init_enter (&self->elapsed->activity))
    g_once_init_leave (&self->elapsed->activity, hl_activity_new (self));
  return self->elapsed->activity;
}

static guint64
make_edge (guint64 time, guint64 state, gboolean begins)
{
  return MIN (time, LATEST_TIME) << EDGE_BITS | state << 1 | (guint64)begins;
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
  return HL_COMPARE (*(const guint64 *)a, *(const guint64 *)b);
}

/* What the clock of STATE reads at TIME, which lies between TICK and the next. */
static guint64
read_after (const Tick *tick, HlThreadState state, guint64 time)
{
  if (state != hl_elapsed_get_sharing_state (tick->n_threads) || tick->n_threads[state] == 0)
    return tick->passed[state];
  return tick->passed[state] + (time - tick->time) / tick->n_threads[state];
}

static GArray *
make_ticks (GArray *edges)
{
  GArray *ticks = g_array_new (FALSE, FALSE, sizeof (Tick));
  Tick tick = { 0 };

  g_array_sort (edges, compare_edges);
  for (guint i = 0; i < edges->len; i++)
    {
      guint64 edge = g_array_index (edges, guint64, i), time = edge >> EDGE_BITS;

      if (time != tick.time)
        {
          g_array_append_val (ticks, tick);
          for (HlThreadState state = HL_STATE_RUNNING; state < HL_N_STATES; state++)
            tick.passed[state] = read_after (&tick, state, time);
          tick.time = time;
        }
      tick.n_threads[(edge >> 1) & 3] += edge & 1 ? 1 : -1;
    }
  return g_array_append_val (ticks, tick);
}

static HlClock *
make_clocks (const HlProfile *profile)
{
  HlClock *clocks = g_new0 (HlClock, (gsize)profile->n_parts + 1);

  for (guint32 i = 0; i < profile->n_tracks; i++)
    {
      const HlTrack *track = &profile->tracks[i];
      HlClock *clock = &clocks[hl_profile_get_run_part (profile, track->part)];

      /* A period that is stated is that of one timer, which finds one thread at a time. */
      clock->is_solo = track->period > 1;
      clock->ticks = clock->ticks ?: g_array_new (FALSE, FALSE, sizeof (guint64));
      if (!clock->is_solo)
        hl_activity_foreach (hl_profile_get_activity (profile), track, 0, G_MAXUINT64, add_edges,
                             clock->ticks);
    }
  for (guint32 i = 0; i < profile->n_parts; i++)
    if (clocks[i].ticks != NULL)
      {
        g_autoptr (GArray) edges = clocks[i].ticks;

        clocks[i].ticks = make_ticks (edges);
      }
  profile->elapsed->n_clocks = profile->n_parts;
  return clocks;
}

static const HlClock *
get_clocks (const HlProfile *profile)
{
  if (g_once_init_enter (&profile->elapsed->clocks))
    g_once_init_leave (&profile->elapsed->clocks, make_clocks (profile));
  return profile->elapsed->clocks;
}

const HlClock *
hl_profile_get_clock (const HlProfile *self, const HlTrack *track)
{
  return hl_activity_has_track (hl_profile_get_activity (self), track)
             ? &get_clocks (self)[hl_profile_get_run_part (self, track->part)]
             : NULL;
}

/* The last one at or before TIME. The first is at 0. */
static const Tick *
find_tick (const HlClock *self, guint64 time)
{
  const Tick *first = &g_array_index (self->ticks, Tick, 0);

  for (guint n = self->ticks->len; n > 1; n -= n / 2)
    if (first[n / 2].time <= time)
      first += n / 2;
  return first;
}

HlCost
hl_clock_get_cost (const HlClock *self, const HlSampleGroup *group)
{
  HlThreadState state = (HlThreadState)group->weight;
  guint64 end = group->time + group->count;

  if (self->is_solo)
    return group->count;
  return read_after (find_tick (self, end), state, end)
         - read_after (find_tick (self, group->time), state, group->time);
}

void
hl_profile_foreach_stretch (const HlProfile *self,
                            const guint8 *parts,
                            guint64 from,
                            guint64 to,
                            HlStretchFunc func,
                            gpointer data)
{
  const HlClock *clocks = get_clocks (self);
  g_autofree guint8 *is_kept = g_new0 (guint8, (gsize)self->n_parts + 1);

  for (guint32 i = 0; i < self->n_parts; i++)
    is_kept[hl_profile_get_run_part (self, i)] |= parts[i];
  for (guint32 i = 0; i < self->n_parts; i++)
    {
      const Tick *last;

      if (!is_kept[i] || clocks[i].ticks == NULL)
        continue;
      last = &g_array_index (clocks[i].ticks, Tick, clocks[i].ticks->len - 1);
      for (const Tick *tick = find_tick (&clocks[i], from); tick < last && tick->time < to; tick++)
        if (tick->n_threads[HL_STATE_RUNNING] > 0 || tick->n_threads[HL_STATE_PREEMPTED] > 0
            || tick->n_threads[HL_STATE_BLOCKED] > 0)
          func (MAX (tick->time, from), MIN (tick[1].time, to), tick->n_threads, data);
    }
}

typedef struct
{
  const HlClock *clock;
  gboolean with_addresses;
  HlSampleGroupsFunc func;
  gpointer data;
} Relay;

/* Most waits cost nothing, because another thread runs. They are in no view. */
static void
relay_groups (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  const Relay *relay = data;

  for (gsize i = 0; i < n_groups; i++)
    if (groups[i].weight == HL_STATE_RUNNING || hl_clock_get_cost (relay->clock, &groups[i]) > 0)
      {
        HlSampleGroup group = groups[i];

        if (!relay->with_addresses)
          group.address = HL_NO_ADDRESS;
        relay->func (track, &group, 1, relay->data);
      }
}

void
hl_profile_foreach_priced_group (const HlProfile *self,
                                 const HlEvent *event,
                                 const HlTrack *track,
                                 guint64 from,
                                 guint64 to,
                                 gboolean with_addresses,
                                 HlSampleGroupsFunc func,
                                 gpointer data)
{
  if (event->shares_time)
    hl_activity_foreach (
        hl_profile_get_activity (self), track, from, to, relay_groups,
        &(Relay){ hl_profile_get_clock (self, track), with_addresses, func, data });
  else if (with_addresses)
    hl_profile_foreach_group (self, track, from, to, func, data);
  else
    hl_track_foreach_group (track, from, to, func, data);
}
