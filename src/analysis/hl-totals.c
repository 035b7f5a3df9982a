#include "analysis/hl-totals.h"

#include "analysis/hl-frame-sums.h"
#include "analysis/hl-track-pieces.h"

#define GROUPS_AT_AN_END 8192

static void
add_sums (const HlTrack *track, const HlFrameSum *sums, gsize n_sums, gpointer data)
{
  HlFrameSum total = *(HlFrameSum *)data;

  for (gsize i = 0; i < n_sums; i++)
    {
      total.samples = hl_cost_add (total.samples, sums[i].samples);
      total.weight = hl_cost_add (total.weight, sums[i].weight);
      total.cost = hl_cost_add (total.cost, sums[i].cost);
    }
  *(HlFrameSum *)data = total;
}

static HlFrameSum
sum_track (const HlProjection *self, guint32 track)
{
  HlFrameSum sum = { HL_NONE };

  hl_projection_foreach_sum (self, track, add_sums, &sum);
  return sum;
}

HlCost
hl_projection_sum_track (const HlProjection *self, guint32 track)
{
  return sum_track (self, track).cost;
}

static HlCost
price_track (const HlProfile *profile, guint32 track, HlFrameSum sum, const HlEvent *event)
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
  hl_projection_prepare_sums (&recorded, self->kept_tracks, cancellable);
  for (guint32 i = 0; i < profile->n_tracks && !g_cancellable_is_cancelled (cancellable); i++)
    {
      HlFrameSum sum;

      if (!self->kept_tracks[i] || profile->tracks[i].has_entries)
        continue;
      sum = sum_track (&recorded, i);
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

  hl_projection_prepare_sums (self, self->kept_tracks, cancellable);
  for (guint32 i = 0; i < profile->n_tracks && !g_cancellable_is_cancelled (cancellable); i++)
    {
      guint32 thread = profile->tracks[i].thread;
      HlFrameSum sum;

      if (thread == HL_NONE || !self->kept_tracks[i]
          || (present[thread] && profile->tracks[i].has_entries))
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

static void
extend (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  HlSpan *extent = data;

  for (const HlSampleGroup *group = groups; group < groups + n_groups; group++)
    {
      extent->start = MIN (extent->start, group->time);
      extent->end = MAX (extent->end, group->time + group->count * track->period);
    }
}

HlSpan
hl_projection_find_extent (const HlProjection *self, guint32 track)
{
  const HlFilter *filter = &self->view_options.filter;
  g_autoptr (GArray) pieces = g_array_new (FALSE, FALSE, sizeof (HlTrackPiece));
  HlSpan extent = { G_MAXUINT64, 0 };
  guint first = 0;

  /* Only the first and the last piece with samples are read. */
  hl_track_piece_cut ((HlTrackPiece){ track, filter->from, filter->to }, self->profile,
                      GROUPS_AT_AN_END, pieces);
  for (; first < pieces->len && extent.start > extent.end; first++)
    hl_track_piece_foreach_group (&g_array_index (pieces, HlTrackPiece, first), self, FALSE, extend,
                                  &extent);
  for (guint last = pieces->len; last-- > first;)
    {
      HlSpan found = { G_MAXUINT64, 0 };

      hl_track_piece_foreach_group (&g_array_index (pieces, HlTrackPiece, last), self, FALSE,
                                    extend, &found);
      if (found.start <= found.end)
        return (HlSpan){ extent.start, MAX (extent.end, found.end) };
    }
  return extent;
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
