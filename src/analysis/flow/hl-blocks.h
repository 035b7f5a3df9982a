/* Cuts a function into basic blocks, and counts how often each was entered and left. */

#pragma once

#include "analysis/code/hl-disassembly.h"
#include "analysis/flow/hl-block.h"

/* An instruction, as far as it is known. */
typedef struct
{
  HlPlace place;
  const HlInstruction *instruction; /* NULL without the binary */
  HlCost self;
  HlCost calls;
  guint64 runs;
  gboolean is_call;
} HlStep;

/* The control-flow graph of one function. It never changes. */
typedef struct
{
  HlProjection *projection;
  HlFunctionCode *code;
  GArray *instructions;      /* may be NULL */
  GArray *steps;             /* HlStep, by address */
  GArray *blocks;            /* HlBlock, likewise; never empty */
  GArray *edges;             /* HlBlockEdge, by `from` */
  gboolean has_runs;         /* else `executed` is unknown */
  gboolean has_counts;       /* else edges come from the machine code alone */
  gboolean has_nested_calls; /* whose cost no block has */
} HlBlocks;

/* HL_ERROR_NO_DATA, with advice, if neither recorded jumps nor the binary tell the flow. */
HlBlocks *hl_blocks_new (HlProjection *projection,
                         guint32 function,
                         GCancellable *cancellable,
                         GError **error);
void hl_blocks_free (HlBlocks *self);

static inline HlBlock *
hl_blocks_get (const HlBlocks *self, guint32 block)
{
  return &g_array_index (self->blocks, HlBlock, block);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlBlocks, hl_blocks_free)
