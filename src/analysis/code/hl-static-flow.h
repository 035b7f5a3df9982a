/* The ways through a function that only its machine code tells, made fit for finding loops. */

#pragma once

#include "analysis/code/hl-blocks.h"

/* The edges (HlBlockEdge) of BLOCKS, which have no counts, in no order. Jumps without a table get
 * their likely arms, and ways that the code only seems to take are left out. */
GArray *hl_static_flow_list_edges (const HlBlocks *blocks);
