/* Why a function is called more or less often: the first caller in which the count changed. */

#pragma once

#include "analysis/hl-projection.h"

/* The call whose count changed although its caller ran as often as expected. */
typedef struct
{
  guint32 caller; /* HL_NONE if there is no such call */
  guint32 callee;
  HlPlace place; /* in the newer run; its line is 0 if that has none */
} HlCountOrigin;

/* How many times as often something ran in each run, by the sums of its counts. */
double
hl_projection_get_count_ratio (const HlProjection *projection, guint64 before, guint64 after);

/* For profiles that count calls: leads up from FUNCTION, whose count changed by another factor than
 * EXPECTED, to the program's own code where that began. */
HlCountOrigin hl_projection_find_count_origin (const HlProjection *projection,
                                               guint32 function,
                                               double expected,
                                               GCancellable *cancellable);
