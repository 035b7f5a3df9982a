#include "analysis/compare/hl-comparison.h"

#include <math.h>

#include "analysis/compare/hl-inlining-moves.h"
#include "analysis/compare/hl-run-costs.h"
#include "base/hl-index-table.h"
#include "base/hl-text.h"
#include "profile/hl-thread-states.h"

/* Where times are measured, or may be, one stall may put this share of the total in any row.
 */
#define STALL_SHARE 0.005
/* A machine is busy if threads waited for a CPU for this share of the time that they wanted one. */
#define BUSY_SHARE 0.1
#define TRIVIAL_SHARE 0.0005
#define SAMPLES_FOR_EXPONENT 10

static gboolean
is_timed (const HlProjection *projection)
{
  HlMeaning meaning = projection->event->meaning;

  if (hl_profile_has_caveat (projection->profile, HL_CAVEAT_ONLY_CHANGES))
    return FALSE;
  return projection->event->unit == HL_UNIT_TIME
         || (hl_profile_is_sampled (projection->profile) && meaning != HL_MEANING_INSTRUCTIONS
             && !hl_event_is_memory (projection->event));
}

static gboolean
was_busy (const HlProfile *profile)
{
  guint64 times[HL_N_STATES] = { 0 };

  for (guint32 i = 0; i < profile->n_state_tracks; i++)
    hl_state_track_sum (&profile->state_tracks[i], 0, G_MAXUINT64, times);
  return hl_share (times[HL_STATE_PREEMPTED],
                   hl_cost_add (times[HL_STATE_PREEMPTED], times[HL_STATE_RUNNING]))
         > BUSY_SHARE;
}

/* The share by which the machine's speed may differ between the sides, beyond what their spread
 * shows. Runs that follow one another share a load, which the other side's may not have had. */
static double
get_drift (const HlProjection *projection, const HlNoise *noise)
{
  return is_timed (projection)
                 && (!hl_noise_has_repeats (noise) || was_busy (projection->profile)
                     || was_busy (projection->base->profile))
             ? HL_MACHINE_ALLOWANCE
             : 0;
}

/* SCALE puts the older side on the newer one's scale. */
static HlNoise
make_noise (const HlProjection *projection, const HlRunCosts sides[2], double scale)
{
  HlNoise noise = {
    (double)projection->total + scale * (double)projection->base->total,
    /* A run without samples would have had the other's. */
    { sides[0].sample > 0 ? sides[0].sample : sides[1].sample,
      scale * (sides[1].sample > 0 ? sides[1].sample : sides[0].sample) },
    .n_runs = { projection->n_runs, projection->base->n_runs },
  };

  if (hl_profile_has_caveat (projection->profile, HL_CAVEAT_ONLY_CHANGES))
    noise.sample[0] = noise.sample[1] = 0;
  if (is_timed (projection) && !sides[0].is_counted && !sides[1].is_counted)
    noise.least = STALL_SHARE * noise.whole / 2;
  return noise;
}

/* A side's cost is a sum over its runs, so each run stands for that many times its own. */
static double
pool_deviations (const HlProjection *projection, double newer, double older, double scale)
{
  return newer * pow (projection->n_runs, 2) + older * pow (scale * projection->base->n_runs, 2);
}

static gboolean
has_only_an_address (const HlFunction *function)
{
  return g_str_has_prefix (function->name, "0x");
}

static gboolean
is_in_one_run (const HlProjection *projection, guint32 function)
{
  return ((projection->flags[function] ^ projection->base->flags[function]) & HL_FUNCTION_PRESENT)
         != 0;
}

/* Code without a symbol is known by its address, which any edit may move. So what has no partner is
 * compared as a whole for each object, in the row of its largest piece. */
static void
pool_unnamed_code (HlComparison *self, const HlProjection *projection)
{
  g_autoptr (GArray) largest = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_auto (HlIndexTable) objects = { 0 };

  for (guint32 f = 0; f < projection->n_functions; f++)
    {
      const HlFunction *function = &projection->functions[f];
      guint32 index, *pool, from = f;

      if (!has_only_an_address (function) || !is_in_one_run (projection, f))
        continue;
      index = hl_index_table_intern (&objects,
                                     g_str_hash (hl_path_get_base (function->object) ?: ""), 0);
      if (index == largest->len)
        {
          g_array_append_val (largest, f);
          continue;
        }
      pool = &g_array_index (largest, guint32, index);
      if (projection->self[f] > projection->self[*pool])
        {
          from = *pool;
          *pool = f;
        }
      self->before[*pool] = hl_cost_add (self->before[*pool], self->before[from]);
      self->after[*pool] = hl_cost_add (self->after[*pool], self->after[from]);
      self->before[from] = self->after[from] = 0;
    }
}

/* Whether SIDE has enough samples of FUNCTION to say how it ran, and they all were inlined. */
static gboolean
is_always_inlined (const HlRunCosts *side, guint32 function)
{
  return side->outlined[function] == 0 && side->self[function] > 0
         && (double)side->self[function] >= SAMPLES_FOR_EXPONENT * side->sample;
}

/* Where a file has times in place of counts, as V8's has, the samples are estimated. */
static guint64
count_samples (const HlProjection *side, const HlRunCosts *costs, guint32 function)
{
  if (!side->counts_samples && side->event->unit == HL_UNIT_TIME && costs->sample > 0)
    return hl_cost_scale (side->inclusive[function], 1 / costs->sample);
  return side->samples != NULL ? side->samples[function] : 0;
}

static HlPresence
find_presence (const HlProjection *projection, const HlRunCosts sides[2], guint32 f)
{
  const HlProjection *side
      = projection->flags[f] & HL_FUNCTION_PRESENT ? projection : projection->base;

  for (guint i = 0; i < 2 && sides[0].outlined != NULL && sides[1].outlined != NULL; i++)
    if (is_always_inlined (&sides[i], f) && sides[1 - i].outlined[f] > sides[1 - i].self[f] / 2
        && !hl_projection_hides (projection, f))
      return i == 0 ? HL_PRESENCE_INLINED : HL_PRESENCE_NO_LONGER_INLINED;

  if (!is_in_one_run (projection, f) || has_only_an_address (&projection->functions[f])
      || (sides[0].self[f] > 0 && sides[1].self[f] > 0)
      || !hl_projection_shows_absence (side == projection ? projection->base : projection, side,
                                       count_samples (side, &sides[side != projection], f)))
    return HL_PRESENCE_UNREMARKABLE;
  return side == projection ? HL_PRESENCE_NEW : HL_PRESENCE_GONE;
}

static double
get_squares (const HlRunCosts *side, guint32 function)
{
  return side->squares != NULL ? side->squares[function] : 0;
}

static double
get_deviations (const HlRunCosts *side, guint32 function)
{
  return side->spreads != NULL ? side->spreads[function].deviations : 0;
}

/* Gives the sum of the changes that are news. */
static double
judge_functions (HlComparison *self, const HlProjection *projection, const HlRunCosts sides[2])
{
  double scale = projection->base_scale, news = 0;
  gboolean is_exact = !self->is_timed && self->noise.sample[0] == 0;

  for (guint32 f = 0; f < projection->n_functions; f++)
    {
      HlMeasurement row = {
        (double)self->before[f],
        (double)self->after[f],
        self->noise.sample[0] > 0
            ? get_squares (&sides[0], f) + scale * scale * get_squares (&sides[1], f)
            : 0,
        hl_noise_has_repeats (&self->noise),
      };

      if (self->before[f] == self->after[f])
        continue;
      if (row.has_runs)
        row.deviations = pool_deviations (projection, get_deviations (&sides[0], f),
                                          get_deviations (&sides[1], f), scale);
      /* A double would round a small change of a huge count away. */
      self->is_news[f]
          = (is_exact && row.deviations == 0) || hl_noise_is_exceeded (&self->noise, &row);
      if (self->is_news[f])
        news += row.after - row.before * projection->run_scale / scale;
    }
  return news;
}

HlComparison *
hl_comparison_new (const HlProjection *projection, GCancellable *cancellable)
{
  const HlProjection *base = projection->base;
  HlComparison *self = g_atomic_rc_box_new0 (HlComparison);
  HlRunCosts sides[2];
  HlMeasurement total;
  HlNoise measured;
  double margin, spread, news, change;

  hl_run_costs_init (&sides[0], projection, base, projection->view_options.normalize, cancellable);
  hl_run_costs_init (&sides[1], base, projection, projection->view_options.normalize, cancellable);
  self->is_timed = is_timed (projection);
  self->is_news = g_new0 (guint8, (gsize)projection->n_functions + 1);
  self->presences = g_new0 (guint8, (gsize)projection->n_functions + 1);
  for (guint32 f = 0; f < projection->n_functions; f++)
    self->presences[f] = find_presence (projection, sides, f);
  self->after = g_steal_pointer (&sides[0].self);
  self->before = g_steal_pointer (&sides[1].self);
  if (sides[0].squares == NULL && sides[1].squares == NULL)
    hl_inlining_move_sums (projection, self->after, self->before, self->presences, cancellable);
  pool_unnamed_code (self, projection);
  for (guint32 f = 0; f < projection->n_functions; f++)
    self->before[f] = hl_projection_scale_base (projection, self->before[f]);

  self->total_before = hl_cost_scale (base->total, projection->run_scale);
  measured = make_noise (projection, sides, projection->run_scale);
  total = (HlMeasurement){ (double)self->total_before, (double)projection->total, 0,
                           hl_noise_has_repeats (&measured),
                           pool_deviations (projection, sides[0].total.deviations,
                                            sides[1].total.deviations, projection->run_scale) };
  spread = hl_noise_get_spread_margin (&measured, &total);
  margin = fmax (hl_noise_get_sampling_margin (&measured, &total), spread);

  self->noise = make_noise (projection, sides, projection->base_scale);
  self->noise.drift = get_drift (projection, &measured);
  self->noise.allowance = self->noise.drift + 2 * spread / fmax (measured.whole, 1);
  news = judge_functions (self, projection, sides);

  /* A slower machine slows all functions, so what single ones stand out by is not its doing. */
  change = hl_cost_subtract (projection->total, self->total_before);
  self->margin = margin;
  if (news * change <= 0 || fabs (news) <= fmax (margin, fabs (change) / 2))
    self->margin += self->noise.drift * fmin (total.before, total.after);
  self->verdict = hl_verdict_for (change, self->margin);

  hl_run_costs_clear (&sides[0]);
  hl_run_costs_clear (&sides[1]);
  return self;
}

gboolean
hl_projection_has_only_moved (const HlProjection *projection, guint32 function)
{
  HlCost before = hl_projection_scale_base (projection, projection->base->self[function]);

  return hl_change_is_mostly_moved (hl_cost_subtract (projection->self[function], before),
                                    hl_comparison_get_change (projection->comparison, function));
}

gboolean
hl_projection_is_trivial (const HlProjection *projection, double change)
{
  return change == 0 || fabs (change) < TRIVIAL_SHARE * projection->comparison->noise.whole / 2;
}

HlCost
hl_projection_get_mean (const HlProjection *side, HlCost sum)
{
  return sum / side->n_runs + (2 * (sum % side->n_runs) >= side->n_runs);
}

double
hl_projection_get_exponent (const HlProjection *projection, HlCost before, HlCost after)
{
  const HlNoise *noise = &projection->comparison->noise;

  if (projection->view_options.growth == 0 || MIN (before, after) == 0
      || (double)after < SAMPLES_FOR_EXPONENT * noise->sample[0]
      || (double)before < SAMPLES_FOR_EXPONENT * noise->sample[1])
    return NAN;
  return log (hl_share (after, before) * projection->base_scale / projection->run_scale)
         / log (projection->view_options.growth);
}

gboolean
hl_projection_outgrows (const HlProjection *projection,
                        HlCost before,
                        HlCost after,
                        double exponent)
{
  double scale = pow (projection->view_options.growth, exponent) * projection->run_scale
                 / projection->base_scale;
  HlNoise noise = projection->comparison->noise;

  noise.sample[1] *= scale;
  return hl_projection_get_exponent (projection, before, after) > exponent
         && hl_noise_is_exceeded (&noise,
                                  &(HlMeasurement){ scale * (double)before, (double)after });
}
