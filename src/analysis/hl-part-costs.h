/* Reads the sums of one part as a projection sees them. */

#pragma once

#include "analysis/hl-projection.h"

/* Appends a part's sums in the projection's event and functions to SELVES (HlSelfCost) and ARCS
 * (HlArc), which may be NULL. */
void hl_part_costs_append (const HlProjection *projection,
                           const HlPart *part,
                           GArray *selves,
                           GArray *arcs);
