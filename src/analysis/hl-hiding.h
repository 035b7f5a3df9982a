/* Charges hidden functions to their callers, in a call graph. */

#pragma once

#include "analysis/hl-cost-rows.h"
#include "analysis/hl-function-map.h"

/* Rewrites the sums of one part (HlSelfCost and HlArc, in the profile's own functions) so that the
 * cost of those that MAP hides goes to their callers. The self costs keep their total. */
void hl_hide_functions (const HlFunctionMap *map, GArray *selves, GArray *arcs);
