/* Questions about trees that are held as an array of parents. */

#pragma once

#include "base/hl-types.h"

/* Its nodes come after their parents. */
typedef struct
{
  guint32 n_nodes;
  guint32 *order; /* depth first, so that a node's descendants follow it without a gap */
  guint32 *sizes; /* by node: the number of those */
} HlForest;

/* A root has the parent HL_NONE. */
void hl_forest_init (HlForest *self, const guint32 *parents, guint32 n_nodes);
void hl_forest_clear (HlForest *self);

/* Flags each node whose key no ancestor has. Summing only those counts a sample once under
 * recursion. KEYS are below N_KEYS, or HL_NONE for a node that is never flagged. */
guint8 *hl_forest_flag (const HlForest *self, const guint32 *keys, guint32 n_keys);
/* All of that in one. */
guint8 *hl_forest_flag_outermost (const guint32 *parents,
                                  const guint32 *keys,
                                  guint32 n_nodes,
                                  guint32 n_keys);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlForest, hl_forest_clear)
