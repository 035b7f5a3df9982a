/* Sums records that recur, as Xdebug's do for each call. */

#pragma once

#include "base/hl-types.h"

/* The records that a file repeats with other costs, and their sums. A zeroed table is empty. */
typedef struct
{
  GArray *repeats;
  GArray *meanings;
  guint32 *slots; /* index + 1, or 0 when free */
  guint32 mask;
} HlCallgrindRepeats;
