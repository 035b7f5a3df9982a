/* Shares a program's functions out among threads: of N shares, the Ith has every Nth from I on. */

#pragma once

#include "analysis/hl-projection.h"
#include "base/hl-parallel.h"

/* How many are worth opening binaries and sources of their own. */
static inline guint
hl_shares_count (const HlProjection *projection)
{
  const guint least_functions = 1000, most = MIN (g_get_num_processors (), HL_MAX_WORKERS);

  return CLAMP (projection->n_functions / least_functions, 1, most);
}
