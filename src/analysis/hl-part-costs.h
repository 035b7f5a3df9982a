#pragma once

#include "analysis/hl-projection.h"

typedef struct
{
  guint32 function;
  gboolean is_estimated;
  HlCost cost;
} HlSelfCost;

/* Appends a part's sums in the projection's event and functions to SELVES (HlSelfCost) and ARCS
 * (HlArc), which may be NULL. */
void hl_part_costs_append (const HlProjection *projection,
                           const HlPart *part,
                           GArray *selves,
                           GArray *arcs);

/* Rewrites the sums of one part so that the cost of the functions that IS_HIDDEN flags goes to
 * their callers. The self costs keep their total. */
void hl_hide_functions (const guint8 *is_hidden, GArray *selves, GArray *arcs);

/* Fills in the costs, call tree and unsorted ARCS of a projection of samples. */
void hl_call_tree_project (HlProjection *projection, GArray *arcs, GCancellable *cancellable);
