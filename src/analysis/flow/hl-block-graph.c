#include "analysis/flow/hl-block-graph.h"

#include "base/hl-index-table.h"

/* A block is cold below this share of the function, divided by the square of the budget: 0.2 % for
 * 30 blocks. A graph of a few blocks is shown whole. */
#define LEAST_HOT_SHARE 1.8
#define FEW_BLOCKS 8
#define LINKS_PER_NODE 2
/* A cold group that more hot blocks lead to would tie all of them into one knot. */
#define MAX_GROUP_ENTRIES 8

typedef struct
{
  guint32 block;
  double weight;
} Ranked;

static int
compare_ranked (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const Ranked *)b)->weight, ((const Ranked *)a)->weight);
}

static double
weigh (const HlBlocks *blocks, guint32 index)
{
  const HlBlock *block = hl_blocks_get (blocks, index);

  /* In bytecode only branches have a cost. */
  return hl_profile_has (blocks->projection->profile, HL_HAS_BYTECODE)
             ? (double)block->executed
             : (double)block->self + (double)block->calls;
}

static guint8 *
flag_hot (const HlBlocks *blocks, guint n_hot)
{
  guint n = blocks->blocks->len;
  guint8 *is_hot = g_new0 (guint8, n);
  g_autoptr (GArray) ranked = g_array_new (FALSE, FALSE, sizeof (Ranked));
  double total = 0;

  for (guint32 i = 0; i < n; i++)
    {
      g_array_append_vals (ranked, &(Ranked){ i, weigh (blocks, i) }, 1);
      total += weigh (blocks, i);
    }
  g_array_sort (ranked, compare_ranked);
  for (guint i = 0; i < MIN (n, n_hot); i++)
    is_hot[g_array_index (ranked, Ranked, i).block]
        = n <= FEW_BLOCKS
          || g_array_index (ranked, Ranked, i).weight >= LEAST_HOT_SHARE * total / n_hot / n_hot;
  is_hot[blocks->entry] = TRUE;
  return is_hot;
}

static guint32
find_first (guint32 *firsts, guint32 block)
{
  while (firsts[block] != block)
    block = firsts[block] = firsts[firsts[block]];
  return block;
}

/* For each block, the first of the cold ones that it hangs together with, or else itself. */
static guint32 *
group_cold (const HlBlocks *blocks, const guint8 *is_hot)
{
  guint32 *firsts = g_new0 (guint32, blocks->blocks->len);

  for (guint32 i = 0; i < blocks->blocks->len; i++)
    firsts[i] = i;
  for (guint i = 0; i < blocks->edges->len; i++)
    {
      const HlBlockEdge *edge = &g_array_index (blocks->edges, HlBlockEdge, i);
      guint32 from = find_first (firsts, edge->from), to = find_first (firsts, edge->to);

      if (!is_hot[edge->from] && !is_hot[edge->to])
        firsts[MAX (from, to)] = MIN (from, to);
    }
  for (guint32 i = 0; i < blocks->blocks->len; i++)
    firsts[i] = find_first (firsts, i);
  return firsts;
}

/* The groups that most of the hot blocks' flow goes through are shown too. */
static guint8 *
flag_shown (const HlBlocks *blocks, const guint8 *is_hot, const guint32 *firsts, guint n_groups)
{
  guint8 *is_shown = g_memdup2 (is_hot, blocks->blocks->len);
  g_autoptr (GArray) ranked = g_array_new (FALSE, FALSE, sizeof (Ranked));
  g_autofree guint *n_entries = g_new0 (guint, blocks->blocks->len);
  g_auto (HlIndexTable) entries = { 0 };

  for (guint32 i = 0; i < blocks->blocks->len; i++)
    g_array_append_vals (ranked, &(Ranked){ i }, 1);
  for (guint i = 0; i < blocks->edges->len; i++)
    {
      const HlBlockEdge *edge = &g_array_index (blocks->edges, HlBlockEdge, i);
      guint32 group = firsts[edge->to], n_known = entries.size;
      double *weight = &g_array_index (ranked, Ranked, group).weight;

      if (!is_hot[edge->from] || is_hot[edge->to])
        continue;
      n_entries[group] += hl_index_table_intern (&entries, edge->from, group) == n_known;
      *weight = n_entries[group] <= MAX_GROUP_ENTRIES ? *weight + (double)edge->count + 1 : 0;
    }
  g_array_sort (ranked, compare_ranked);
  for (guint i = 0; i < MIN (n_groups, ranked->len) && g_array_index (ranked, Ranked, i).weight > 0;
       i++)
    is_shown[g_array_index (ranked, Ranked, i).block] = TRUE;
  return is_shown;
}

/* Gives the node of each block, or HL_NONE. */
static guint32 *
add_nodes (HlBlockGraph *self, const HlBlocks *blocks, guint n_hot)
{
  g_autofree guint8 *is_hot = flag_hot (blocks, n_hot);
  g_autofree guint32 *firsts = group_cold (blocks, is_hot);
  g_autofree guint8 *is_shown = flag_shown (blocks, is_hot, firsts, n_hot / 2);
  guint32 *node_of = g_new0 (guint32, blocks->blocks->len);

  for (guint32 i = 0; i < blocks->blocks->len; i++)
    {
      const HlBlock *block = hl_blocks_get (blocks, i);
      HlBlockNode *node;

      node_of[i] = !is_shown[firsts[i]] ? HL_NONE
                   : firsts[i] == i     ? self->nodes->len
                                        : node_of[firsts[i]];
      if (node_of[i] == HL_NONE)
        {
          self->n_blocks_left_out++;
          self->cost_left_out
              = hl_cost_add (self->cost_left_out, hl_cost_add (block->self, block->calls));
          continue;
        }
      if (firsts[i] == i)
        g_array_append_vals (self->nodes, &(HlBlockNode){ i, 0, !is_hot[i] }, 1);
      node = &g_array_index (self->nodes, HlBlockNode, node_of[i]);
      node->n_blocks++;
      node->self = hl_cost_add (node->self, block->self);
      node->calls = hl_cost_add (node->calls, block->calls);
    }
  return node_of;
}

static int
compare_links (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const HlBlockLink *)b)->count, ((const HlBlockLink *)a)->count);
}

static void
add_links (HlBlockGraph *self, const HlBlocks *blocks, const guint32 *node_of)
{
  guint most = LINKS_PER_NODE * self->nodes->len + FEW_BLOCKS;
  g_auto (HlIndexTable) index = { 0 };

  for (guint i = 0; i < blocks->edges->len; i++)
    {
      const HlBlockEdge *edge = &g_array_index (blocks->edges, HlBlockEdge, i);
      guint32 from = node_of[edge->from], to = node_of[edge->to], at;
      HlBlockLink *link;

      if (from == HL_NONE || to == HL_NONE
          || (from == to && g_array_index (self->nodes, HlBlockNode, to).is_cold))
        continue;
      at = hl_index_table_intern (&index, from, to);
      if (at == self->links->len)
        g_array_append_vals (self->links, &(HlBlockLink){ from, to }, 1);
      link = &g_array_index (self->links, HlBlockLink, at);
      link->count = hl_cost_add (link->count, edge->count);
    }
  g_array_sort (self->links, compare_links);
  self->n_links_left_out = self->links->len - MIN (self->links->len, most);
  g_array_set_size (self->links, MIN (self->links->len, most));
}

/* Walks depth first from ENTRY, along the busiest links first. One that leads to a node on the way
 * closes a loop. */
static void
find_loops (HlBlockGraph *self, guint32 entry)
{
  enum
  {
    UNSEEN,
    ON_WAY,
    DONE
  };
  g_autofree guint8 *states = g_new0 (guint8, self->nodes->len);
  g_autofree guint *next = g_new0 (guint, self->nodes->len);
  g_autoptr (GArray) way = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 i = 0, start = entry; i <= self->nodes->len; start = i++)
    for (g_array_append_vals (way, &start, states[start] == UNSEEN); way->len > 0;)
      {
        guint32 node = g_array_index (way, guint32, way->len - 1);
        HlBlockLink *link;

        states[node] = next[node] < self->links->len ? ON_WAY : DONE;
        if (states[node] == DONE)
          {
            g_array_set_size (way, way->len - 1);
            continue;
          }
        link = &g_array_index (self->links, HlBlockLink, next[node]++);
        if (link->from != node)
          continue;
        link->closes_loop = states[link->to] == ON_WAY;
        if (states[link->to] == UNSEEN)
          g_array_append_val (way, link->to);
      }
}

void
hl_block_graph_init (HlBlockGraph *self, const HlBlocks *blocks, guint n_hot)
{
  g_autofree guint32 *node_of = NULL;

  *self = (HlBlockGraph){ g_array_new (FALSE, FALSE, sizeof (HlBlockNode)),
                          g_array_new (FALSE, FALSE, sizeof (HlBlockLink)) };
  node_of = add_nodes (self, blocks, n_hot);
  add_links (self, blocks, node_of);
  find_loops (self, node_of[blocks->entry]);
}

void
hl_block_graph_clear (HlBlockGraph *self)
{
  g_clear_pointer (&self->nodes, g_array_unref);
  g_clear_pointer (&self->links, g_array_unref);
}
