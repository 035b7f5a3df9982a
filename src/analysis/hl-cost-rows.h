/* The rows that a call graph is summed from: self costs and calls. */

#pragma once

#include "base/hl-types.h"

typedef struct
{
  guint32 function;
  gboolean is_estimated;
  HlCost cost;
} HlSelfCost;

typedef enum
{
  HL_ARC_NESTED = 1 << 0,    /* recursion counts its cost once a level: never show it as a share */
  HL_ARC_INDIRECT = 1 << 1,  /* it leads through hidden functions */
  HL_ARC_ESTIMATED = 1 << 2, /* and its numbers are a proportional share */

  /* Of merged contexts: some of its calls are from, or to, a recursion's deeper levels. */
  HL_ARC_FROM_DEEPER = 1 << 3,
  HL_ARC_TO_DEEPER = 1 << 4,
} HlArcFlags;

/* All calls from one function to another. */
typedef struct
{
  guint32 caller;
  guint32 callee;
  guint64 count;
  HlCost cost;
  HlArcFlags flags;
} HlArc;

/* Adds ARC to SUM, which has the same ends. */
static inline void
hl_arc_add (HlArc *sum, const HlArc *arc)
{
  sum->count = hl_cost_add (sum->count, arc->count);
  sum->cost = hl_cost_add (sum->cost, arc->cost);
  sum->flags |= arc->flags;
}
