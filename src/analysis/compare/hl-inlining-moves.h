/* Finds the cost that only moved between two runs, because the compiler inlined a call in one of
 * them. It is compared as part of the function in whose source it stands. */

#pragma once

#include "analysis/hl-projection.h"

/* For samples: by frame of SIDE, the function that is charged for it in a comparison with OTHER. */
guint32 *hl_inlining_find_owners (const HlProjection *side, const HlProjection *other);

/* For sums: in AFTER and BEFORE, the self costs of PROJECTION and its base, moves such cost to its
 * source function, and says so in PRESENCES (HlPresence). All are by function. */
void hl_inlining_move_sums (const HlProjection *projection,
                            HlCost *after,
                            HlCost *before,
                            guint8 *presences,
                            GCancellable *cancellable);
