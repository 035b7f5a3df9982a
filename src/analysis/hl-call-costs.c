#include "analysis/hl-call-costs.h"

#include "analysis/hl-tree-walk.h"
#include "analysis/hl-components.h"
#include "base/hl-index-table.h"

/* Arcs in the making, one for each pair of functions. */
typedef struct
{
  HlIndexTable pairs;
  GArray *arcs;
} ArcSet;

static guint32
intern_arc (ArcSet *set, guint32 caller, guint32 callee)
{
  guint32 index = hl_index_table_intern (&set->pairs, caller, callee);

  if (index == set->arcs->len)
    {
      HlArc arc = { .caller = caller, .callee = callee };

      g_array_append_val (set->arcs, arc);
    }
  return index;
}

static void
find_uncalled (HlCallCosts *self)
{
  self->uncalled = g_memdup2 (self->inclusive, self->n_functions * sizeof (HlCost));
  for (guint32 i = 0; i < self->n_arcs; i++)
    {
      const HlArc *arc = &self->arcs[i];

      if (arc->caller != arc->callee)
        self->uncalled[arc->callee] -= MIN (self->uncalled[arc->callee], arc->cost);
    }
}

static void
adopt_arcs (HlCallCosts *self, ArcSet *set)
{
  hl_index_table_clear (&set->pairs);
  self->first_callee = hl_arcs_sort (&set->arcs, self->n_functions);
  self->n_arcs = set->arcs->len;
  self->arcs = (HlArc *)(gpointer)g_array_free (set->arcs, FALSE);
  self->caller_arcs
      = hl_arcs_index_callers (self->arcs, self->n_arcs, self->n_functions, &self->first_caller);
  find_uncalled (self);
}

static ArcSet
init_empty (HlCallCosts *self, guint32 n_functions)
{
  *self = (HlCallCosts){
    .n_functions = n_functions,
    .self = g_new0 (HlCost, n_functions + 1),
    .inclusive = g_new0 (HlCost, n_functions + 1),
    .ceiling = g_new0 (HlCost, n_functions + 1),
  };
  return (ArcSet){ .arcs = g_array_new (FALSE, FALSE, sizeof (HlArc)) };
}

/* A member of a cycle costs no more than the cycle, nor than all that it does at every level. */
static HlCost *
find_ceilings (const HlProjection *projection)
{
  const guint32 *component = projection->component;
  HlCost *ceilings = g_new (HlCost, projection->n_functions + 1);
  g_autofree HlCost *cycles = g_new0 (HlCost, projection->n_functions + 1);

  for (guint32 f = 0; f < projection->n_functions; f++)
    {
      ceilings[f] = projection->self[f];
      cycles[component[f]] = hl_cost_add (cycles[component[f]], projection->self[f]);
    }
  for (guint32 i = 0; i < projection->n_arcs; i++)
    {
      const HlArc *arc = &projection->arcs[i];
      guint32 cycle = component[arc->caller];

      if (arc->callee != arc->caller)
        ceilings[arc->caller] = hl_cost_add (ceilings[arc->caller], arc->cost);
      if (component[arc->callee] != cycle)
        cycles[cycle] = hl_cost_add (cycles[cycle], arc->cost);
    }
  for (guint32 f = 0; f < projection->n_functions; f++)
    {
      HlCost most = MIN (MIN (ceilings[f], cycles[component[f]]), projection->total);

      ceilings[f] = MAX (projection->inclusive[f],
                         projection->flags[f] & HL_FUNCTION_LOWER_BOUND ? most : 0);
    }
  return ceilings;
}

void
hl_call_costs_init (HlCallCosts *self, const HlProjection *projection)
{
  *self = (HlCallCosts){
    .n_functions = projection->n_functions,
    .total = projection->total,
    .self = projection->self,
    .inclusive = projection->inclusive,
    .ceiling = find_ceilings (projection),
    .arcs = projection->arcs,
    .n_arcs = projection->n_arcs,
    .first_callee = projection->first_callee,
    .first_caller = projection->first_caller,
    .caller_arcs = projection->caller_arcs,
    .weighs_counts = hl_profile_has_caveat (projection->profile, HL_CAVEAT_SHALLOW_CALLS),
    .is_borrowed = TRUE,
  };
  for (guint32 i = 0; i < self->n_arcs && self->weighs_counts; i++)
    self->weighs_counts = self->arcs[i].cost == 0;
  find_uncalled (self);
}

/* A copy of the call tree that counts only the samples with FUNCTION on their stack. */
static HlTreeNode *
restrict_tree (const HlProjection *projection, guint32 function)
{
  guint32 n_nodes = projection->n_tree_nodes;
  HlTreeNode *nodes = g_memdup2 (projection->tree, n_nodes * sizeof (HlTreeNode));
  g_autofree guint8 *is_below = g_new (guint8, n_nodes);

  for (guint32 i = 0; i < n_nodes; i++)
    {
      is_below[i] = nodes[i].function == function
                    || (nodes[i].parent != HL_NONE && is_below[nodes[i].parent]);
      if (!is_below[i])
        nodes[i].total = nodes[i].samples = 0;
    }
  for (guint32 i = n_nodes; i-- > 0;)
    {
      guint32 parent = nodes[i].parent;

      if (parent != HL_NONE && !is_below[parent])
        {
          nodes[parent].total = hl_cost_add (nodes[parent].total, nodes[i].total);
          nodes[parent].samples = hl_cost_add (nodes[parent].samples, nodes[i].samples);
        }
    }
  return nodes;
}

void
hl_call_costs_init_around (HlCallCosts *self, const HlProjection *projection, guint32 function)
{
  ArcSet set = init_empty (self, projection->n_functions);
  g_autofree HlTreeNode *nodes = restrict_tree (projection, function);
  /* How often each function and call is on the stack: a sample counts only at the outermost. */
  g_autofree guint32 *open_functions = g_new0 (guint32, projection->n_functions);
  g_autofree guint32 *open_arcs = g_new0 (guint32, projection->n_tree_nodes + 1);
  g_auto (HlTreeIndex) index = { 0 };
  HlTreeWalk walk = HL_TREE_WALK_INIT (&index);
  gboolean counts_calls = hl_profile_has (projection->profile, HL_HAS_SPAN_CALLS);

  hl_tree_index_init (&index, projection);
  while (hl_tree_walk_next (&walk))
    {
      const HlTreeNode *node = &nodes[walk.node];
      guint32 f = node->function;
      guint32 call = HL_NONE;

      if (node->samples == 0 && node->total == 0)
        continue;
      if (node->parent != HL_NONE)
        call = intern_arc (&set, nodes[node->parent].function, f);

      if (walk.is_leaving)
        {
          open_functions[f]--;
          if (call != HL_NONE)
            open_arcs[call]--;
          continue;
        }

      if (open_functions[f]++ == 0)
        self->ceiling[f] = self->inclusive[f] = hl_cost_add (self->inclusive[f], node->total);
      if (open_functions[function] > 0)
        self->self[f] = hl_cost_add (self->self[f], index.self[walk.node]);
      if (call != HL_NONE && open_arcs[call]++ == 0)
        {
          HlArc *arc = &g_array_index (set.arcs, HlArc, call);

          arc->cost = hl_cost_add (arc->cost, node->total);
          if (!counts_calls)
            arc->count = hl_cost_add (arc->count, node->samples);
        }
      if (call != HL_NONE)
        g_array_index (set.arcs, HlArc, call).count += node->calls;
    }

  self->total = self->inclusive[function];
  adopt_arcs (self, &set);
}

static void
raise_to (HlCallCosts *self, ArcSet *set, const HlCallCosts *call_costs, double scale)
{
  self->total = MAX (self->total, hl_cost_scale (call_costs->total, scale));
  for (guint32 f = 0; f < call_costs->n_functions; f++)
    {
      self->self[f] = MAX (self->self[f], hl_cost_scale (call_costs->self[f], scale));
      self->inclusive[f]
          = MAX (self->inclusive[f], hl_cost_scale (call_costs->inclusive[f], scale));
      self->ceiling[f] = MAX (self->ceiling[f], hl_cost_scale (call_costs->ceiling[f], scale));
    }
  for (guint32 i = 0; i < call_costs->n_arcs; i++)
    {
      const HlArc *from = &call_costs->arcs[i];
      guint32 index = intern_arc (set, from->caller, from->callee);
      HlArc *arc = &g_array_index (set->arcs, HlArc, index);

      arc->cost = MAX (arc->cost, hl_cost_scale (from->cost, scale));
      arc->count = MAX (arc->count, from->count);
      arc->flags |= from->flags;
    }
}

void
hl_call_costs_init_union (HlCallCosts *self,
                          const HlCallCosts *call_costs,
                          const HlCallCosts *base,
                          double base_scale)
{
  ArcSet set = init_empty (self, call_costs->n_functions);

  self->weighs_counts = call_costs->weighs_counts && base->weighs_counts;
  raise_to (self, &set, call_costs, 1);
  raise_to (self, &set, base, base_scale);
  adopt_arcs (self, &set);
}

void
hl_call_costs_clear (HlCallCosts *self)
{
  if (!self->is_borrowed)
    {
      g_free (self->self);
      g_free (self->inclusive);
      g_free (self->arcs);
      g_free (self->first_callee);
      g_free (self->first_caller);
      g_free (self->caller_arcs);
    }
  g_free (self->ceiling);
  g_free (self->uncalled);
  *self = (HlCallCosts){ 0 };
}
