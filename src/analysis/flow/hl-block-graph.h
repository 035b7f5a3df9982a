/* Chooses the blocks and edges of a control-flow graph that are drawn. */

#pragma once

#include "analysis/code/hl-blocks.h"

/* One block, or cold ones that hang together. */
typedef struct
{
  guint32 block; /* the first */
  guint32 n_blocks;
  gboolean is_cold;
  HlCost self;
  HlCost calls;
} HlBlockNode;

typedef struct
{
  guint32 from;
  guint32 to;
  guint64 count;
  gboolean closes_loop;
} HlBlockLink;

/* As much of a control-flow graph as can be read. Nodes are in the order of their blocks. */
typedef struct
{
  GArray *nodes;
  GArray *links;
  guint n_blocks_left_out;
  HlCost cost_left_out; /* with calls */
  guint n_links_left_out;
} HlBlockGraph;

/* At most N_HOT blocks keep nodes of their own. */
void hl_block_graph_init (HlBlockGraph *self, const HlBlocks *blocks, guint n_hot);
void hl_block_graph_clear (HlBlockGraph *self);
