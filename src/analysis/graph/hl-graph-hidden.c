/* Without stacks, the cost of the functions that a graph leaves out is handed up to their callers
 * in proportion to the calls, until it reaches a node. Functions that call each other hand it up as
 * one group. Nothing is lost on the way, and a figure is marked as an estimate only if some of it
 * came from a group that works for several nodes. */

#include "analysis/graph/hl-graph-private.h"
#include "analysis/hl-components.h"

#define SEVERAL (HL_NONE - 1)

/* A way into a group. */
typedef struct
{
  guint32 from; /* a later group; or a node, counted on from the number of groups */
  HlCost weight;
} Entry;

typedef struct
{
  HlCost cost;
  HlArcFlags flags;
} Load;

typedef struct
{
  guint32 n_groups;
  guint32 *group_of; /* by function */
  guint32 *first_entry;
  Entry *entries;
  HlCost *weights; /* of all entries of each group */
  guint32 *owners; /* the one node that a group works for, or SEVERAL */
  Load *loads;     /* of the groups, then of the nodes */
} Groups;

static void
find_groups (Groups *self, const HlGraphDraft *draft, const HlCallFlow *flow)
{
  g_autofree guint8 *is_hidden = g_new (guint8, flow->n_functions + 1);

  for (guint32 f = 0; f < flow->n_functions; f++)
    is_hidden[f] = draft->node_of[f] == HL_NONE;
  self->group_of
      = hl_find_components (flow->arcs, flow->first_callee, flow->n_functions, is_hidden);
  self->n_groups = flow->n_functions;
}

static guint32
get_place (const Groups *self, const HlGraphDraft *draft, guint32 function)
{
  guint32 node = draft->node_of[function];

  return node == HL_NONE ? self->group_of[function] : self->n_groups + node;
}

/* Counts the entries of each group or, with NEXT, stores them. */
static void
list_entries (Groups *self, const HlGraphDraft *draft, const HlCallFlow *flow, guint32 *next)
{
  for (guint32 f = 0; f < flow->n_functions; f++)
    {
      guint32 n_arcs = hl_call_flow_count_arcs (flow, f, HL_TOWARD_CALLERS);
      guint32 group = self->group_of[f];

      for (guint32 i = 0; i <= n_arcs && draft->node_of[f] == HL_NONE; i++)
        {
          const HlArc *arc
              = i < n_arcs ? hl_call_flow_get_arc (flow, f, HL_TOWARD_CALLERS, i) : NULL;
          Entry entry = { self->n_groups, 0 };

          if (arc != NULL)
            entry = (Entry){ get_place (self, draft, arc->caller), hl_call_flow_bound (flow, arc) };
          else
            entry.weight = hl_call_flow_get_uncalled (flow, f);

          if (entry.from == group || entry.weight == 0)
            continue;
          if (next == NULL)
            self->first_entry[group + 1]++;
          else
            self->entries[next[group]++] = entry;
        }
    }
}

static void
init_groups (Groups *self, const HlGraphDraft *draft, const HlCallFlow *flow)
{
  g_autofree guint32 *next = NULL;

  find_groups (self, draft, flow);
  self->first_entry = g_new0 (guint32, self->n_groups + 1);
  list_entries (self, draft, flow, NULL);
  for (guint32 group = 0; group < self->n_groups; group++)
    self->first_entry[group + 1] += self->first_entry[group];
  next = g_memdup2 (self->first_entry, (self->n_groups + 1) * sizeof (guint32));
  self->entries = g_new0 (Entry, self->first_entry[self->n_groups] + 1);
  list_entries (self, draft, flow, next);

  self->weights = g_new0 (HlCost, self->n_groups + 1);
  self->owners = g_new0 (guint32, self->n_groups + 1);
  self->loads = g_new0 (Load, self->n_groups + draft->nodes->len);
  for (guint32 group = self->n_groups; group-- > 0;)
    for (guint32 i = self->first_entry[group]; i < self->first_entry[group + 1]; i++)
      {
        const Entry *entry = &self->entries[i];
        guint32 owner = entry->from < self->n_groups ? self->owners[entry->from]
                                                     : entry->from - self->n_groups;

        if (i > self->first_entry[group] && owner != self->owners[group])
          owner = SEVERAL;
        self->owners[group] = owner;
        self->weights[group] = hl_cost_add (self->weights[group], entry->weight);
      }
}

static void
clear_groups (Groups *self)
{
  g_free (self->group_of);
  g_free (self->first_entry);
  g_free (self->entries);
  g_free (self->weights);
  g_free (self->owners);
  g_free (self->loads);
}

static void
add_load (Groups *self, guint32 place, HlCost cost, HlArcFlags flags)
{
  if (cost == 0)
    return;
  self->loads[place].cost = hl_cost_add (self->loads[place].cost, cost);
  self->loads[place].flags |= flags;
}

/* Moves the loads of all groups from FIRST on to the nodes. */
static void
hand_up (Groups *self, guint32 first)
{
  for (guint32 group = first; group < self->n_groups; group++)
    {
      Load load = self->loads[group];
      HlCost weight;

      if (load.cost == 0)
        continue;
      self->loads[group] = (Load){ 0 };
      if (self->owners[group] != SEVERAL)
        {
          add_load (self, self->n_groups + self->owners[group], load.cost, load.flags);
          continue;
        }

      weight = self->weights[group];
      for (guint32 i = self->first_entry[group]; i < self->first_entry[group + 1]; i++)
        {
          const Entry *entry = &self->entries[i];
          HlCost part = load.cost;

          if (entry->weight < weight)
            part = MIN (part,
                        (HlCost)((double)part * hl_share (entry->weight, weight) * (1 - 1e-15)));
          add_load (self, entry->from, part, load.flags | HL_ARC_ESTIMATED);
          load.cost -= part;
          weight -= MIN (weight, entry->weight);
        }
    }
}

static Load
take_load (Groups *self, guint node)
{
  Load load = self->loads[self->n_groups + node];

  self->loads[self->n_groups + node] = (Load){ 0 };
  return load;
}

static void
fold_calls_to (Groups *self, HlGraphDraft *draft, const HlGraphRun *run, guint to)
{
  guint32 function = hl_graph_draft_get_node (draft, to)->function;
  HlCost uncalled = hl_call_flow_get_uncalled (run->flow, function);
  guint32 first = self->n_groups;

  if (uncalled > 0)
    hl_cost_pair_add (&hl_graph_draft_link (draft, 0, to, FALSE)->cost, run, uncalled);

  for (guint32 i = 0; i < hl_call_flow_count_arcs (run->flow, function, HL_TOWARD_CALLERS); i++)
    {
      const HlArc *arc = hl_call_flow_get_arc (run->flow, function, HL_TOWARD_CALLERS, i);
      HlArcFlags flags = arc->flags & HL_ARC_ESTIMATED;

      if (draft->node_of[arc->caller] != HL_NONE)
        continue;
      /* A folded edge has no count to go with a sum over recursion levels, so it gets a share. */
      if (arc->flags & HL_ARC_NESTED)
        flags |= HL_ARC_ESTIMATED;
      add_load (self, self->group_of[arc->caller], hl_call_flow_bound (run->flow, arc), flags);
      first = MIN (first, self->group_of[arc->caller]);
    }
  hand_up (self, first);

  for (guint from = 0; from < draft->nodes->len; from++)
    {
      Load load = take_load (self, from);
      guint32 caller = hl_graph_draft_get_node (draft, from)->function;
      HlCost most = run->flow->inclusive[function];
      HlGraphEdge *edge;

      if (load.cost == 0 || from == to)
        continue;
      if (caller != HL_NONE && (load.flags & HL_ARC_ESTIMATED))
        most = MIN (most, run->flow->inclusive[caller]);
      edge = hl_graph_draft_link (draft, from, to, TRUE);
      hl_cost_pair_add (&edge->cost, run, MIN (load.cost, most));
      edge->flags |= load.flags;
    }
}

void
hl_graph_estimate_hidden (HlGraphDraft *draft, const HlGraphRun *run)
{
  Groups groups;

  init_groups (&groups, draft, run->flow);
  for (guint32 f = 0; f < run->flow->n_functions; f++)
    if (draft->node_of[f] == HL_NONE)
      add_load (&groups, groups.group_of[f], run->flow->self[f],
                (run->projection->flags[f] & HL_FUNCTION_ESTIMATED) ? HL_ARC_ESTIMATED : 0);
  hand_up (&groups, 0);

  for (guint i = 0; i < draft->nodes->len; i++)
    {
      HlGraphOthers *others = &hl_graph_draft_get_node (draft, i)->others[HL_TOWARD_CALLEES];
      Load load = take_load (&groups, i);

      hl_cost_pair_add (&others->cost, run, load.cost);
      others->flags |= load.flags;
    }
  for (guint i = 1; i < draft->nodes->len; i++)
    fold_calls_to (&groups, draft, run, i);
  clear_groups (&groups);
}
