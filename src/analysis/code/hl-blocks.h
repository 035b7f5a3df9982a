/* Cuts a function into basic blocks, and counts how often each was entered and left. */

#pragma once

#include "analysis/code/hl-disassembly.h"
#include "analysis/code/hl-block.h"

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
  const HlProfile *profile;
  HlProjection *projection; /* NULL if the code and the instructions are only borrowed */
  const HlFunctionCode *code;
  GArray *instructions;      /* may be NULL */
  GArray *steps;             /* HlStep, by address */
  GArray *blocks;            /* HlBlock, likewise; never empty */
  GArray *edges;             /* HlBlockEdge, by `from` */
  guint32 entry;             /* the block by which calls come; a cold part may lie before it */
  gboolean lacks_entry;      /* edges have all its runs, so one may be wrong */
  gboolean has_runs;         /* else `executed` is unknown */
  gboolean has_counts;       /* else edges come from the machine code alone */
  gboolean has_nested_calls; /* whose cost no block has */
} HlBlocks;

/* HL_ERROR_NO_DATA, with advice, if neither recorded jumps nor the binary tell the flow. */
HlBlocks *hl_blocks_new (HlProjection *projection,
                         guint32 function,
                         GCancellable *cancellable,
                         GError **error);
/* The same from parts that must outlive it. INSTRUCTIONS are those of the bytecode, or those of
 * hl_binaries_decode_flow (); if jumps were counted, NULL will do. NULL if there is no code. */
HlBlocks *
hl_blocks_new_for_code (const HlProfile *profile, const HlFunctionCode *code, GArray *instructions);
void hl_blocks_free (HlBlocks *self);

static inline HlBlock *
hl_blocks_get (const HlBlocks *self, guint32 block)
{
  return &g_array_index (self->blocks, HlBlock, block);
}

static inline HlStep *
hl_blocks_get_step (const HlBlocks *self, guint32 step)
{
  return &g_array_index (self->steps, HlStep, step);
}

static inline HlStep *
hl_blocks_get_last_step (const HlBlocks *self, guint32 block)
{
  return hl_blocks_get_step (self, hl_blocks_get (self, block)->first_step
                                       + hl_blocks_get (self, block)->n_steps - 1);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlBlocks, hl_blocks_free)
