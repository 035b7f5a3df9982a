#include "analysis/overview/hl-call-chain.h"

#include "profile/hl-system-code.h"

#define LONGEST_CHAIN 64
#define LEAST_SHARE 0.5

/* One of the stacks that hold the chain, and the node of the chain's outermost function in it. */
typedef struct
{
  guint32 node;
  HlCost cost;
} Way;

guint32
hl_call_chain_find (const GArray *chain, guint32 function)
{
  for (guint i = 0; chain != NULL && i < chain->len; i++)
    if (g_array_index (chain, guint32, i) == function)
      return i;
  return HL_NONE;
}

guint32
hl_call_chain_find_last_own (const GArray *chain, const HlProjection *projection)
{
  for (guint i = chain != NULL ? chain->len : 0; i-- > 0;)
    if (hl_function_get_origin (&projection->functions[g_array_index (chain, guint32, i)])
        == HL_ORIGIN_OWN)
      return i;
  return HL_NONE;
}

static GArray *
list_ways (const HlProjection *projection, guint32 function)
{
  g_autofree guint8 *is_within = g_new0 (guint8, (gsize)projection->n_tree_nodes + 1);
  GArray *ways = g_array_new (FALSE, FALSE, sizeof (Way));

  for (guint32 i = 0; i < projection->n_tree_nodes; i++)
    {
      const HlTreeNode *node = &projection->tree[i];
      gboolean is_deeper = node->parent != HL_NONE && is_within[node->parent];

      is_within[i] = is_deeper || node->function == function;
      if (is_within[i] && !is_deeper)
        g_array_append_vals (ways, &(Way){ i, node->total }, 1);
    }
  return ways;
}

/* Whether NODE is a library's, and no function of the program calls it. */
static gboolean
is_within_library (const HlProjection *projection, const HlTreeNode *node, guint8 *is_system)
{
  guint32 pair[]
      = { node->function,
          node->parent != HL_NONE ? projection->tree[node->parent].function : node->function };

  for (gsize i = 0; i < G_N_ELEMENTS (pair); i++)
    {
      is_system[pair[i]]
          = is_system[pair[i]]
                ?: (guint8)(1 + hl_function_is_system (&projection->functions[pair[i]]));
      if (is_system[pair[i]] == 1)
        return FALSE;
    }
  return TRUE;
}

/* Ways part inside a library, and mostly meet again where the program calls it. */
static void
leave_library (const HlProjection *projection, GArray *ways)
{
  g_autofree guint8 *is_system = g_new0 (guint8, projection->n_functions); /* plus 1, once known */

  for (guint i = 0; i < ways->len; i++)
    {
      guint32 *node = &g_array_index (ways, Way, i).node;

      while (*node != HL_NONE
             && is_within_library (projection, &projection->tree[*node], is_system))
        *node = projection->tree[*node].parent;
    }
}

/* Moves WAYS up to their most common caller, and drops the others. A recursion is one step. */
static guint32
climb_stacks (const HlProjection *projection, const GArray *chain, GArray *ways, HlCost *cost)
{
  g_autofree HlCost *costs = g_new0 (HlCost, projection->n_functions);
  const HlTreeNode *tree = projection->tree;
  Way *all = (Way *)(gpointer)ways->data;
  guint32 best = HL_NONE;
  guint n_kept = 0;

  for (guint i = 0; i < ways->len; i++)
    {
      guint32 caller;

      while (all[i].node != HL_NONE
             && hl_call_chain_find (chain, tree[all[i].node].function) != HL_NONE)
        all[i].node = tree[all[i].node].parent;
      if (all[i].node == HL_NONE)
        continue;
      caller = tree[all[i].node].function;
      costs[caller] = hl_cost_add (costs[caller], all[i].cost);
      if (best == HL_NONE || costs[caller] > costs[best])
        best = caller;
    }
  for (guint i = 0; i < ways->len; i++)
    if (all[i].node != HL_NONE && tree[all[i].node].function == best)
      all[n_kept++] = all[i];
  g_array_set_size (ways, n_kept);
  *cost = best != HL_NONE ? costs[best] : 0;
  return best;
}

/* Without stacks, COST is taken to come from the callers as all of the callee's does. */
static guint32
climb_calls (const HlProjection *projection, const GArray *chain, HlCost *cost)
{
  guint32 callee = g_array_index (chain, guint32, 0);
  const HlArc *best = NULL;
  HlCost sum = 0;

  for (guint32 i = projection->first_caller[callee]; i < projection->first_caller[callee + 1]; i++)
    {
      const HlArc *arc = &projection->arcs[projection->caller_arcs[i]];

      if (hl_call_chain_find (chain, arc->caller) != HL_NONE)
        continue;
      sum = hl_cost_add (sum, arc->cost);
      if (best == NULL || arc->cost > best->cost)
        best = arc;
    }
  if (best == NULL)
    return HL_NONE;
  *cost = hl_cost_scale (*cost, hl_share (best->cost, sum));
  return best->caller;
}

static GArray *
climb (const HlProjection *projection, guint32 function, gboolean leaves_library)
{
  GArray *chain = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) ways = list_ways (projection, function);
  HlCost cost = projection->inclusive[function];

  if (leaves_library)
    leave_library (projection, ways);
  g_array_append_val (chain, function);
  while (chain->len < LONGEST_CHAIN)
    {
      guint32 caller = projection->n_tree_nodes > 0 ? climb_stacks (projection, chain, ways, &cost)
                                                    : climb_calls (projection, chain, &cost);

      if (caller == HL_NONE || hl_share (cost, projection->inclusive[function]) < LEAST_SHARE
          || hl_function_is_start_up (&projection->functions[caller]))
        break;
      g_array_prepend_val (chain, caller);
    }
  return chain;
}

GArray *
hl_call_chain_new (const HlProjection *projection, guint32 function)
{
  g_autoptr (GArray) chain = climb (projection, function, FALSE);
  g_autoptr (GArray) outside = NULL;

  if (hl_call_chain_find_last_own (chain, projection) != HL_NONE)
    return g_steal_pointer (&chain);
  outside = climb (projection, function, TRUE);
  return g_array_ref (hl_call_chain_find_last_own (outside, projection) != HL_NONE ? outside
                                                                                   : chain);
}
