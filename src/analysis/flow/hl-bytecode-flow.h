/* What the control-flow graph does differently for bytecode. */

#pragma once

#include "analysis/code/hl-disassembly.h"
#include "analysis/flow/hl-block.h"

/* The instructions (HlInstruction) of a function of bytecode; none if its class was not read. */
GArray *hl_bytecode_list_instructions (const HlProjection *projection, const HlFunctionCode *code);

/* Only branches are counted in bytecode. This finds the counts of the other blocks and edges, as
 * far as they follow from what enters a block also leaving it. */
void hl_bytecode_complete_counts (HlBlock *blocks, guint n_blocks, GArray *edges);
