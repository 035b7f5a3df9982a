/* Tells vector code from scalar code, by the text of an instruction. */

#pragma once

#include <glib.h>

typedef enum
{
  HL_WORK_SCALAR,
  HL_WORK_PADDING,     /* between pieces of code, or a trap */
  HL_WORK_FOLLOW,      /* replaces a pointer by one that it leads to, as in a list */
  HL_WORK_VECTOR_MOVE, /* loads or stores a whole register, and neither a constant nor a spill */
  HL_WORK_VECTOR,      /* computes on several lanes */
} HlWork;

/* These take Capstone's spelling, and set BITS to the width of a vector. */
HlWork hl_x86_classify_work (const char *mnemonic, const char *operands, guint16 *bits);
HlWork hl_arm_classify_work (const char *mnemonic, const char *operands, guint16 *bits);
