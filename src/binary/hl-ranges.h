/* Finds the range that holds an address. */

#pragma once

#include "base/hl-types.h"

typedef struct
{
  guint64 start;
  guint64 end;
  guint32 value;
  guint32 rank;     /* where ranges overlap, the highest wins, and then the lowest value */
  gboolean is_open; /* it ends early if another starts */

  /*< private >*/
  guint32 outer;
} HlRange;

/* Ranges of addresses, which may nest or overlap. A zeroed one is empty. */
typedef struct
{
  GArray *ranges;
  gboolean is_sorted;
} HlRanges;

void hl_ranges_clear (HlRanges *self);
/* An empty RANGE is left out. */
void hl_ranges_add (HlRanges *self, HlRange range);
/* NULL if none holds ADDRESS. The first call after adding sorts them. */
const HlRange *hl_ranges_find (HlRanges *self, guint64 address);
