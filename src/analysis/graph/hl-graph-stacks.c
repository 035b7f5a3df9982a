/* With real stacks, what was left out of a graph is counted exactly. */

#include "analysis/graph/hl-graph-private.h"
#include "analysis/hl-tree-walk.h"

void
hl_graph_count_hidden (HlGraphDraft *draft, const HlGraphRun *run)
{
  const HlTreeNode *tree = run->projection->tree;
  gsize n_nodes = draft->nodes->len;
  /* By tree node, the graph's node of the innermost shown function on its stack. */
  g_autofree guint32 *owners = g_new (guint32, run->projection->n_tree_nodes);
  /* How often each folded edge is on the stack: a sample counts only at the outermost. */
  g_autofree guint32 *open = g_new0 (guint32, n_nodes * n_nodes);
  g_auto (HlTreeIndex) index = { 0 };
  HlTreeWalk walk = HL_TREE_WALK_INIT (&index);

  hl_tree_index_init (&index, run->projection);
  while (hl_tree_walk_next (&walk))
    {
      const HlTreeNode *node = &tree[walk.node];
      gboolean is_root = node->parent == HL_NONE;
      guint32 from = is_root ? 0 : owners[node->parent];
      guint32 to = draft->node_of[node->function];

      owners[walk.node] = to != HL_NONE ? to : from;
      if (to == HL_NONE)
        {
          if (!walk.is_leaving)
            hl_cost_pair_add (
                &hl_graph_draft_get_node (draft, from)->others[HL_TOWARD_CALLEES].cost, run,
                index.self[walk.node]);
        }
      else if (is_root)
        {
          if (!walk.is_leaving)
            hl_cost_pair_add (&hl_graph_draft_link (draft, 0, to, FALSE)->cost, run, node->total);
        }
      else if (from != to && draft->node_of[tree[node->parent].function] == HL_NONE)
        {
          if (walk.is_leaving)
            open[from * n_nodes + to]--;
          else if (open[from * n_nodes + to]++ == 0)
            hl_cost_pair_add (&hl_graph_draft_link (draft, from, to, TRUE)->cost, run, node->total);
        }
    }
}
