/* Estimates the stacks within the cycles of a call graph, so that they agree with what is known:
 * where each cycle is entered, where its cost is spent or leaves it, and each member's total. */

#pragma once

#include "analysis/hl-call-costs.h"

/* One path of calls from where a cycle was entered. Lists end in HL_NONE. */
typedef struct
{
  guint32 function;
  guint32 parent; /* HL_NONE where the cycle is entered */
  guint32 first_child;
  guint32 next_sibling;
  guint32 next_of_function;
  double total;
  double end; /* the function's self cost and its calls out of the cycle, on this path */
} HlCycleNode;

typedef struct
{
  HlCycleNode *nodes;
  /* By function. */
  guint32 *first_node;
  guint32 *entry_node; /* the one without a parent, or HL_NONE */
  double *start;       /* the cost that no call into its component explains */
} HlCycleStacks;

/* They are estimated on first use, and belong to PROJECTION. CALL_COSTS are its own. */
const HlCycleStacks *hl_projection_get_cycle_stacks (HlProjection *projection,
                                                     const HlCallCosts *call_costs);
