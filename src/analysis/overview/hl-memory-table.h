/* What each site of allocation costs, in one event of each meaning that memory has. */
#pragma once

#include "analysis/hl-allocation-sites.h"

#define HL_N_MEMORY_MEANINGS (HL_MEANING_HEAP_OTHER - HL_MEANING_PEAK + 1)

typedef struct
{
  HlAllocationSite site;
  gboolean allocates_itself; /* and not only within a library that it calls */
  guint32 main_class;        /* the function that stands for most of its bytes, or HL_NONE */

  /*< private >*/
  HlCost costs[HL_N_MEMORY_MEANINGS];
} HlMemoryRow;

static inline HlCost
hl_memory_row_get (const HlMemoryRow *self, HlMeaning meaning)
{
  return self->costs[meaning - HL_MEANING_PEAK];
}

/* The projection's own event if it has MEANING, else the first that has; or HL_NONE. */
guint32 hl_projection_find_meaning (const HlProjection *self, HlMeaning meaning);
/* The rows (HlMemoryRow) that have a cost of MEANING, the largest first. */
GArray *
hl_memory_table_new (const HlProjection *projection, HlMeaning meaning, GCancellable *cancellable);
