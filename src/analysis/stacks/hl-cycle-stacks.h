/* Estimates the stacks within the cycles of a call graph, so that they agree with what is known:
 * where each cycle is entered, where its cost is spent or leaves it, and each member's total. */

#pragma once

#include "analysis/stacks/hl-cycle-rounds.h"

/* They are estimated on first use, and belong to PROJECTION. CALL_COSTS are its own. */
const HlCycleStacks *hl_projection_get_cycle_stacks (HlProjection *projection,
                                                     const HlCallCosts *call_costs);
