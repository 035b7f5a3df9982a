/* Reads the tables through which a switch or a computed goto jumps, on x86 and AArch64. */

#pragma once

#include "binary/hl-binary.h"

/* All are addresses of the file. */
typedef struct
{
  guint64 jump;
  guint64 target;
  guint64 table;
  guint64 entry_end; /* past the first entry that has the target */
} HlJumpArm;

static inline gboolean
hl_instruction_is_indirect_jump (const HlInstruction *instruction)
{
  return instruction->flow == HL_FLOW_JUMP && instruction->target == HL_NO_ADDRESS;
}

/* The distinct arms (HlJumpArm) that stay in the function of SIZE bytes at START, in no order. */
GArray *hl_jump_tables_read (HlBinary *binary, guint64 start, guint64 size);
