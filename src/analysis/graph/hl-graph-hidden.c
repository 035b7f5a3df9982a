/* Without stacks, the cost of the functions that a graph leaves out is handed up to their callers
 * in proportion to the calls, until it reaches a node. Nothing is lost on the way, and a figure is
 * marked as an estimate only if some of it came from a function that works for several nodes.
 *
 * Functions that are left out and call each other form a group. Cost goes round in it for a while,
 * and what is left then leaves by the calls into the group. */

#include "analysis/graph/hl-graph-private.h"
#include "analysis/hl-components.h"

#define SEVERAL (HL_NONE - 1)
#define MAX_ROUNDS 40
/* Less of the total than this is not worth another round. */
#define DUST_SHARE 2e-5

typedef struct
{
  HlCost cost;
  HlArcFlags flags;
} Load;

/* The program is taken for one more function, after the last, which calls what nothing else does.
 */
typedef struct
{
  const HlGraphDraft *draft;
  const HlCallCosts *call_costs;
  guint32 *group_of;     /* by function, callees first; a shown function is alone in its group */
  guint32 *first_member; /* by group */
  guint32 *members;
  guint32 *owners; /* by group: the one shown function that it works for, or SEVERAL */
  Load *loads;     /* by function */
  GArray *ways;    /* Way: scratch */
} Hidden;

typedef struct
{
  guint32 caller;
  HlCost weight;
} Way;

static gboolean
is_shown (const Hidden *self, guint32 function)
{
  return function == self->call_costs->n_functions || self->draft->node_of[function] != HL_NONE;
}

/* Lists the calls to MEMBERS, but those within their group only if WITHIN. Gives their weight. */
static HlCost
list_ways (Hidden *self, const guint32 *members, guint32 n_members, gboolean within)
{
  const HlCallCosts *call_costs = self->call_costs;
  HlCost sum = 0;

  g_array_set_size (self->ways, 0);
  for (const guint32 *f = members; f < members + n_members; f++)
    {
      guint32 n_arcs = hl_call_costs_count_arcs (call_costs, *f, HL_TOWARD_CALLERS);

      for (guint32 i = 0; i <= n_arcs; i++)
        {
          const HlArc *arc
              = i < n_arcs ? hl_call_costs_get_arc (call_costs, *f, HL_TOWARD_CALLERS, i) : NULL;
          Way way = arc != NULL ? (Way){ arc->caller, arc->cost }
                                : (Way){ call_costs->n_functions, call_costs->uncalled[*f] };

          if (way.weight == 0 || way.caller == *f
              || (arc != NULL && !within && self->group_of[way.caller] == self->group_of[*f]))
            continue;
          g_array_append_val (self->ways, way);
          sum = hl_cost_add (sum, way.weight);
        }
    }
  return sum;
}

static void
sort_into_groups (Hidden *self)
{
  const HlCallCosts *call_costs = self->call_costs;
  guint32 n = call_costs->n_functions;
  g_autofree guint8 *is_hidden = g_new (guint8, n + 1);

  for (guint32 f = 0; f < n; f++)
    is_hidden[f] = !is_shown (self, f);
  self->group_of = hl_find_components (call_costs->arcs, call_costs->first_callee, n, is_hidden);
  self->first_member = g_new0 (guint32, n + 1);
  self->members = g_new0 (guint32, n + 1);

  for (guint32 f = 0; f < n; f++)
    self->first_member[self->group_of[f]] += is_hidden[f];
  for (guint32 group = 0; group < n; group++)
    self->first_member[group + 1] += self->first_member[group];
  for (guint32 f = 0; f < n; f++)
    if (is_hidden[f])
      self->members[--self->first_member[self->group_of[f]]] = f;
}

static void
find_owners (Hidden *self)
{
  guint32 n = self->call_costs->n_functions;

  self->owners = g_new0 (guint32, n + 1);
  for (guint32 group = n; group-- > 0;)
    {
      guint32 first = self->first_member[group];

      list_ways (self, self->members + first, self->first_member[group + 1] - first, FALSE);
      self->owners[group] = n;
      for (guint i = 0; i < self->ways->len; i++)
        {
          guint32 caller = g_array_index (self->ways, Way, i).caller;
          guint32 owner = is_shown (self, caller) ? caller : self->owners[self->group_of[caller]];

          self->owners[group] = i == 0 || owner == self->owners[group] ? owner : SEVERAL;
        }
    }
}

static void
add_load (Load *load, HlCost cost, HlArcFlags flags)
{
  load->cost = hl_cost_add (load->cost, cost);
  load->flags |= cost > 0 ? flags : 0;
}

static Load
take_load (Hidden *self, guint32 function)
{
  Load load = self->loads[function];

  self->loads[function] = (Load){ 0 };
  return load;
}

/* Divides LOAD among the listed ways, which weigh WEIGHT together. */
static void
divide_load (Hidden *self, Load load, HlCost weight)
{
  for (guint i = 0; i < self->ways->len; i++)
    {
      const Way *way = &g_array_index (self->ways, Way, i);
      HlCost part = load.cost;

      if (way->weight < weight)
        part = MIN (part, hl_cost_scale (part, hl_share (way->weight, weight)));
      add_load (&self->loads[way->caller], part, load.flags | HL_ARC_ESTIMATED);
      load.cost -= part;
      weight -= MIN (weight, way->weight);
    }
}

static void
go_round (Hidden *self, const guint32 *members, guint32 n_members)
{
  HlCost dust = hl_cost_scale (self->call_costs->total, DUST_SHARE);
  gboolean has_moved = TRUE;

  for (int round = 0; round < MAX_ROUNDS && has_moved; round++)
    {
      has_moved = FALSE;
      for (const guint32 *f = members; f < members + n_members; f++)
        {
          HlCost weight = self->loads[*f].cost > dust ? list_ways (self, f, 1, TRUE) : 0;

          if (weight > 0)
            divide_load (self, take_load (self, *f), weight);
          has_moved |= weight > 0;
        }
    }
}

/* Moves the loads of all groups from FIRST on to shown functions. */
static void
hand_up (Hidden *self, guint32 first)
{
  for (guint32 group = first; group < self->call_costs->n_functions; group++)
    {
      const guint32 *members = self->members + self->first_member[group];
      guint32 n_members = self->first_member[group + 1] - self->first_member[group];
      guint32 owner = self->owners[group];
      Load rest = { 0 };

      if (n_members > 1 && owner == SEVERAL)
        go_round (self, members, n_members);
      for (guint32 i = 0; i < n_members; i++)
        if (self->loads[members[i]].cost > 0)
          {
            Load load = take_load (self, members[i]);

            add_load (&rest, load.cost, load.flags);
          }

      if (rest.cost > 0 && owner == SEVERAL)
        divide_load (self, rest, list_ways (self, members, n_members, FALSE));
      else if (rest.cost > 0)
        add_load (&self->loads[owner], rest.cost, rest.flags);
    }
}

static guint32
get_function (const Hidden *self, guint node)
{
  return node == 0 ? self->call_costs->n_functions
                   : hl_graph_draft_get_node (self->draft, node)->function;
}

static void
fold_calls_to (Hidden *self, HlGraphDraft *draft, const HlGraphRun *run, guint to)
{
  const HlCallCosts *call_costs = self->call_costs;
  guint32 function = get_function (self, to);
  HlCost uncalled = call_costs->uncalled[function];
  guint32 first = call_costs->n_functions;

  if (uncalled > 0)
    hl_cost_pair_add (&hl_graph_draft_link (draft, 0, to, FALSE)->cost, run, uncalled);

  for (guint32 i = 0; i < hl_call_costs_count_arcs (call_costs, function, HL_TOWARD_CALLERS); i++)
    {
      const HlArc *arc = hl_call_costs_get_arc (call_costs, function, HL_TOWARD_CALLERS, i);

      if (is_shown (self, arc->caller))
        continue;
      /* A folded edge is always a share, so what recursion may have added makes it an estimate. */
      add_load (&self->loads[arc->caller], arc->cost,
                arc->flags & (HL_ARC_ESTIMATED | HL_ARC_NESTED) ? HL_ARC_ESTIMATED : 0);
      first = MIN (first, self->group_of[arc->caller]);
    }
  hand_up (self, first);

  for (guint from = 0; from < draft->nodes->len; from++)
    {
      Load load = take_load (self, get_function (self, from));
      HlCost most = call_costs->ceiling[function];
      HlGraphEdge *edge;

      if (load.cost == 0 || from == to)
        continue;
      if (from > 0 && (load.flags & HL_ARC_ESTIMATED))
        most = MIN (most, call_costs->ceiling[get_function (self, from)]);
      edge = hl_graph_draft_link (draft, from, to, TRUE);
      hl_cost_pair_add (&edge->cost, run, MIN (load.cost, most));
      edge->flags |= load.flags;
    }
}

void
hl_graph_estimate_hidden (HlGraphDraft *draft, const HlGraphRun *run)
{
  g_autoptr (GArray) ways = g_array_new (FALSE, FALSE, sizeof (Way));
  g_autofree Load *loads = g_new0 (Load, run->call_costs->n_functions + 1);
  Hidden hidden = { .draft = draft, .call_costs = run->call_costs, .loads = loads, .ways = ways };

  sort_into_groups (&hidden);
  find_owners (&hidden);
  for (guint32 f = 0; f < run->call_costs->n_functions; f++)
    if (!is_shown (&hidden, f))
      add_load (&loads[f], run->call_costs->self[f],
                run->projection->flags[f] & HL_FUNCTION_ESTIMATED ? HL_ARC_ESTIMATED : 0);
  hand_up (&hidden, 0);

  for (guint i = 0; i < draft->nodes->len; i++)
    {
      HlGraphOthers *others = &hl_graph_draft_get_node (draft, i)->others[HL_TOWARD_CALLEES];
      Load load = take_load (&hidden, get_function (&hidden, i));

      hl_cost_pair_add (&others->cost, run, load.cost);
      others->flags |= load.flags;
    }
  for (guint i = 1; i < draft->nodes->len; i++)
    fold_calls_to (&hidden, draft, run, i);

  g_free (hidden.group_of);
  g_free (hidden.first_member);
  g_free (hidden.members);
  g_free (hidden.owners);
}
