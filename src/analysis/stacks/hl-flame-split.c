#include "analysis/stacks/hl-flame-split.h"

#include "profile/hl-system-code.h"

#include <math.h>

/* Recorders round, read the clock anew for a call, or count its last instructions twice. */
#define SLACK 0.001

gboolean
hl_projection_only_starts (const HlProjection *projection, guint32 function)
{
  guint32 first = projection->first_callee[function];

  if (projection->self[function] > projection->total / 100)
    return FALSE;
  /* Rust's C main calls the runtime, which calls the program's. */
  return hl_function_is_start_up (&projection->functions[function])
         || (projection->first_callee[function + 1] == first + 1
             && g_str_has_prefix (projection->functions[projection->arcs[first].callee].name,
                                  "std::rt::lang_start"));
}

void
hl_flame_splitter_init (HlFlameSplitter *self,
                        const HlProjection *projection,
                        gboolean is_bottom_up,
                        gboolean is_base)
{
  *self = (HlFlameSplitter){ projection, is_bottom_up, is_base };
  hl_call_costs_init (&self->call_costs, projection);
  hl_tree_index_init (&self->index, projection);
}

void
hl_flame_splitter_clear (HlFlameSplitter *self)
{
  hl_call_costs_clear (&self->call_costs);
  hl_tree_index_clear (&self->index);
}

static void
add_piece (const HlFlameSplitter *self, GArray *pieces, HlFlamePiece piece)
{
  piece.is_base = self->is_base;
  if (piece.cost > 0)
    g_array_append_val (pieces, piece);
}

static void
add_tree_piece (const HlFlameSplitter *self, GArray *pieces, guint32 node, double cost)
{
  add_piece (self, pieces, (HlFlamePiece){ self->index.nodes[node].function, node, cost });
}

static void
split_stacks (const HlFlameSplitter *self, const HlFlamePiece *piece, guint depth, GArray *pieces)
{
  const HlTreeIndex *index = &self->index;

  if (!self->is_bottom_up)
    for (guint32 node = depth == 0 ? index->first_root : index->first_child[piece->node];
         node != HL_NONE; node = index->next_sibling[node])
      add_tree_piece (self, pieces, node, (double)index->nodes[node].total);
  else if (depth == 0)
    for (guint32 node = 0; node < self->projection->n_tree_nodes; node++)
      add_tree_piece (self, pieces, node, (double)index->self[node]);
  else if (index->nodes[piece->node].parent != HL_NONE)
    add_tree_piece (self, pieces, index->nodes[piece->node].parent, piece->cost);
}

/* Where calls do not nest, a caller stands for its calls and for its cost that no call explains. */
static double
get_shallow_cost (const HlCallCosts *call_costs, guint32 function)
{
  double own = (double)call_costs->self[function];
  double made = 0;

  for (guint32 i = 0; i < hl_call_costs_count_arcs (call_costs, function, HL_TOWARD_CALLERS); i++)
    own -= (double)hl_call_costs_get_arc (call_costs, function, HL_TOWARD_CALLERS, i)->cost;
  for (guint32 i = 0; i < hl_call_costs_count_arcs (call_costs, function, HL_TOWARD_CALLEES); i++)
    made += (double)hl_call_costs_get_arc (call_costs, function, HL_TOWARD_CALLEES, i)->cost;
  return MAX (own, 0) + made;
}

/* The program starts in each component with the cost that no call into it explains, at the member
 * that is most likely its entry. */
static void
add_starts (const HlFlameSplitter *self, GArray *pieces)
{
  const HlProjection *projection = self->projection;
  const guint32 *component = projection->component;
  g_autofree double *rest = g_new0 (double, projection->n_functions + 1);
  g_autofree guint32 *entries = g_new0 (guint32, projection->n_functions + 1); /* plus 1 */

  for (guint32 i = 0; i < projection->n_arcs; i++)
    {
      const HlArc *arc = &projection->arcs[i];

      rest[component[arc->caller]] += (double)arc->cost;
      rest[component[arc->callee]] -= (double)arc->cost;
    }
  for (guint32 f = 0; f < projection->n_functions; f++)
    {
      guint32 entry = entries[component[f]] - 1;
      int order = 1;

      rest[component[f]] += (double)projection->self[f];
      if (entry != HL_NONE)
        order = HL_COMPARE (self->call_costs.uncalled[f], self->call_costs.uncalled[entry]);
      if (order > 0 || (order == 0 && projection->inclusive[f] > projection->inclusive[entry]))
        entries[component[f]] = f + 1;
    }

  for (guint32 f = 0; f < projection->n_functions; f++)
    if (entries[component[f]] == f + 1
        && rest[component[f]] > SLACK * (double)projection->inclusive[f])
      add_piece (self, pieces,
                 (HlFlamePiece){ f, HL_NONE, MIN (rest[component[f]], (double)projection->total),
                                 (projection->flags[f] & HL_FUNCTION_IN_CYCLE) != 0 });
}

static void
split_root (const HlFlameSplitter *self, gboolean is_shallow, GArray *pieces)
{
  const HlProjection *projection = self->projection;

  if (!self->is_bottom_up && !is_shallow)
    {
      add_starts (self, pieces);
      return;
    }
  for (guint32 f = 0; f < projection->n_functions; f++)
    add_piece (self, pieces,
               (HlFlamePiece){ f, HL_NONE,
                               self->is_bottom_up ? (double)projection->self[f]
                                                  : get_shallow_cost (&self->call_costs, f),
                               (projection->flags[f] & HL_FUNCTION_ESTIMATED) != 0 });
}

/* Calls within a cycle count every level, so they get only what F's ceiling leaves after its own
 * cost and its calls out of the cycle. This is the factor that makes them fit. */
static double
fit_nested_calls (const HlCallCosts *call_costs, guint32 f, const guint32 *is_open)
{
  double room = (double)call_costs->ceiling[f] - (double)call_costs->self[f];
  double nested = 0;

  for (guint32 i = 0; i < hl_call_costs_count_arcs (call_costs, f, HL_TOWARD_CALLEES); i++)
    {
      const HlArc *arc = hl_call_costs_get_arc (call_costs, f, HL_TOWARD_CALLEES, i);

      if (!(arc->flags & HL_ARC_NESTED))
        room -= (double)arc->cost;
      else if (!is_open[arc->callee])
        nested += (double)hl_call_costs_bound (call_costs, arc);
    }
  return nested > 0 ? CLAMP (room / nested, 0, 1) : 1;
}

static double
weigh_call (const HlCallCosts *call_costs, const HlArc *arc, double nested_factor)
{
  return (double)hl_call_costs_bound (call_costs, arc)
         * (arc->flags & HL_ARC_NESTED ? nested_factor : 1);
}

/* A function is taken to spend its cost in the same proportions wherever it is called from. */
static void
split_calls (const HlFlameSplitter *self,
             const HlFlamePiece *piece,
             const guint32 *is_open,
             GArray *pieces)
{
  const HlCallCosts *call_costs = &self->call_costs;
  HlToward toward = self->is_bottom_up ? HL_TOWARD_CALLERS : HL_TOWARD_CALLEES;
  guint32 f = piece->function;
  guint32 n_arcs = hl_call_costs_count_arcs (call_costs, f, toward);
  gboolean is_in_cycle = (self->projection->flags[f] & HL_FUNCTION_IN_CYCLE) != 0;
  double whole = (double)(self->is_bottom_up ? call_costs->uncalled[f] : call_costs->self[f]);
  gboolean has_one_caller
      = !self->is_bottom_up && hl_call_costs_count_arcs (call_costs, f, HL_TOWARD_CALLERS) <= 1;
  gboolean is_whole
      = piece->cost >= (double)call_costs->inclusive[f] * (1 - (has_one_caller ? SLACK : 1e-9));
  double nested_factor
      = is_in_cycle && !self->is_bottom_up ? fit_nested_calls (call_costs, f, is_open) : 1;

  for (guint32 i = 0; i < n_arcs; i++)
    {
      const HlArc *arc = hl_call_costs_get_arc (call_costs, f, toward, i);

      if (!is_open[hl_arc_get_end (arc, toward)])
        whole += weigh_call (call_costs, arc, nested_factor);
    }

  for (guint32 i = 0; i < n_arcs && whole > 0; i++)
    {
      const HlArc *arc = hl_call_costs_get_arc (call_costs, f, toward, i);
      double weight = weigh_call (call_costs, arc, nested_factor);
      HlFlamePiece child = { hl_arc_get_end (arc, toward), HL_NONE };

      if (is_open[child.function])
        continue;
      /* No estimate exceeds what was measured for all paths together. */
      child.cost = whole <= piece->cost * (is_whole ? 1 + SLACK : 1) ? weight
                                                                     : piece->cost * weight / whole;
      child.is_estimate = piece->is_estimate || is_in_cycle || (arc->flags & HL_ARC_ESTIMATED)
                          || !(is_whole || weight >= whole);
      add_piece (self, pieces, child);
    }
}

static void
split_shallow_calls (const HlFlameSplitter *self, const HlFlamePiece *piece, GArray *pieces)
{
  HlToward toward = self->is_bottom_up ? HL_TOWARD_CALLERS : HL_TOWARD_CALLEES;

  for (guint32 i = 0; i < hl_call_costs_count_arcs (&self->call_costs, piece->function, toward);
       i++)
    {
      const HlArc *arc = hl_call_costs_get_arc (&self->call_costs, piece->function, toward, i);

      add_piece (self, pieces,
                 (HlFlamePiece){ hl_arc_get_end (arc, toward), HL_NONE, (double)arc->cost,
                                 (arc->flags & HL_ARC_ESTIMATED) != 0 });
    }
}

static void
confine (GArray *pieces, guint first, double room)
{
  double sum = 0;

  for (guint i = first; i < pieces->len; i++)
    sum += g_array_index (pieces, HlFlamePiece, i).cost;
  for (guint i = first; i < pieces->len && sum > room; i++)
    {
      HlFlamePiece *piece = &g_array_index (pieces, HlFlamePiece, i);

      piece->cost *= room / sum;
      piece->is_estimate |= sum > room * (1 + SLACK);
    }
}

void
hl_flame_splitter_split (const HlFlameSplitter *self,
                         const HlFlamePiece *piece,
                         guint depth,
                         const guint32 *is_open,
                         GArray *pieces)
{
  gboolean is_shallow = hl_profile_has_caveat (self->projection->profile, HL_CAVEAT_SHALLOW_CALLS);
  guint first = pieces->len;

  if (self->projection->n_tree_nodes > 0)
    split_stacks (self, piece, depth, pieces);
  else if (depth == 0)
    split_root (self, is_shallow, pieces);
  else if (!is_shallow)
    split_calls (self, piece, is_open, pieces);
  else if (depth == 1)
    split_shallow_calls (self, piece, pieces);
  confine (pieces, first, piece->cost);
}
