#include "analysis/hl-totals.h"

/* The samples of a track, and the sum of their weights. */
typedef struct
{
  guint64 samples;
  HlCost weight;
  HlSamplePrice price; /* of the projection's event */
  HlCost cost;
} TrackSum;

static void
add_groups (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  TrackSum *sum = data;

  for (gsize i = 0; i < n_groups; i++)
    {
      sum->samples = hl_cost_add (sum->samples, groups[i].count);
      sum->cost = hl_cost_add (sum->cost, hl_sample_group_get_cost (&groups[i], sum->price));
      sum->weight = hl_cost_add (sum->weight, hl_cost_multiply (groups[i].count, groups[i].weight));
    }
}

static TrackSum
sum_track (const HlProjection *self, guint32 track)
{
  TrackSum sum = { .price = hl_profile_get_sample_price (
                       self->profile, &self->profile->tracks[track], self->event) };

  if (self->kept_tracks[track])
    hl_projection_foreach_group (self, &self->profile->tracks[track],
                                 self->view_options.filter.from, self->view_options.filter.to,
                                 FALSE, add_groups, &sum);
  return sum;
}

static HlCost
price_track (const HlProfile *profile, guint32 track, TrackSum sum, const HlEvent *event)
{
  HlSamplePrice price = hl_profile_get_sample_price (profile, &profile->tracks[track], event);

  return hl_cost_add (hl_cost_multiply (sum.samples, price.per_sample),
                      hl_cost_multiply (sum.weight, price.per_weight));
}

HlCost *
hl_projection_sum_events (const HlProjection *self, GCancellable *cancellable)
{
  const HlProfile *profile = self->profile;
  HlCost *totals = g_new0 (HlCost, profile->n_events + 1);
  HlProjection recorded = *self;

  totals[self->view_options.event] = self->event->shares_time ? self->total : 0;
  recorded.event = &profile->events[0];
  for (guint32 i = 0; i < profile->n_tracks && !g_cancellable_is_cancelled (cancellable); i++)
    {
      TrackSum sum = sum_track (&recorded, i);

      for (guint32 event = 0; event < profile->n_events; event++)
        if (profile->events[event].kind != HL_EVENT_RATIO && !profile->events[event].shares_time)
          totals[event]
              = hl_cost_add (totals[event], price_track (profile, i, sum, &profile->events[event]));
    }

  for (guint32 i = 0; i < profile->n_parts; i++)
    for (guint32 event = 0; event < profile->n_events && self->kept_parts[i]; event++)
      if (profile->events[event].kind != HL_EVENT_RATIO)
        totals[event] = hl_cost_add (totals[event],
                                     hl_part_get_cost (&profile->parts[i], profile->parts[i].totals,
                                                       &profile->events[event]));
  return totals;
}

HlCost *
hl_projection_sum_threads (const HlProjection *self, guint8 **is_present, GCancellable *cancellable)
{
  const HlProfile *profile = self->profile;
  HlCost *totals = g_new0 (HlCost, (gsize)profile->n_threads + 1);
  g_autofree guint8 *present = g_new0 (guint8, (gsize)profile->n_threads + 1);

  for (guint32 i = 0; i < profile->n_tracks && !g_cancellable_is_cancelled (cancellable); i++)
    {
      guint32 thread = profile->tracks[i].thread;
      TrackSum sum;

      if (thread == HL_NONE)
        continue;
      sum = sum_track (self, i);
      totals[thread] = hl_cost_add (totals[thread], sum.cost);
      present[thread] |= sum.samples > 0;
    }

  for (guint32 i = 0; i < profile->n_parts; i++)
    {
      const HlPart *part = &profile->parts[i];

      if (!self->kept_parts[i] || part->thread == HL_NONE)
        continue;
      totals[part->thread]
          = hl_cost_add (totals[part->thread], hl_part_get_cost (part, part->totals, self->event));
      present[part->thread] = TRUE;
    }

  if (is_present != NULL)
    *is_present = g_steal_pointer (&present);
  return totals;
}

typedef struct
{
  const HlProfile *profile;
  const HlCost *totals;
} ThreadOrder;

static int
compare_threads (gconstpointer a, gconstpointer b, gpointer data)
{
  const ThreadOrder *order = data;
  guint32 first = *(const guint32 *)a, second = *(const guint32 *)b;

  if (order->totals[first] != order->totals[second])
    return HL_COMPARE (order->totals[second], order->totals[first]);
  return strcmp (order->profile->threads[first].name, order->profile->threads[second].name);
}

GArray *
hl_sort_threads (const HlProfile *profile, const HlCost *totals, const guint8 *is_present)
{
  GArray *threads = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 thread = 0; thread < profile->n_threads; thread++)
    if (is_present[thread])
      g_array_append_val (threads, thread);
  g_array_sort_with_data (threads, compare_threads, &(ThreadOrder){ profile, totals });
  return threads;
}

gboolean
hl_projection_sum_states (const HlProjection *self, guint32 thread, guint64 times[HL_N_STATES])
{
  const HlProfile *profile = self->profile;
  gboolean is_known = FALSE;

  memset (times, 0, HL_N_STATES * sizeof *times);
  for (guint32 i = 0; i < profile->n_state_tracks; i++)
    if (profile->state_tracks[i].thread == thread
        && self->kept_parts[profile->state_tracks[i].part])
      {
        hl_state_track_sum (&profile->state_tracks[i], self->view_options.filter.from,
                            self->view_options.filter.to, times);
        is_known = TRUE;
      }
  return is_known;
}
