#pragma once

#include "analysis/flow/hl-blocks.h"

/* The instructions (HlInstruction) of a function of bytecode; none if its class was not read. */
GArray *hl_bytecode_list_instructions (const HlProjection *projection, const HlFunctionCode *code);

/* Only branches are counted in bytecode. This finds the counts of the other blocks and edges, as
 * far as they follow from what enters a block also leaving it. */
void hl_bytecode_complete_counts (HlBlocks *blocks);
