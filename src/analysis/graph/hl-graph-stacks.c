/* With real stacks, what was left out of a graph is counted exactly. */

#include "analysis/graph/hl-graph-private.h"
#include "base/hl-forest.h"
#include "base/hl-memory.h"

/* A shown function that a stack comes to through hidden ones. */
typedef struct
{
  guint32 from; /* the graph's node of the shown function before it */
  guint32 to;
  HlCost total;
} Visit;

/* A sample counts for a folded edge only where that is outermost on its stack. */
static void
link_folded (
    HlGraphDraft *draft, const HlGraphRun *run, GArray *visits, GArray *parents, GArray *edges)
{
  g_autofree guint8 *is_outermost = hl_forest_flag_outermost (
      (guint32 *)(gpointer)parents->data, (guint32 *)(gpointer)edges->data, visits->len,
      draft->nodes->len * draft->nodes->len);

  for (guint i = 0; i < visits->len; i++)
    if (is_outermost[i])
      {
        const Visit *visit = &g_array_index (visits, Visit, i);

        hl_cost_pair_add (&hl_graph_draft_link (draft, visit->from, visit->to, TRUE)->cost, run,
                          visit->total);
      }
}

void
hl_graph_count_hidden (HlGraphDraft *draft, const HlGraphRun *run)
{
  const HlTreeNode *tree = run->projection->tree;
  guint32 n_nodes = draft->nodes->len;
  /* By tree node: the innermost shown function on its stack, and the innermost visit. */
  g_autofree guint32 *shown_of = hl_new_zeros (guint32, (gsize)run->projection->n_tree_nodes + 1);
  g_autofree guint32 *visit_of = hl_new_zeros (guint32, (gsize)run->projection->n_tree_nodes + 1);
  g_autofree HlCost *hidden = g_new0 (HlCost, n_nodes);
  g_autoptr (GArray) visits = g_array_new (FALSE, FALSE, sizeof (Visit));
  g_autoptr (GArray) parents = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) edges = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 i = 0; i < run->projection->n_tree_nodes; i++)
    {
      const HlTreeNode *node = &tree[i];
      gboolean is_root = node->parent == HL_NONE;
      guint32 outer = visit_of[i] = is_root ? HL_NONE : visit_of[node->parent];
      guint32 from = shown_of[i] = is_root ? 0 : shown_of[node->parent];
      guint32 to = draft->node_of[node->function];
      gboolean is_in_hidden = !is_root && draft->node_of[tree[node->parent].function] == HL_NONE;

      /* What is hidden is all that enters hidden code, less what comes out into shown code. */
      if (to == HL_NONE)
        {
          hidden[from] = hl_cost_add (hidden[from], is_in_hidden ? 0 : node->total);
          continue;
        }
      if (is_in_hidden)
        hidden[from] -= MIN (hidden[from], node->total);
      if (is_root)
        hl_cost_pair_add (&hl_graph_draft_link (draft, 0, to, FALSE)->cost, run, node->total);
      shown_of[i] = to;
      if (!is_in_hidden || from == to)
        continue;
      visit_of[i] = visits->len;
      *hl_array_push (visits, Visit) = (Visit){ from, to, node->total };
      *hl_array_push (parents, guint32) = outer;
      *hl_array_push (edges, guint32) = from * n_nodes + to;
    }
  for (guint32 i = 0; i < n_nodes; i++)
    hl_cost_pair_add (&hl_graph_draft_get_node (draft, i)->others[HL_TOWARD_CALLEES].cost, run,
                      hidden[i]);
  link_folded (draft, run, visits, parents, edges);
}
