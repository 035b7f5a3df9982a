/* The one rule for whether noise can explain a change. docs/compare.md states it. */

#pragma once

#include "base/hl-types.h"

typedef enum
{
  HL_VERDICT_SAME,
  HL_VERDICT_GREW,
  HL_VERDICT_FELL,
  HL_VERDICT_UNCLEAR,
} HlChangeVerdict;

/* What is known of the noise of a whole comparison. All costs are on one scale. */
typedef struct
{
  double whole;      /* both totals together */
  double sample[2];  /* the cost of a typical sample, newer then older; 0 if none were drawn */
  double allowance;  /* the share of a cost that the machine may explain */
  double drift;      /* the same for a row whose spread is known */
  double least;      /* and a cost that it may explain in any row */
  guint32 n_runs[2]; /* newer, then older */
} HlNoise;

/* One row on both sides. */
typedef struct
{
  double before;
  double after;
  double squares;    /* the sum of its samples' squared costs; 0 if that is unknown */
  gboolean has_runs; /* the next is known, so the drift applies, and not the allowance */
  double deviations; /* of its runs from their side's mean, squared and summed */
} HlMeasurement;

/* With one run a side, a time may be this much off for the machine's own reasons. */
#define HL_MACHINE_ALLOWANCE 0.1

static inline gboolean
hl_noise_has_repeats (const HlNoise *self)
{
  return self->n_runs[0] + self->n_runs[1] > 2;
}

/* Whether noise cannot explain the change of ROW. */
gboolean hl_noise_is_exceeded (const HlNoise *self, const HlMeasurement *row);
/* The largest change of a TOTAL that sampling can explain, and that the spread of its runs can. */
double hl_noise_get_sampling_margin (const HlNoise *self, const HlMeasurement *total);
double hl_noise_get_spread_margin (const HlNoise *self, const HlMeasurement *total);

HlChangeVerdict hl_verdict_for (double change, double margin);
/* For scripts. */
const char *hl_verdict_get_name (HlChangeVerdict verdict);

static inline gboolean
hl_verdict_is_news (HlChangeVerdict verdict)
{
  return verdict == HL_VERDICT_GREW || verdict == HL_VERDICT_FELL;
}
