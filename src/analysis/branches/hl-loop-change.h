/* Pairs each loop with its self in the older run, and keeps those that are gone. */

#pragma once

#include "analysis/branches/hl-program-loop.h"

/* LOOPS from FIRST on are those of NOW, and OLDER are those of the same function BEFORE. Sets the
 * base of those that have a partner, and appends the older ones that have none, as gone. */
void hl_loops_pair (GArray *loops,
                    guint32 first,
                    const HlFunctionCode *now,
                    const GArray *older,
                    const HlFunctionCode *before,
                    HlSources *sources);

/* For the LOOPS of a whole comparison. Pairs those that only went to another function, as by
 * inlining, and drops the gone ones that chance may have left without samples. */
void hl_loops_settle_gone (GArray *loops, const HlProjection *projection);
