/* Turns bytes of machine code into instructions. */

#pragma once

#include "base/hl-types.h"
#include "binary/hl-instruction-work.h"

/* In bytes, on any machine, with one to spare. */
#define HL_LONGEST_INSTRUCTION 16

typedef enum
{
  HL_FLOW_NEXT,
  HL_FLOW_CONDITIONAL,
  HL_FLOW_JUMP,
  HL_FLOW_CALL,
} HlFlow;

typedef struct
{
  guint64 address;
  guint64 target; /* of a direct jump or call; otherwise HL_NO_ADDRESS */
  char *text;     /* NULL if it was not asked for */
  guint length;
  HlFlow flow;
  const char *file; /* with its line, if they were looked up; never freed */
  guint32 line;
  gboolean is_return;
  gboolean is_locked; /* code may jump past an x86 lock prefix, into the instruction */
  HlWork work;
  guint16 vector_bits; /* for work on vectors */
  GArray *arms;        /* guint64: the targets in its jump table, if that was read */
} HlInstruction;

/* The one of INSTRUCTIONS, which are in order or NULL, that holds ADDRESS; NULL if none does. */
HlInstruction *hl_instructions_find (const GArray *instructions, guint64 address);
/* Its address, or else ADDRESS. */
guint64 hl_instructions_find_start (const GArray *instructions, guint64 address);

/* One thread may use it at a time. */
typedef struct _HlDisassembler HlDisassembler;

/* MACHINE is ELF's number. NULL unless it is x86, x86-64, ARM or AArch64. */
HlDisassembler *hl_disassembler_new (guint32 machine);
void hl_disassembler_free (HlDisassembler *self);

/* Completes INSTRUCTION, which has only its address and no target, from the LENGTH bytes of CODE.
 * It stays so if they are no instruction. On ARM an odd address is Thumb code. */
void hl_disassembler_decode (HlDisassembler *self,
                             const guint8 *code,
                             gsize length,
                             gboolean with_text,
                             HlInstruction *instruction);
