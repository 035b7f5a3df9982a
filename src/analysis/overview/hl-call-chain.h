/* The callers through which a function mostly gets its cost. */
#pragma once

#include "analysis/hl-projection.h"

/* The functions (guint32) down to FUNCTION, which is the last. It reaches up as far as half of the
 * cost comes one way, and never into start-up code. It may skip the inside of a library. */
GArray *hl_call_chain_new (const HlProjection *projection, guint32 function);
/* The position of FUNCTION in CHAIN, or HL_NONE. CHAIN may be NULL. */
guint32 hl_call_chain_find (const GArray *chain, guint32 function);
/* The position of the last function that is the program's own, or HL_NONE. */
guint32 hl_call_chain_find_last_own (const GArray *chain, const HlProjection *projection);
