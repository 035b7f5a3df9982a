#include "profile/hl-elapsed.h"

#include <glib/gi18n.h>

#define BATCH 256

typedef struct _HlElapsed
{
  guint32 event;
  HlActivity *activity;
  HlClock **clocks; /* by part; NULL for one that goes by another's clock */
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
    g_clear_pointer (&self->clocks[i], hl_clock_free);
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

static HlClock **
make_clocks (const HlProfile *profile)
{
  HlClock **clocks = g_new0 (HlClock *, (gsize)profile->n_parts + 1);
  g_autofree GPtrArray **tracks = g_new0 (GPtrArray *, (gsize)profile->n_parts + 1);

  for (guint32 i = 0; i < profile->n_tracks; i++)
    {
      GPtrArray **run = &tracks[hl_profile_get_run_part (profile, profile->tracks[i].part)];

      *run = *run ?: g_ptr_array_new ();
      g_ptr_array_add (*run, &profile->tracks[i]);
    }
  for (guint32 i = 0; i < profile->n_parts; i++)
    if (tracks[i] != NULL)
      {
        clocks[i] = hl_clock_new (profile, hl_profile_get_activity (profile), tracks[i]);
        g_ptr_array_unref (tracks[i]);
      }
  profile->elapsed->n_clocks = profile->n_parts;
  return clocks;
}

static HlClock *const *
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
             ? get_clocks (self)[hl_profile_get_run_part (self, track->part)]
             : NULL;
}

HlRunTimes
hl_profile_sum_run_times (const HlProfile *self, const guint8 *parts, guint64 from, guint64 to)
{
  HlClock *const *clocks = get_clocks (self);
  g_autofree guint8 *is_kept = g_new0 (guint8, (gsize)self->n_parts + 1);
  HlRunTimes times = { 0 };

  for (guint32 i = 0; i < self->n_parts; i++)
    is_kept[hl_profile_get_run_part (self, i)] |= parts[i];
  for (guint32 i = 0; i < self->n_parts; i++)
    if (is_kept[i] && clocks[i] != NULL)
      hl_clock_add_times (clocks[i], from, to, &times);
  return times;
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
  HlSampleGroup kept[BATCH];
  gsize n_kept = 0;

  for (gsize i = 0; i < n_groups; i++)
    {
      kept[n_kept] = groups[i];
      if (!relay->with_addresses)
        kept[n_kept].address = HL_NO_ADDRESS;
      n_kept += groups[i].weight == HL_STATE_RUNNING
                || hl_clock_get_cost (relay->clock, &groups[i]) > 0;
      if (n_kept == BATCH || (n_kept > 0 && i + 1 == n_groups))
        {
          relay->func (track, kept, n_kept, relay->data);
          n_kept = 0;
        }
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
