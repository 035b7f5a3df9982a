/* Leads from a function's cost to lines of the program's own code. */

#pragma once

#include "analysis/hl-own-code.h"

/* A line of the program's own code, and the cost that it causes directly. */
typedef struct
{
  HlPlace place;
  guint32 function; /* the one that causes most there */
  HlCost function_cost;
  gboolean is_shared; /* another function causes some too */
  HlCost self;
  HlCost in_libraries; /* in the system code that it calls; for a call graph, only a guide */
} HlOwnLine;

/* Those (HlOwnLine) that could matter, in no order. */
GArray *hl_own_lines_new (const HlProjection *projection, GCancellable *cancellable);
