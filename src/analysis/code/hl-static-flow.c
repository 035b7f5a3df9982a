#include "analysis/code/hl-static-flow.h"

#include "binary/hl-jump-tables.h"

/* With this many indirect jumps that only other such jumps lead to, each arm of an interpreter
 * has its own copy of the dispatch. */
#define LEAST_THREADED_JUMPS 4
#define MOST_SWITCHES 256

/* The last instruction of BLOCK that is no padding; NULL if it has none. */
static const HlInstruction *
find_last_work (const HlBlocks *blocks, guint32 index)
{
  const HlBlock *block = hl_blocks_get (blocks, index);

  for (guint32 i = block->first_step + block->n_steps; i-- > block->first_step;)
    if (hl_blocks_get_step (blocks, i)->instruction->work != HL_WORK_PADDING)
      return hl_blocks_get_step (blocks, i)->instruction;
  return NULL;
}

static gboolean
has_call (const HlBlocks *blocks, const HlBlock *block)
{
  for (guint32 i = 0; i < block->n_steps; i++)
    if (hl_blocks_get_step (blocks, block->first_step + i)->instruction->flow == HL_FLOW_CALL)
      return TRUE;
  return FALSE;
}

static gboolean
is_real (const HlBlocks *blocks, const HlBlockEdge *edge, const guint8 *is_reached)
{
  const HlBlock *from = hl_blocks_get (blocks, edge->from);
  const HlInstruction *last = find_last_work (blocks, edge->from);

  if (last == NULL)
    return is_reached[edge->from];
  /* Go starts a function again once its stack has grown. */
  if (edge->to == 0 && has_call (blocks, from))
    return FALSE;
  /* A call that never returns is followed by unrelated code. Nothing is lost if a call that does
   * return, but has no cost, is taken for one. */
  return last->flow != HL_FLOW_CALL || from->self > 0 || from->calls > 0
         || hl_blocks_get (blocks, edge->to)->self > 0;
}

static void
add_edge (GArray *edges, guint32 from, guint32 to)
{
  g_array_append_vals (edges, &(HlBlockEdge){ from, to }, 1);
}

static gboolean
link_threaded_code (const HlBlocks *blocks, GArray *edges, const GArray *jumps, const GArray *arms)
{
  g_autofree guint8 *is_direct
      = hl_block_edges_flag_connected (edges, blocks->blocks->len, 0, FALSE);
  guint32 first = HL_NONE, n_hidden = 0;

  for (guint i = jumps->len; i-- > 0;)
    if (is_direct[g_array_index (jumps, guint32, i)])
      first = g_array_index (jumps, guint32, i);
    else
      n_hidden++;
  if (first == HL_NONE || n_hidden < MAX (LEAST_THREADED_JUMPS, jumps->len / 2))
    return FALSE;

  /* One arm stands for the dispatch, since the first jump may end the function's set-up. */
  add_edge (edges, first, g_array_index (arms, guint32, 0));
  for (guint i = 1; i < arms->len; i++)
    add_edge (edges, g_array_index (arms, guint32, 0), g_array_index (arms, guint32, i));
  for (guint i = 0; i < jumps->len; i++)
    add_edge (edges, g_array_index (jumps, guint32, i), g_array_index (arms, guint32, 0));
  return TRUE;
}

/* An arm belongs to the nearest switch before it. But it may lie beyond a later switch, and must
 * not make a loop of that: so arms lead back to their switch only if the first of them does. */
static void
link_switches (const HlBlocks *blocks, GArray *edges, const GArray *jumps, const GArray *arms)
{
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (HlBlockEdge));
  g_autofree guint8 *is_linked = g_new0 (guint8, arms->len);

  for (guint j = MIN (jumps->len, MOST_SWITCHES); j-- > 0;)
    {
      guint32 jump = g_array_index (jumps, guint32, j);
      g_autofree guint8 *leads_back
          = j > 0 ? hl_block_edges_flag_connected (edges, blocks->blocks->len, jump, TRUE) : NULL;
      int loops = -1;

      for (guint i = 0; i < arms->len; i++)
        {
          guint32 arm = g_array_index (arms, guint32, i);

          if (is_linked[i] || (j > 0 && arm < jump))
            continue;
          if (j > 0 && loops < 0)
            loops = leads_back[arm];
          is_linked[i] = j == 0 || loops || !leads_back[arm];
          if (is_linked[i])
            add_edge (found, jump, arm);
        }
    }
  g_array_append_vals (edges, found->data, found->len);
}

GArray *
hl_static_flow_list_edges (const HlBlocks *blocks)
{
  GArray *edges = g_array_sized_new (FALSE, FALSE, sizeof (HlBlockEdge), blocks->edges->len);
  g_autofree guint8 *is_reached = g_new0 (guint8, blocks->blocks->len);
  g_autoptr (GArray) jumps = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) arms = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 0; i < blocks->edges->len; i++)
    {
      const HlBlockEdge *edge = &g_array_index (blocks->edges, HlBlockEdge, i);

      if (!is_real (blocks, edge, is_reached))
        continue;
      is_reached[edge->to] = TRUE;
      g_array_append_val (edges, *edge);
    }
  /* A jump may take its target from elsewhere than a table, as in directly threaded code. Its arms
   * are then the code that nothing else leads to. */
  for (guint32 i = 0; i < blocks->blocks->len; i++)
    {
      const HlInstruction *last = find_last_work (blocks, i);

      if (last != NULL && hl_instruction_is_indirect_jump (last) && last->arms == NULL)
        g_array_append_val (jumps, i);
      if (last != NULL && !is_reached[i] && i > 0
          && hl_blocks_get (blocks, i - 1)->end == hl_blocks_get (blocks, i)->address)
        g_array_append_val (arms, i);
    }
  if (jumps->len > 0 && arms->len > 0 && !link_threaded_code (blocks, edges, jumps, arms))
    link_switches (blocks, edges, jumps, arms);
  return edges;
}
