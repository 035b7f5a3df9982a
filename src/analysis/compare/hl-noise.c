#include "analysis/compare/hl-noise.h"

#include <math.h>

/* The chance of a false alarm: for the total, and for all rows together. Each row gets the part of
 * it that it has of the cost (a weighted Bonferroni correction). */
#define RISK 0.01
/* The normal distribution has that much beyond this many standard deviations. */
#define RISK_DEVIATIONS 2.5758293

/* Samples fall as a Poisson process, whose variance is the sum of their squared costs. For a row
 * with few samples that sum may be too low by chance, as when the coarser run drew none. So it is
 * at least what typical samples would give if nothing had changed. */
static double
get_sampling_error (const HlNoise *self, const HlMeasurement *row)
{
  double unchanged = (row->before + row->after) / 2 * (self->sample[0] + self->sample[1]);

  return sqrt (fmax (row->squares, unchanged));
}

static guint32
count_degrees (const HlNoise *self)
{
  return self->n_runs[0] + self->n_runs[1] - 2;
}

/* If nothing changed, both sides vary alike, so their variance is pooled. */
static double
get_spread_error (const HlNoise *self, const HlMeasurement *row)
{
  return sqrt (row->deviations / count_degrees (self)
               * (1.0 / self->n_runs[0] + 1.0 / self->n_runs[1]));
}

/* The chance that Student's t is further than T from 0, by its finite series in the angle. */
static double
get_student_tails (double t, guint32 degrees)
{
  double angle = atan (t / sqrt (degrees)), cosine = cos (angle);
  double term = degrees % 2 == 1 ? cosine : 1, sum = 0;

  for (guint32 power = degrees % 2; power + 2 <= degrees; power += 2)
    {
      sum += term;
      term *= cosine * cosine * (power + 1) / (power + 2);
    }
  return 1 - (degrees % 2 == 1 ? (angle + sin (angle) * sum) / G_PI_2 : sin (angle) * sum);
}

gboolean
hl_noise_is_exceeded (const HlNoise *self, const HlMeasurement *row)
{
  double size = fabs (row->after - row->before) - self->least
                - (row->has_runs ? self->drift : self->allowance) * fmin (row->before, row->after);
  double risk, error;

  if (size <= 0)
    return FALSE;
  risk = RISK * fmin ((row->before + row->after) / self->whole, 1);
  error = get_sampling_error (self, row);
  if (error > 0 && erfc (size / error / G_SQRT2) >= risk)
    return FALSE;
  error = row->has_runs ? get_spread_error (self, row) : 0;
  return error == 0 || get_student_tails (size / error, count_degrees (self)) < risk;
}

double
hl_noise_get_sampling_margin (const HlNoise *self, const HlMeasurement *total)
{
  return RISK_DEVIATIONS * get_sampling_error (self, total);
}

double
hl_noise_get_spread_margin (const HlNoise *self, const HlMeasurement *total)
{
  double low = RISK_DEVIATIONS, high = 64; /* enough for one degree of freedom */

  if (!total->has_runs)
    return 0;
  while (high - low > 1e-6)
    {
      double middle = (low + high) / 2;

      *(get_student_tails (middle, count_degrees (self)) > RISK ? &low : &high) = middle;
    }
  return high * get_spread_error (self, total);
}

HlChangeVerdict
hl_verdict_for (double change, double margin)
{
  if (change == 0)
    return HL_VERDICT_SAME;
  return fabs (change) <= margin ? HL_VERDICT_UNCLEAR
         : change > 0            ? HL_VERDICT_GREW
                                 : HL_VERDICT_FELL;
}

const char *
hl_verdict_get_name (HlChangeVerdict verdict)
{
  static const char *const names[] = { "same", "grew", "fell", "unclear" };

  return names[verdict];
}
