/* The loops of a control-flow graph, and which lies in which. */

#pragma once

#include "analysis/code/hl-blocks.h"

typedef struct
{
  guint32 parent; /* HL_NONE for an outermost loop */
  guint32 depth;  /* from 1 */
  guint32 header; /* the block by which it is mostly entered */

  /* These need counted jumps. */
  guint32 test; /* the block whose conditional mostly ends it; may be HL_NONE */
  guint64 entered;
  guint64 iterations;
} HlNestedLoop;

/* What a block is to its innermost loop. */
typedef enum
{
  HL_LOOP_ROLE_EXIT = 1 << 0,  /* it can leave it */
  HL_LOOP_ROLE_LATCH = 1 << 1, /* it can lead back to the header */
} HlLoopRoles;

typedef struct
{
  GArray *loops;    /* HlNestedLoop; a loop comes after its parent */
  guint32 *loop_of; /* by block: the innermost loop, or HL_NONE */
  guint8 *roles;    /* by block: HlLoopRoles */
} HlLoopNest;

HlLoopNest *hl_loop_nest_new (const HlBlocks *blocks);
void hl_loop_nest_free (HlLoopNest *self);
/* Whether BLOCK lies in LOOP, or in one of its inner loops. */
gboolean hl_loop_nest_holds (const HlLoopNest *nest, guint32 loop, guint32 block);

static inline HlNestedLoop *
hl_loop_nest_get (const HlLoopNest *self, guint32 loop)
{
  return &g_array_index (self->loops, HlNestedLoop, loop);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlLoopNest, hl_loop_nest_free)
