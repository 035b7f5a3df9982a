#pragma once

#include "formats/input/hl-input.h"
#include "formats/perf/hl-perf-chains.h"

/* What a recording lacks, counted in samples. */
typedef struct
{
  guint64 n_samples;
  guint64 n_unreadable;
  guint64 n_lost_records;
  guint64 n_lost_samples;
  guint64 n_flawed[HL_PERF_N_FLAWS];
  GArray *n_by_stack; /* guint64 */
} HlPerfTally;

void hl_perf_warn (HlInput *input,
                   HlBuilder *builder,
                   const HlPerfTally *tally,
                   const HlPerfChains *chains,
                   const GPtrArray *objects);
