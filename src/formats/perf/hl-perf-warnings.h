/* Says what a perf.data lacks, and how to record it better. */

#pragma once

#include "formats/input/hl-input.h"
#include "formats/perf/hl-perf-names.h"

typedef struct
{
  guint32 stack;
  HlPerfFlaw flaw;
} HlPerfFlawedSample;

/* What a recording lacks, counted in samples. */
typedef struct
{
  guint64 n_samples;
  guint64 n_unreadable;
  guint64 n_lost_records;
  guint64 n_lost_samples;
  GArray *flawed;     /* HlPerfFlawedSample */
  GArray *n_by_stack; /* guint64 */

  /* In nanoseconds, if the time in the kernel was not sampled; otherwise 0 */
  guint64 user_time;
  guint64 whole_time;
  gboolean includes_waits; /* in the whole */
} HlPerfTally;

void hl_perf_warn (HlInput *input,
                   HlBuilder *builder,
                   const HlPerfTally *tally,
                   const HlPerfChains *chains,
                   const HlPerfNames *names,
                   const GPtrArray *objects);
