/* What the control-flow graph does differently for bytecode. */

#pragma once

#include "analysis/code/hl-disassembly.h"
#include "analysis/code/hl-block.h"

/* By function: the index of its first in the profile's bytecode; HL_NONE if that was not read. */
guint32 *hl_bytecode_find_starts (const HlProjection *projection);
/* The instructions (HlInstruction) of the function that begins at START. */
GArray *hl_bytecode_list_instructions (const HlProfile *profile, guint32 start);

/* Only branches are counted in bytecode. This finds the counts of the other blocks and edges, as
 * far as they follow from what enters a block also leaving it. */
void hl_bytecode_complete_counts (HlBlock *blocks, guint n_blocks, GArray *edges);
