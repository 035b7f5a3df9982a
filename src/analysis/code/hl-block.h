/* The nodes and edges of a control-flow graph. */

#pragma once

#include "analysis/code/hl-branch.h"

/* Instructions that run from the first to the last. */
typedef struct
{
  guint64 address;
  guint64 end; /* past its last instruction; without the binary, at least past that one's start */
  HlCost self;
  HlCost calls;
  guint64 executed;
  guint32 first_step;
  guint32 n_steps;
  const HlBranch *branch; /* that ends it; may be NULL */
} HlBlock;

typedef struct
{
  guint32 from;
  guint32 to;
  guint64 count;
} HlBlockEdge;

/* By block: whether it leads to START if BACKWARD, and otherwise whether START leads to it. */
guint8 *hl_block_edges_flag_connected (const GArray *edges,
                                       guint32 n_blocks,
                                       guint32 start,
                                       gboolean backward);
