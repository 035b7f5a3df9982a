#include "analysis/compare/hl-run-costs.h"

#include <math.h>
#include <string.h>

#include "analysis/compare/hl-inlining-moves.h"

/* So many counts have no common divisor by chance. */
#define GROUPS_FOR_DIVISOR 10
/* Go and V8 sample the heap once in this many bytes, unless told otherwise. */
#define HEAP_SAMPLE_SIZE (512 << 10)

typedef struct
{
  HlRunCosts *costs;
  const HlProjection *side;
  HlCost *run; /* by function, of the run being summed */

  const guint32 *owners;
  HlSamplePrice price;
  gboolean is_drawn; /* the track holds samples, and no measured steps */
  HlCost drawn;      /* their cost */
  HlCost smallest;   /* of their groups */
  guint64 divisor;   /* of their groups' counts */
  guint64 n_groups;
  gboolean has_sums; /* a group's count is not one of samples */
} Summer;

static void
add_self (guint32 function, HlCost cost, gpointer data)
{
  Summer *self = data;

  self->run[function] = hl_cost_add (self->run[function], cost);
}

static guint64
find_common_divisor (guint64 a, guint64 b)
{
  while (b != 0 && a != 1)
    {
      guint64 rest = a % b;

      a = b;
      b = rest;
    }
  return a;
}

static void
add_groups (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  Summer *self = data;
  HlRunCosts *costs = self->costs;

  for (const HlSampleGroup *group = groups; group < groups + n_groups; group++)
    {
      HlCost cost = hl_sample_group_get_cost (group, self->price);
      guint32 function = self->owners[group->stack];
      /* In elapsed time, a group is the stretch that one sample stands for. */
      guint64 n_samples = self->price.clock != NULL ? 1 : group->count;

      add_self (function, cost, self);
      if (!self->side->profile->frames[group->stack].is_inlined)
        costs->outlined[function] = hl_cost_add (costs->outlined[function], cost);
      if (!self->is_drawn || cost == 0)
        continue;
      costs->squares[function] += (double)cost * (double)cost / (double)n_samples;
      self->drawn = hl_cost_add (self->drawn, cost);
      self->smallest = MIN (self->smallest, cost);
      self->divisor = find_common_divisor (self->divisor, n_samples);
      self->has_sums |= track->is_uncounted && self->price.clock == NULL;
      self->n_groups++;
    }
}

static void
sum_run (Summer *self, guint32 run, GCancellable *cancellable)
{
  const HlProjection *side = self->side;
  const HlProfile *profile = side->profile;

  for (guint32 i = 0; i < profile->n_parts && self->owners == NULL; i++)
    if (side->runs[i] == run)
      hl_projection_foreach_part_self (side, i, add_self, self);

  for (guint32 i = 0; i < profile->n_tracks && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const HlTrack *track = &profile->tracks[i];

      self->price = hl_profile_get_sample_price (profile, track, side->event);
      self->is_drawn
          = hl_profile_is_sampled (profile) && side->event->meaning != HL_MEANING_WAITING;
      if (side->kept_tracks[i] && side->runs[track->part] == run && self->owners != NULL
          && (self->price.per_sample > 0 || self->price.per_weight > 0))
        hl_projection_foreach_group (side, track, side->view_options.filter.from,
                                     side->view_options.filter.to, FALSE, add_groups, self);
    }
}

static void
end_run (Summer *self, guint32 n, gboolean normalize)
{
  HlRunCosts *costs = self->costs;
  const HlProjection *side = self->side;
  HlCost total = 0;
  double scale;

  for (guint32 f = 0; f < side->n_functions; f++)
    total = hl_cost_add (total, self->run[f]);
  scale = normalize ? hl_share (side->total, total) / side->n_runs : 1;
  hl_spread_add (&costs->total, (double)total, n);
  for (guint32 f = 0; f < side->n_functions; f++)
    {
      if (costs->spreads != NULL)
        hl_spread_add (&costs->spreads[f], scale * (double)self->run[f], n);
      costs->self[f] = hl_cost_add (costs->self[f], self->run[f]);
      self->run[f] = 0;
    }
}

/* For a file that gives sums in place of samples. A sample costs no more than the smallest sum. */
static double
estimate_sample (const Summer *self)
{
  const HlProfile *profile = self->side->profile;
  const HlEvent *event = self->side->event;

  /* A heap may be sampled more finely than usual. Weights with times vary too much to tell. */
  if (event->unit == HL_UNIT_BYTES)
    return fmin ((double)HEAP_SAMPLE_SIZE / (double)event->unit_scale,
                 hl_profile_has (profile, HL_HAS_TIME) ? INFINITY : (double)self->smallest);
  if (event->unit == HL_UNIT_TIME && event->kind == HL_EVENT_RECORDED
      && profile->count_event != HL_NONE && profile->totals[profile->count_event] > 0)
    return hl_share (profile->totals[self->side->view_options.event],
                     profile->totals[profile->count_event]);
  return (double)self->smallest;
}

typedef struct
{
  HlSamplePrice price;
  double *by_frame;
} FrameCosts;

static void
add_to_frames (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  const FrameCosts *self = data;

  for (const HlSampleGroup *group = groups; group < groups + n_groups; group++)
    self->by_frame[group->stack] += (double)hl_sample_group_get_cost (group, self->price);
}

static double *
sum_frames (const HlProjection *side, const HlEvent *event)
{
  const HlProfile *profile = side->profile;
  FrameCosts costs = { .by_frame = g_new0 (double, (gsize)profile->n_frames + 1) };

  for (guint32 i = 0; i < profile->n_tracks; i++)
    {
      costs.price = hl_profile_get_sample_price (profile, &profile->tracks[i], event);
      if (side->kept_tracks[i] && (costs.price.per_sample > 0 || costs.price.per_weight > 0))
        hl_projection_foreach_group (side, &profile->tracks[i], 0, G_MAXUINT64, FALSE,
                                     add_to_frames, &costs);
    }
  return costs.by_frame;
}

/* A heap is sampled by its bytes, so one sample stands for many small objects or a few large ones.
 * FALSE if the event does not count those, or their bytes are unknown. */
static gboolean
weigh_objects (const Summer *self)
{
  const HlProjection *side = self->side;
  const HlProfile *profile = side->profile;
  g_autofree double *objects = NULL;
  g_autofree double *bytes = NULL;
  double sample = HEAP_SAMPLE_SIZE;
  guint32 event = hl_profile_find_meaning (profile, side->event->meaning == HL_MEANING_ALLOCATIONS
                                                        ? HL_MEANING_ALLOCATED
                                                        : HL_MEANING_LIVE);

  if (!hl_event_is_memory (side->event) || side->event->unit == HL_UNIT_BYTES || event == HL_NONE)
    return FALSE;
  objects = sum_frames (side, side->event);
  bytes = sum_frames (side, &profile->events[event]);
  memset (self->costs->squares, 0, side->n_functions * sizeof (double));
  for (guint32 i = 0; i < profile->n_frames; i++)
    if (bytes[i] > 0)
      sample = fmin (sample, bytes[i]);
  for (guint32 i = 0; i < profile->n_frames; i++)
    if (bytes[i] > 0)
      self->costs->squares[self->owners[i]] += objects[i] * objects[i] * sample / bytes[i];
  return TRUE;
}

static void
weigh_samples (Summer *self)
{
  HlRunCosts *costs = self->costs;
  gboolean has_sums
      = self->has_sums || hl_profile_has_caveat (self->side->profile, HL_CAVEAT_UNCOUNTED_SAMPLES);
  /* Folded stacks may count in multiples of a period. */
  double period = self->n_groups >= GROUPS_FOR_DIVISOR ? (double)self->divisor : 1;
  double sample = estimate_sample (self), squares = 0;
  gboolean is_weighed = has_sums && self->drawn > 0 && weigh_objects (self);

  for (guint32 f = 0; f < self->side->n_functions && self->drawn > 0; f++)
    {
      if (!is_weighed)
        costs->squares[f] = has_sums ? (double)costs->self[f] * sample : costs->squares[f] * period;
      squares += costs->squares[f];
    }
  costs->sample = self->drawn > 0 ? squares / (double)self->drawn : 0;
  costs->is_counted = self->drawn > 0 && !has_sums;
}

void
hl_run_costs_init (HlRunCosts *self,
                   const HlProjection *side,
                   const HlProjection *other,
                   gboolean normalize,
                   GCancellable *cancellable)
{
  gsize n = (gsize)side->n_functions + 1;
  gboolean has_samples = hl_profile_has (side->profile, HL_HAS_SAMPLES);
  g_autofree guint32 *owners = NULL;
  g_autofree HlCost *run = NULL;
  Summer summer = { self, side, .smallest = HL_COST_MAX };

  *self = (HlRunCosts){ g_new0 (HlCost, n) };
  if (!has_samples && side->n_runs == 1)
    {
      memcpy (self->self, side->self, n * sizeof (HlCost));
      return;
    }

  run = g_new0 (HlCost, n);
  summer.run = run;
  if (has_samples)
    {
      owners = hl_inlining_find_owners (side, other);
      summer.owners = owners;
      self->outlined = g_new0 (HlCost, n);
      self->squares = g_new0 (double, n);
    }
  if (side->n_runs > 1)
    self->spreads = g_new0 (HlSpread, n);
  for (guint32 i = 0; i < side->n_runs; i++)
    {
      sum_run (&summer, i, cancellable);
      end_run (&summer, i + 1, normalize);
    }
  if (has_samples)
    weigh_samples (&summer);
}

void
hl_run_costs_clear (HlRunCosts *self)
{
  g_free (self->self);
  g_free (self->outlined);
  g_free (self->squares);
  g_free (self->spreads);
}
