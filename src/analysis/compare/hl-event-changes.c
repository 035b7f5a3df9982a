#include "analysis/compare/hl-event-changes.h"

#include <math.h>

#include "analysis/compare/hl-run-costs.h"
#include "analysis/hl-totals.h"

/* Nanoseconds by which the start of a process and its first sample may vary. */
#define START_UP_NOISE 2e7

HlTotalChange
hl_projection_compare_total (const HlProjection *projection)
{
  const HlComparison *comparison = projection->comparison;

  return (HlTotalChange){
    projection->event,
    hl_projection_get_mean (projection, comparison->total_before),
    hl_projection_get_mean (projection, projection->total),
    comparison->margin / projection->n_runs,
    comparison->verdict,
  };
}

/* From the first sign of life of a run to the last. */
typedef struct
{
  guint64 start;
  guint64 end;
  guint64 preempted; /* the longest that one of its threads waited for a CPU */
} Extent;

static void
extend_by_state (HlThreadState state, guint64 start, guint64 end, gpointer data)
{
  Extent *extent = data;

  extent->start = MIN (extent->start, start);
  extent->end = MAX (extent->end, end);
}

static void
extend_by_groups (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  for (gsize i = 0; i < n_groups; i++)
    extend_by_state (
        HL_STATE_RUNNING, groups[i].time,
        hl_cost_add (groups[i].time, hl_cost_multiply (groups[i].count, track->period)), data);
}

static Extent
measure_run (const HlProjection *side, guint32 run)
{
  const HlProfile *profile = side->profile;
  HlFilter filter = side->view_options.filter;
  Extent extent = { G_MAXUINT64 };

  filter.skip_idle = FALSE;
  for (const HlTrack *track = profile->tracks; track < profile->tracks + profile->n_tracks; track++)
    if (side->runs[track->part] == run && !track->is_timeless
        && hl_filter_keeps_thread (&filter, profile, track->thread))
      hl_track_foreach_group (track, 0, G_MAXUINT64, extend_by_groups, &extent);
  for (guint32 i = 0; i < profile->n_state_tracks; i++)
    {
      const HlStateTrack *track = &profile->state_tracks[i];
      guint64 times[HL_N_STATES] = { 0 };

      if (side->runs[track->part] != run
          || !hl_filter_keeps_thread (&filter, profile, track->thread))
        continue;
      hl_state_track_foreach (track, 0, G_MAXUINT64, extend_by_state, &extent);
      hl_state_track_sum (track, 0, G_MAXUINT64, times);
      extent.preempted = MAX (extent.preempted, times[HL_STATE_PREEMPTED]);
    }
  extent.start = MIN (extent.start, extent.end);
  return extent;
}

static HlTotalChange
compare_elapsed (const HlProjection *projection)
{
  const HlProjection *sides[] = { projection, projection->base };
  HlNoise noise = { .n_runs = { sides[0]->n_runs, sides[1]->n_runs } };
  HlSpread lengths[2] = { 0 }, preempted[2] = { 0 };
  HlMeasurement total;
  double margin;

  for (guint side = 0; side < 2; side++)
    for (guint32 i = 0; i < sides[side]->n_runs; i++)
      {
        Extent extent = measure_run (sides[side], i);

        hl_spread_add (&lengths[side], (double)(extent.end - extent.start), i + 1);
        hl_spread_add (&preempted[side], (double)extent.preempted, i + 1);
      }
  total = (HlMeasurement){ lengths[1].mean, lengths[0].mean, 0, hl_noise_has_repeats (&noise),
                           lengths[0].deviations + lengths[1].deviations };
  margin = total.has_runs ? hl_noise_get_spread_margin (&noise, &total)
                          : HL_MACHINE_ALLOWANCE * fmin (total.before, total.after);
  /* Time that other programs took from a run is no change of its own. */
  margin += START_UP_NOISE + fabs (preempted[0].mean - preempted[1].mean);
  return (HlTotalChange){ NULL, hl_cost_scale (1, total.before), hl_cost_scale (1, total.after),
                          margin, hl_verdict_for (total.after - total.before, margin) };
}

static gboolean
has_clock (const HlProjection *side)
{
  /* Tracing each allocation takes most of such a run's time. */
  return hl_profile_has_true_times (side->profile)
         && !hl_profile_has (side->profile, HL_HAS_ALLOCATIONS)
         && !hl_filter_has_time_range (&side->view_options.filter);
}

static gboolean
has_single_sums (const HlProjection *side)
{
  return side->n_runs == 1 && !hl_profile_has (side->profile, HL_HAS_SAMPLES);
}

GArray *
hl_projection_compare_totals (const HlProjection *projection, GCancellable *cancellable)
{
  const HlProfile *profile = projection->profile;
  const HlProjection *base = projection->base;
  GArray *changes = g_array_new (FALSE, FALSE, sizeof (HlTotalChange));
  /* Exact counts need no projection of their own. */
  gboolean are_sums = has_single_sums (projection) && has_single_sums (base);
  g_autofree HlCost *after = are_sums ? hl_projection_sum_events (projection, cancellable) : NULL;
  g_autofree HlCost *before = are_sums ? hl_projection_sum_events (base, cancellable) : NULL;
  HlTotalChange change;

  for (guint32 i = 0; i < profile->n_events; i++)
    {
      const HlEvent *event = &profile->events[i];
      guint32 older = hl_profile_find_event (base->profile, event->name);
      g_autoptr (HlProjection) derived = NULL;

      if (older == HL_NONE || event->kind == HL_EVENT_RATIO
          || (event->shares_time && event != projection->event)
          || base->profile->events[older].kind == HL_EVENT_RATIO)
        continue;
      if (event == projection->event)
        change = hl_projection_compare_total (projection);
      else if (are_sums && event->unit != HL_UNIT_TIME)
        change = (HlTotalChange){ event, before[older], after[i], 0,
                                  hl_verdict_for (hl_cost_subtract (after[i], before[older]), 0) };
      else if ((derived = hl_projection_derive (projection, i, NULL, cancellable)) != NULL)
        change = hl_projection_compare_total (derived);
      else
        break;
      g_array_append_val (changes, change);
    }
  if (has_clock (projection) && has_clock (base))
    {
      change = compare_elapsed (projection);
      g_array_append_val (changes, change);
    }
  return changes;
}
