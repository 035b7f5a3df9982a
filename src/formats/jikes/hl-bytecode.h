/* Decodes JVM instructions. */

#pragma once

#include <glib.h>

/* A conditional branch or a switch in Java bytecode. */
typedef struct
{
  guint32 bci;
  gboolean is_switch;
  guint32 n_targets;
  const guint32 *targets; /* a switch's are in the order of its table, then the default */
} HlBytecodeBranch;

typedef void (*HlBytecodeBranchFunc) (const HlBytecodeBranch *branch, gpointer data);

/* One instruction. TARGET is that of a goto, or else G_MAXUINT32. A goto, a switch, a return and a
 * throw end the flow to the next one. */
typedef void (*HlBytecodeStepFunc) (
    guint32 bci, guint32 size, guint32 target, gboolean ends, gpointer data);

void hl_bytecode_foreach_step (const guint8 *code,
                               guint32 length,
                               HlBytecodeStepFunc func,
                               gpointer data);

/* Walks the instructions of a method from the first, up to the end or to one that is not valid. */
void hl_bytecode_foreach_branch (const guint8 *code,
                                 guint32 length,
                                 HlBytecodeBranchFunc func,
                                 gpointer data);
