/* The sites of allocation in a memory profile that has calls but no stacks. */
#pragma once

#include "analysis/hl-allocation-sites.h"

/* IS_SELF is FALSE for the cost of a call into a library, unless that is the allocator. */
typedef void (*HlAllocationFunc) (const HlAllocationSite *site,
                                  HlCost cost,
                                  gboolean is_self,
                                  gpointer data);

/* A site may come several times. Those of functions with little cost are left out. */
void hl_allocating_calls_foreach (const HlProjection *projection,
                                  HlAllocationFunc func,
                                  gpointer data,
                                  GCancellable *cancellable);
