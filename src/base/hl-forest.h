/* Questions about trees that are held as an array of parents. */

#pragma once

#include "base/hl-types.h"

/* In a forest whose nodes come after their PARENTS (HL_NONE for a root), flags each node whose key
 * no ancestor has. Summing only those counts a sample once under recursion. KEYS are below N_KEYS,
 * or HL_NONE for a node that is never flagged. */
guint8 *hl_forest_flag_outermost (const guint32 *parents,
                                  const guint32 *keys,
                                  guint32 n_nodes,
                                  guint32 n_keys);
