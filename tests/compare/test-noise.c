/* Holds the rule for noise to published quantiles, and to simulated runs in which nothing changed.
 */

#include <math.h>

#include "analysis/compare/hl-noise.h"
#include "analysis/compare/hl-run-costs.h"
#include "support/hl-test.h"

#define N_TRIALS 1000
#define N_ROWS 100
/* The rule promises 10 false alarms in that many trials, give or take 3. */
#define MOST_ALARMS 20

typedef struct
{
  guint32 n_runs[2];
  double samples[2]; /* in a run */
  double unevenness; /* of their weights, as a standard deviation of the logarithm */
  double machine;    /* by how much a whole run varies */
  double own;        /* and each row by itself */
} Setting;

static double
draw_normal (GRand *random)
{
  return sqrt (-2 * log (1 - g_rand_double (random))) * cos (2 * G_PI * g_rand_double (random));
}

/* Adds one run of a row with MEAN samples of about WEIGHT each. */
static double
draw_row (GRand *random, double mean, double weight, double unevenness, double *squares)
{
  double cost = 0, time = 0;

  if (mean > 200)
    {
      double square = weight * weight * exp (unevenness * unevenness);

      *squares += mean * square;
      return mean * weight + sqrt (mean * square) * draw_normal (random);
    }
  while ((time -= log (1 - g_rand_double (random))) < mean)
    {
      double sample = weight;

      if (unevenness > 0)
        sample *= exp (unevenness * (draw_normal (random) - unevenness / 2));
      cost += sample;
      *squares += sample * sample;
    }
  return cost;
}

/* In how many trials some row is news, if the first costs FACTOR times as much in the newer runs.
 */
static guint
count_alarms (const Setting *setting, double factor)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (26);
  guint n_alarms = 0;

  for (guint trial = 0; trial < N_TRIALS; trial++)
    {
      HlNoise noise = { .n_runs = { setting->n_runs[0], setting->n_runs[1] } };
      HlMeasurement rows[N_ROWS] = { 0 };
      gboolean is_alarm = FALSE;

      for (guint side = 0; side < 2; side++)
        {
          HlSpread spreads[N_ROWS] = { 0 };
          double squares[N_ROWS] = { 0 }, all_squares = 0, total = 0, n = setting->n_runs[side];

          for (guint32 run = 1; run <= setting->n_runs[side]; run++)
            {
              double speed = 1 + setting->machine * draw_normal (random);

              for (guint i = 0; i < N_ROWS; i++)
                {
                  double share = (i == 0 && side == 0 ? factor : 1) / (i + 1) / 5.19 * speed
                                 * (1 + setting->own * draw_normal (random));

                  hl_spread_add (&spreads[i],
                                 draw_row (random, share * setting->samples[side],
                                           1 / setting->samples[side], setting->unevenness,
                                           &squares[i]),
                                 run);
                }
            }
          for (guint i = 0; i < N_ROWS; i++)
            {
              *(side == 0 ? &rows[i].after : &rows[i].before) = spreads[i].mean;
              rows[i].squares += squares[i] / n / n;
              rows[i].deviations += spreads[i].deviations;
              rows[i].has_runs = hl_noise_has_repeats (&noise);
              all_squares += squares[i] / n / n;
              total += spreads[i].mean;
            }
          noise.sample[side] = all_squares / total;
          noise.whole += total;
        }
      for (guint i = 0; i < (factor == 1 ? N_ROWS : 1); i++)
        is_alarm |= hl_noise_is_exceeded (&noise, &rows[i]);
      n_alarms += is_alarm;
    }
  return n_alarms;
}

static void
test_no_change (gconstpointer setting)
{
  guint n_alarms = count_alarms (setting, 1);

  g_test_message ("%u false alarms in %u trials", n_alarms, N_TRIALS);
  g_assert_cmpuint (n_alarms, <=, MOST_ALARMS);
}

static void
test_change (void)
{
  g_assert_cmpuint (count_alarms (&(Setting){ { 1, 1 }, { 2000, 2000 } }, 1.5), >=,
                    0.95 * N_TRIALS);
  g_assert_cmpuint (count_alarms (&(Setting){ { 5, 5 }, { 1e6, 1e6 }, 0, 0.05 }, 1.3), >=,
                    0.95 * N_TRIALS);
}

static void
test_quantiles (void)
{
  /* Student's t with 0.5 % above it. */
  static const double quantiles[][2]
      = { { 1, 63.657 }, { 2, 9.925 }, { 3, 5.841 }, { 8, 3.355 }, { 9, 3.250 }, { 120, 2.617 } };

  for (gsize i = 0; i < G_N_ELEMENTS (quantiles); i++)
    {
      double degrees = quantiles[i][0];
      HlNoise noise = { .n_runs = { 1, (guint32)degrees + 1 } };
      HlMeasurement total = { .has_runs = TRUE, .deviations = degrees / (1 + 1 / (degrees + 1)) };

      g_assert_cmpfloat_with_epsilon (hl_noise_get_spread_margin (&noise, &total), quantiles[i][1],
                                      0.001);
    }
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *path;
    Setting setting;
  } cases[] = {
    { "/noise/no-change/few-samples", { { 1, 1 }, { 100, 100 } } },
    { "/noise/no-change/many-samples", { { 1, 1 }, { 1e6, 1e6 } } },
    { "/noise/no-change/uneven-weights", { { 1, 1 }, { 1000, 1000 }, 1 } },
    { "/noise/no-change/two-rates", { { 1, 1 }, { 2000, 100 } } },
    { "/noise/no-change/two-runs", { { 2, 2 }, { 1e6, 1e6 }, 0, 0.05, 0.05 } },
    { "/noise/no-change/five-runs", { { 5, 5 }, { 1e6, 1e6 }, 0, 0.05, 0.05 } },
    { "/noise/no-change/one-against-five", { { 5, 1 }, { 1e6, 1e6 }, 0, 0.05, 0.05 } },
  };

  hl_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i].setting, test_no_change);
  g_test_add_func ("/noise/change", test_change);
  g_test_add_func ("/noise/quantiles", test_quantiles);
  return g_test_run ();
}
