/* Leads from a function's cost to lines of the program's own code. */

#pragma once

#include "analysis/hl-projection.h"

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

/* The callee that has half of FUNCTION's cost, and so is the better thing to name; or HL_NONE. */
guint32 hl_projection_find_main_callee (const HlProjection *self, guint32 function);
/* Whether a system function spends its cost back in the program, as the C library's start-up code
 * does in main (). */
gboolean hl_projection_leads_back (const HlProjection *self, guint32 function);
