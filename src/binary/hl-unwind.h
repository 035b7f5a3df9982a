/* Finds the callers of a frame from registers and a copy of the stack. */

#pragma once

#include "binary/hl-elf.h"

#define HL_MAX_REGISTERS 32

/* The registers of one frame of an x86-64 or AArch64 thread, and a copy of its stack. */
typedef struct
{
  int machine; /* EM_X86_64 or EM_AARCH64 */
  guint64 pc;
  gboolean is_return;                  /* PC is where a call returns to, not where code stopped */
  guint64 registers[HL_MAX_REGISTERS]; /* by DWARF's numbers */
  const guint8 *stack;
  guint64 stack_start;
  gsize stack_size;
} HlUnwindState;

typedef enum
{
  HL_UNWIND_STEPPED,
  HL_UNWIND_OUTERMOST,
  HL_UNWIND_CUT,    /* the caller is beyond the copy */
  HL_UNWIND_FAILED, /* the rule does not fit the stack */
} HlUnwindResult;

/* How to get from one instruction to its caller. */
typedef struct _HlUnwindRule HlUnwindRule;
/* The call frame information of a binary. */
typedef struct _HlUnwindTable HlUnwindTable;

/* BINARY must outlive it. DEBUG_PATH may be NULL. */
HlUnwindTable *hl_unwind_table_new (HlElf *binary, const char *debug_path);
void hl_unwind_table_free (HlUnwindTable *self);
/* NULL if there is none. It is slow, so keep the rule, which lives as long as SELF. */
const HlUnwindRule *hl_unwind_table_find (HlUnwindTable *self, guint64 address);

/* Whether the frame pointer leads to the caller there. */
gboolean hl_unwind_rule_has_frame_pointer (const HlUnwindRule *self);
/* Where AArch64 code returns to, if that is still in its LINK register; otherwise 0. */
guint64 hl_unwind_rule_find_link (const HlUnwindRule *self, guint64 link);

guint hl_unwind_get_stack_register (int machine);
/* Makes STATE that of its caller. Without a RULE it follows the frame pointer. */
HlUnwindResult hl_unwind_step (HlUnwindState *state, const HlUnwindRule *rule);
