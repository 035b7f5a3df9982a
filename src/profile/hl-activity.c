/* A sample stands for the time until its thread's next one. Recorded states tell how much of that
 * the thread ran; without them it is no more than the sample's own interval. */

#include "profile/hl-activity.h"

#include "base/hl-index-table.h"
#include "base/hl-parallel.h"
#include "base/hl-sort.h"
#include "profile/hl-thread-states.h"

#define BATCH 256

/* One thread in one part. It may have a track for each kind of core. */
typedef struct
{
  GArray *times; /* of its samples, in order */
  const HlStateTrack *states;
  guint32 last_track;
} Lane;

typedef struct
{
  HlTrack shown;
  HlThreadState state; /* unknown for a track that tells nothing */
  guint32 lane;        /* HL_NONE unless its samples are points in time */
  guint32 previous;    /* track of that lane, or HL_NONE */
} Source;

struct _HlActivity
{
  const HlProfile *profile;
  Source *sources; /* by track */
  GArray *lanes;
  guint64 *intervals; /* by part: between samples */
};

typedef struct
{
  const HlActivity *activity;
  const Source *source;
  guint64 from;
  guint64 to;
  HlSampleGroupsFunc func;
  gpointer data;
  const HlSampleGroup *sample;
  guint n_until; /* of the lane's times, up to that sample */
  gsize n_groups;
  HlSampleGroup groups[BATCH];
} Walk;

static gboolean
is_timed (const HlProfile *profile, const HlTrack *track, guint32 event)
{
  guint32 own = track->event != HL_NONE ? track->event : profile->count_event;

  return event != HL_NONE && own != HL_NONE && profile->events[event].weights[own] > 0
         && !track->is_timeless && !track->has_entries;
}

static gboolean
measures_running (const HlProfile *profile, guint32 event)
{
  for (guint32 i = 0; i < profile->n_tracks; i++)
    if (is_timed (profile, &profile->tracks[i], event))
      return hl_meaning_is_time_taken (profile->events[event].meaning);
  return FALSE;
}

static guint32
find_running_event (const HlProfile *profile)
{
  if (measures_running (profile, profile->main_event))
    return profile->main_event;
  for (guint32 event = 0; event < profile->n_recorded; event++)
    if (measures_running (profile, event))
      return event;
  return HL_NONE;
}

static HlThreadState
get_state (const HlProfile *profile, const HlTrack *track, guint32 running_event)
{
  if (is_timed (profile, track, running_event))
    return track->thread != HL_NONE && profile->threads[track->thread].is_idle ? HL_STATE_BLOCKED
                                                                               : HL_STATE_RUNNING;
  return track->period > 0 && is_timed (profile, track, track->event)
                 && profile->events[track->event].meaning == HL_MEANING_WAITING
             ? HL_STATE_BLOCKED
             : HL_STATE_UNKNOWN;
}

gboolean
hl_activity_suits (const HlProfile *profile)
{
  if (!hl_profile_has (profile, HL_HAS_TIME | HL_HAS_SAMPLES) || profile->n_recorded == 0)
    return FALSE;
  for (guint32 i = 0; i < profile->n_tracks; i++)
    if (get_state (profile, &profile->tracks[i], HL_NONE) != HL_STATE_UNKNOWN)
      return TRUE;
  return find_running_event (profile) != HL_NONE;
}

static void
add_times (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  GArray *times = data;
  guint first = times->len;

  g_array_set_size (times, first + (guint)n_groups);
  for (gsize i = 0; i < n_groups; i++)
    g_array_index (times, guint64, first + i) = groups[i].time;
}

guint64
hl_activity_find_interval (const GArray *times)
{
  g_autoptr (GArray) gaps = g_array_new (FALSE, FALSE, sizeof (guint64));

  for (guint i = 1; i < times->len; i += 1 + times->len / 1024)
    g_array_append_vals (
        gaps,
        &(guint64){ g_array_index (times, guint64, i) - g_array_index (times, guint64, i - 1) }, 1);
  g_array_sort (gaps, hl_compare_uint64);
  return gaps->len > 0 ? g_array_index (gaps, guint64, gaps->len / 2) : 0;
}

static void
fill_lane (guint index, guint worker, gpointer data)
{
  const HlActivity *self = data;
  const Lane *lane = &g_array_index (self->lanes, Lane, index);

  for (guint32 i = lane->last_track; i != HL_NONE; i = self->sources[i].previous)
    hl_track_foreach_group (&self->profile->tracks[i], 0, G_MAXUINT64, add_times, lane->times);
  hl_array_sort (lane->times, guint64, hl_compare_uint64);
}

static void
finish_lanes (HlActivity *self, const HlIndexTable *index)
{
  const HlProfile *profile = self->profile;
  g_autofree guint *longest = g_new0 (guint, (gsize)profile->n_parts + 1);

  for (guint i = 0; i < index->size; i++)
    {
      GArray *times = g_array_index (self->lanes, Lane, i).times;
      guint64 part = index->keys[i].first;

      if (times->len > longest[part])
        {
          longest[part] = times->len;
          self->intervals[part] = hl_activity_find_interval (times);
        }
    }
  for (guint32 i = 0; i < profile->n_state_tracks; i++)
    {
      const HlStateTrack *states = &profile->state_tracks[i];
      guint32 lane = hl_index_table_find (index, states->part, states->thread);

      if (lane != HL_NONE)
        g_array_index (self->lanes, Lane, lane).states = states;
    }
}

static void
clear_lane (gpointer lane)
{
  g_array_unref (((Lane *)lane)->times);
}

HlActivity *
hl_activity_new (const HlProfile *profile)
{
  HlActivity *self = g_new (HlActivity, 1);
  guint32 event = find_running_event (profile);
  g_auto (HlIndexTable) index = { 0 };

  *self = (HlActivity){ profile, g_new (Source, (gsize)profile->n_tracks + 1),
                        g_array_new (FALSE, FALSE, sizeof (Lane)),
                        g_new0 (guint64, (gsize)profile->n_parts + 1) };
  g_array_set_clear_func (self->lanes, clear_lane);
  for (guint32 i = 0; i < profile->n_tracks; i++)
    {
      const HlTrack *track = &profile->tracks[i];
      Source *source = &self->sources[i];

      *source = (Source){ *track, get_state (profile, track, event), HL_NONE };
      source->shown.period = 1;
      source->shown.is_uncounted = TRUE;
      if (source->state == HL_STATE_UNKNOWN || track->period > 0)
        continue;
      source->lane = hl_index_table_intern (&index, track->part, track->thread);
      if (source->lane == self->lanes->len)
        g_array_append_vals (
            self->lanes, &(Lane){ g_array_new (FALSE, FALSE, sizeof (guint64)), NULL, HL_NONE }, 1);
      source->previous = g_array_index (self->lanes, Lane, source->lane).last_track;
      g_array_index (self->lanes, Lane, source->lane).last_track = i;
    }
  hl_parallel_for (self->lanes->len, hl_profile_count_groups (profile), fill_lane, self);
  finish_lanes (self, &index);
  return self;
}

void
hl_activity_free (HlActivity *self)
{
  g_free (self->sources);
  g_array_unref (self->lanes);
  g_free (self->intervals);
  g_free (self);
}

gboolean
hl_activity_has_track (const HlActivity *self, const HlTrack *track)
{
  return self->sources[track - self->profile->tracks].state != HL_STATE_UNKNOWN;
}

static void
flush (Walk *self)
{
  if (self->n_groups > 0)
    self->func (&self->source->shown, self->groups, self->n_groups, self->data);
  self->n_groups = 0;
}

static inline void
give (Walk *self, HlThreadState state, guint64 start, guint64 end)
{
  start = MAX (start, self->from);
  end = MIN (end, self->to);
  if (start >= end)
    return;
  self->groups[self->n_groups++]
      = (HlSampleGroup){ start, end - start, state, self->sample->address, self->sample->stack };
  if (self->n_groups == BATCH)
    flush (self);
}

static void
give_spans (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  Walk *self = data;

  for (self->sample = groups; self->sample < groups + n_groups; self->sample++)
    give (self, self->source->state, self->sample->time,
          self->sample->time + self->sample->count * track->period);
}

/* A blocked thread has a stack of its own, in the track of its waits. */
static void
give_state (HlThreadState state, guint64 start, guint64 end, gpointer data)
{
  Walk *self = data;

  if (state != HL_STATE_BLOCKED)
    give (self, state, start, end);
}

static void
note_state (HlThreadState state, guint64 start, guint64 end, gpointer is_known)
{
  *(gboolean *)is_known = TRUE;
}

/* How many of TIMES are at or before TIME. */
static guint
count_until (const GArray *times, guint64 time)
{
  guint low = 0;

  for (guint high = times->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (times, guint64, middle) <= time)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

/* Mostly the sample is the next of its lane. */
static inline guint
count_until_sample (Walk *self, const GArray *times)
{
  const guint64 *all = &g_array_index (times, guint64, 0);
  guint64 time = self->sample->time;

  if (self->n_until + 1 < times->len && all[self->n_until] <= time && all[self->n_until + 1] > time)
    return ++self->n_until;
  return self->n_until = count_until (times, time);
}

static guint64
get_interval (const Walk *self, const HlTrack *track)
{
  const HlEvent *events = self->activity->profile->events;

  if (track->event != HL_NONE && events[track->event].unit == HL_UNIT_TIME)
    return hl_cost_multiply (self->sample->weight, events[track->event].unit_scale);
  return MAX (self->activity->intervals[track->part], 1);
}

static void
give_samples (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  Walk *self = data;
  const Lane *lane = &g_array_index (self->activity->lanes, Lane, self->source->lane);

  for (self->sample = groups; self->sample < groups + n_groups; self->sample++)
    {
      guint64 time = self->sample->time, interval = get_interval (self, track);
      guint index = count_until_sample (self, lane->times);
      guint64 next
          = index < lane->times->len ? g_array_index (lane->times, guint64, index) : G_MAXUINT64;
      gboolean knows_state = FALSE;

      if (lane->states != NULL)
        hl_state_track_foreach (lane->states, time, time + 1, note_state, &knows_state);
      if (knows_state)
        hl_state_track_foreach (lane->states, index == 1 ? 0 : time, next, give_state, self);
      else
        /* Samples come a little late or early. A longer gap is a pause. */
        give (self, self->source->state, time,
              next - time <= hl_cost_add (interval, interval / 2) ? next : time + interval);
    }
}

void
hl_activity_foreach (const HlActivity *self,
                     const HlTrack *track,
                     guint64 from,
                     guint64 to,
                     HlSampleGroupsFunc func,
                     gpointer data)
{
  const Source *source = &self->sources[track - self->profile->tracks];
  Walk walk = { self, source, from, MIN (to, self->profile->duration), func, data };

  if (source->state == HL_STATE_UNKNOWN)
    return;
  if (source->lane == HL_NONE)
    hl_profile_foreach_group (self->profile, track, from - MIN (from, track->period - 1), to,
                              give_spans, &walk);
  else if (g_array_index (self->lanes, Lane, source->lane).times->len > 0)
    {
      const GArray *times = g_array_index (self->lanes, Lane, source->lane).times;
      guint n_before = count_until (times, from);

      /* The sample before the range reaches into it, and the very first reaches back. */
      hl_profile_foreach_group (
          self->profile, track, n_before > 0 ? g_array_index (times, guint64, n_before - 1) : 0,
          MAX (to, g_array_index (times, guint64, 0) + 1), give_samples, &walk);
    }
  flush (&walk);
}
