/* Counts a projection's costs from the stacks of its samples. */

#pragma once

#include "analysis/hl-projection.h"

/* Fills in the costs, call tree and unsorted ARCS of a projection of samples. */
void hl_call_tree_project (HlProjection *projection, GArray *arcs, GCancellable *cancellable);
