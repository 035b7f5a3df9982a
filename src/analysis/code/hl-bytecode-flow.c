#include "analysis/code/hl-bytecode-flow.h"

#define UNKNOWN G_MAXUINT64

guint32 *
hl_bytecode_find_starts (const HlProjection *projection)
{
  const HlProfile *profile = projection->profile;
  guint32 *starts = g_new (guint32, (gsize)projection->n_functions + 1);

  memset (starts, 0xff, projection->n_functions * sizeof *starts);
  for (guint32 i = profile->n_bytecode; i-- > 0;)
    starts[hl_projection_map_function (projection, profile->bytecode[i].function)] = i;
  return starts;
}

GArray *
hl_bytecode_list_instructions (const HlProfile *profile, guint32 start)
{
  GArray *instructions = g_array_new (FALSE, FALSE, sizeof (HlInstruction));

  for (guint32 i = start; i < profile->n_bytecode; i++)
    {
      const HlBytecode *each = &profile->bytecode[i];
      HlInstruction instruction = { each->address,
                                    each->target != HL_NONE ? each->target : HL_NO_ADDRESS,
                                    NULL,
                                    each->size,
                                    each->ends ? HL_FLOW_JUMP : HL_FLOW_NEXT,
                                    profile->functions[each->function].file,
                                    each->line };

      if (i > start && (each->address == 0 || each->function != each[-1].function))
        break;
      g_array_append_val (instructions, instruction);
    }
  return instructions;
}

typedef struct
{
  guint64 known;
  guint n_edges;
  guint n_unknown;
  HlBlockEdge *unknown;
} Side;

static void
add_to_side (Side *side, HlBlockEdge *edge)
{
  side->n_edges++;
  side->n_unknown += edge->count == UNKNOWN;
  if (edge->count == UNKNOWN)
    side->unknown = edge;
  else
    side->known = hl_cost_add (side->known, edge->count);
}

/* The edges on one side of a block add up to its runs. TRUE if that tells something new. */
static gboolean
balance (HlBlock *block, const Side *side)
{
  if (block->executed == UNKNOWN && side->n_edges > 0 && side->n_unknown == 0)
    block->executed = MIN (side->known, UNKNOWN - 1);
  else if (block->executed != UNKNOWN && side->n_unknown == 1 && side->unknown->count == UNKNOWN)
    side->unknown->count = block->executed - MIN (block->executed, side->known);
  else
    return FALSE;
  return TRUE;
}

void
hl_bytecode_complete_counts (HlBlock *blocks, guint n_blocks, GArray *edges)
{
  gboolean has_learnt = TRUE;

  for (guint32 i = 0; i < n_blocks; i++)
    blocks[i].executed = blocks[i].branch != NULL ? blocks[i].branch->executed : UNKNOWN;
  for (guint i = 0; i < edges->len; i++)
    {
      HlBlockEdge *edge = &g_array_index (edges, HlBlockEdge, i);
      const HlBranch *branch = blocks[edge->from].branch;

      if (branch == NULL || (branch->kind == HL_BRANCH_CONDITIONAL && edge->to == edge->from + 1))
        edge->count = UNKNOWN;
    }

  while (has_learnt)
    {
      g_autofree Side *in = g_new0 (Side, n_blocks);
      g_autofree Side *out = g_new0 (Side, n_blocks);

      for (guint i = 0; i < edges->len; i++)
        {
          HlBlockEdge *edge = &g_array_index (edges, HlBlockEdge, i);

          add_to_side (&out[edge->from], edge);
          add_to_side (&in[edge->to], edge);
        }
      has_learnt = FALSE;
      /* Calls enter the first block too. */
      for (guint32 i = 0; i < n_blocks; i++)
        has_learnt |= balance (&blocks[i], &out[i]) || (i > 0 && balance (&blocks[i], &in[i]));
    }

  /* What is left is reached only by exceptions, which nothing counts. */
  for (guint32 i = 0; i < n_blocks; i++)
    if (blocks[i].executed == UNKNOWN)
      blocks[i].executed = 0;
  for (guint i = 0; i < edges->len; i++)
    if (g_array_index (edges, HlBlockEdge, i).count == UNKNOWN)
      g_array_index (edges, HlBlockEdge, i).count = 0;
}
