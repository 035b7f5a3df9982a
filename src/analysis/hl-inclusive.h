/* Total costs in a call graph, where cycles allow only a lower bound. */

#pragma once

#include "analysis/hl-projection.h"

/* Fills in the inclusive costs of a projection of sums, whose arcs are indexed, and marks the lower
 * bounds and the nested arcs. */
void hl_inclusive_project (HlProjection *projection);
