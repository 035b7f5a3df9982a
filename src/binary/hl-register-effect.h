/* What an instruction of x86 or AArch64 does to the registers, as far as jump tables need it. */

#pragma once

#include <glib.h>

#define HL_N_REGISTERS 32
#define HL_N_X86_REGISTERS 16
#define HL_NO_REGISTER (-1)

/* BASE + OFFSET + INDEX × SCALE, or what memory holds there. */
typedef struct
{
  gint8 base;
  gint8 index;
  guint32 scale;
  guint64 offset;
  guint8 size;          /* of what is read from memory; 0 if nothing is */
  guint is_signed : 1;  /* what is read, or else the index */
  guint is_address : 1; /* the offset was relative to the instruction */
} HlOperand;

typedef enum
{
  HL_EFFECT_NONE,
  HL_EFFECT_UNKNOWN,       /* on `target` and `other` */
  HL_EFFECT_SET,           /* `target` becomes the operand, plus `other` if there is one */
  HL_EFFECT_MASK,          /* `target` becomes at most the offset */
  HL_EFFECT_STORE,         /* `target` is written to where the operand would be read */
  HL_EFFECT_COMPARE,       /* `target` with the offset; `other` may get the difference */
  HL_EFFECT_JUMP,          /* to the operand */
  HL_EFFECT_JUMP_IF_ABOVE, /* these two test the compared number less the offset, without sign */
  HL_EFFECT_JUMP_UNLESS_ABOVE,
} HlEffectKind;

typedef struct
{
  HlEffectKind kind;
  gint8 target;
  gint8 other;
  gboolean keeps_flags;
  HlOperand operand;
} HlRegisterEffect;

/* TEXT is Capstone's, which differs less between its versions than its structures do. END is the
 * address after the instruction. A call's result is in register 0 on both machines. */
HlRegisterEffect hl_x86_find_effect (const char *text, guint64 end);
HlRegisterEffect hl_aarch64_find_effect (const char *text);
