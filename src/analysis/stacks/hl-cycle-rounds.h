/* Gives out the cost of a call graph's cycles to stacks. One round misses some totals, and tells by
 * how much. */

#pragma once

#include "analysis/hl-call-costs.h"

/* Of a cycle's cost: the error that is not corrected. */
#define HL_CYCLE_TOLERANCE 0.002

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

/* What a round has left of a function's total. */
typedef struct
{
  double lack; /* negative if its frames are too wide */
  double tolerance;
} HlCycleError;

typedef struct _HlCycleRounds HlCycleRounds;

/* All rounds add to the same NODES (HlCycleNode), and to the lists and starts of STACKS. */
HlCycleRounds *hl_cycle_rounds_new (const HlProjection *projection,
                                    const HlCallCosts *call_costs,
                                    HlCycleStacks *stacks,
                                    GArray *nodes);
void hl_cycle_rounds_free (HlCycleRounds *self);

/* By function, CORRECTIONS are added to the totals, and ERRORS are set. If it IS_EAGER, detours are
 * made on the way down too, and not only at a stack's end. FALSE if there is no time for another.
 */
gboolean hl_cycle_rounds_run (HlCycleRounds *self,
                              const double *corrections,
                              gboolean is_eager,
                              HlCycleError *errors);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlCycleRounds, hl_cycle_rounds_free)
