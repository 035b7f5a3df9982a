/* Walks a projection's call tree depth first. */

#pragma once

#include "analysis/hl-projection.h"

/* The children of each node of a projection's call tree, as linked lists that end in HL_NONE. */
typedef struct
{
  const HlTreeNode *nodes;
  guint32 first_root;
  guint32 *first_child;
  guint32 *next_sibling;
  HlCost *self; /* of the samples whose stack ends at the node */
} HlTreeIndex;

void hl_tree_index_init (HlTreeIndex *self, const HlProjection *projection);
void hl_tree_index_clear (HlTreeIndex *self);

/* Depth first: each node is entered, and left after its children. */
typedef struct
{
  const HlTreeIndex *index;
  guint32 node; /* HL_NONE before the first step */
  gboolean is_leaving;
} HlTreeWalk;

#define HL_TREE_WALK_INIT(index)                                                                   \
  {                                                                                                \
    (index), HL_NONE, FALSE                                                                        \
  }

/* FALSE after the last step. */
gboolean hl_tree_walk_next (HlTreeWalk *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlTreeIndex, hl_tree_index_clear)
