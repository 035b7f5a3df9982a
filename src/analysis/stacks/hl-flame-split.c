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

static gboolean
is_shallow (const HlFlameSplitter *self)
{
  return hl_profile_has_caveat (self->projection->profile, HL_CAVEAT_SHALLOW_CALLS);
}

void
hl_flame_splitter_init (HlFlameSplitter *self,
                        HlProjection *projection,
                        gboolean is_bottom_up,
                        gboolean is_base)
{
  *self = (HlFlameSplitter){ projection, is_bottom_up, is_base };
  hl_call_costs_init (&self->call_costs, projection);
  hl_tree_index_init (&self->index, projection);
  if (projection->n_tree_nodes == 0 && !is_shallow (self))
    self->cycles = hl_projection_get_cycle_stacks (projection, &self->call_costs);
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

static gboolean
is_in_cycle (const HlFlameSplitter *self, guint32 function)
{
  return (self->projection->flags[function] & HL_FUNCTION_IN_CYCLE) != 0 && !is_shallow (self);
}

/* Adds a PIECE that comes from outside its function's cycle, if it is in one. Top-down, it is where
 * the cycle is entered. Bottom-up, it is shared among the stacks that end at the function. */
static void
add_arrival (const HlFlameSplitter *self, GArray *pieces, HlFlamePiece piece)
{
  const HlCycleNode *nodes = self->cycles != NULL ? self->cycles->nodes : NULL;
  double cost = piece.cost, whole = 0;

  if (nodes != NULL && is_in_cycle (self, piece.function) && !self->is_bottom_up)
    piece.node = self->cycles->entry_node[piece.function];
  else if (nodes != NULL && is_in_cycle (self, piece.function))
    for (guint32 i = self->cycles->first_node[piece.function]; i != HL_NONE;
         i = nodes[i].next_of_function)
      whole += nodes[i].end;
  if (nodes == NULL || whole == 0)
    {
      add_piece (self, pieces, piece);
      return;
    }
  for (piece.node = self->cycles->first_node[piece.function]; piece.node != HL_NONE;
       piece.node = nodes[piece.node].next_of_function)
    {
      piece.cost = cost * nodes[piece.node].end / whole;
      add_piece (self, pieces, piece);
    }
}

static void
split_root (const HlFlameSplitter *self, GArray *pieces)
{
  const HlProjection *projection = self->projection;

  for (guint32 f = 0; f < projection->n_functions; f++)
    {
      HlFlamePiece piece = { f, HL_NONE, (double)projection->self[f],
                             (projection->flags[f] & HL_FUNCTION_ESTIMATED) != 0 };

      if (!self->is_bottom_up && is_shallow (self))
        piece.cost = get_shallow_cost (&self->call_costs, f);
      else if (!self->is_bottom_up)
        {
          if (self->cycles->start[f] <= SLACK * (double)projection->inclusive[f])
            continue;
          piece.cost = MIN (self->cycles->start[f], (double)projection->total);
          piece.is_estimate = is_in_cycle (self, f);
        }
      add_arrival (self, pieces, piece);
    }
}

/* 0 for a call within a cycle. */
static double
weigh_call (const HlFlameSplitter *self, const HlArc *arc)
{
  const guint32 *component = self->projection->component;

  return component[arc->caller] != component[arc->callee]
             ? (double)hl_call_costs_bound (&self->call_costs, arc)
             : 0;
}

/* A function is taken to spend its cost in the same proportions wherever it is called from. */
static void
split_calls (const HlFlameSplitter *self, const HlFlamePiece *piece, GArray *pieces)
{
  const HlCallCosts *call_costs = &self->call_costs;
  HlToward toward = self->is_bottom_up ? HL_TOWARD_CALLERS : HL_TOWARD_CALLEES;
  guint32 f = piece->function;
  guint32 n_arcs = hl_call_costs_count_arcs (call_costs, f, toward);
  double whole = !self->is_bottom_up     ? (double)call_costs->self[f]
                 : is_in_cycle (self, f) ? self->cycles->start[f]
                                         : (double)call_costs->uncalled[f];
  gboolean has_one_caller
      = !self->is_bottom_up && hl_call_costs_count_arcs (call_costs, f, HL_TOWARD_CALLERS) <= 1;
  gboolean is_whole
      = piece->cost >= (double)call_costs->inclusive[f] * (1 - (has_one_caller ? SLACK : 1e-9));

  for (guint32 i = 0; i < n_arcs; i++)
    whole += weigh_call (self, hl_call_costs_get_arc (call_costs, f, toward, i));

  for (guint32 i = 0; i < n_arcs && whole > 0; i++)
    {
      const HlArc *arc = hl_call_costs_get_arc (call_costs, f, toward, i);
      double weight = weigh_call (self, arc);
      HlFlamePiece child = { hl_arc_get_end (arc, toward), HL_NONE };

      /* No estimate exceeds what was measured for all paths together. */
      child.cost = whole <= piece->cost * (is_whole ? 1 + SLACK : 1) ? weight
                                                                     : piece->cost * weight / whole;
      child.is_estimate = piece->is_estimate || is_in_cycle (self, f)
                          || (arc->flags & HL_ARC_ESTIMATED) || !(is_whole || weight >= whole);
      if (child.cost > 0)
        add_arrival (self, pieces, child);
    }
}

static void
split_cycle (const HlFlameSplitter *self, const HlFlamePiece *piece, GArray *pieces)
{
  const HlCycleNode *nodes = self->cycles->nodes, *node = &nodes[piece->node];
  double scale = MIN (piece->cost / node->total, 1);
  HlFlamePiece outside = *piece;

  if (self->is_bottom_up && node->parent != HL_NONE)
    {
      add_piece (self, pieces,
                 (HlFlamePiece){ nodes[node->parent].function, node->parent, piece->cost, TRUE });
      return;
    }
  if (!self->is_bottom_up)
    {
      for (guint32 i = node->first_child; i != HL_NONE; i = nodes[i].next_sibling)
        {
          const HlArc *arc
              = hl_projection_find_arc (self->projection, node->function, nodes[i].function);

          add_piece (self, pieces,
                     (HlFlamePiece){ arc->callee, i,
                                     MIN (scale * nodes[i].total, (double)arc->cost), TRUE });
        }
      outside.cost = scale * node->end;
    }
  if (outside.cost > 0)
    split_calls (self, &outside, pieces);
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
                         GArray *pieces)
{
  guint first = pieces->len;

  if (self->projection->n_tree_nodes > 0)
    split_stacks (self, piece, depth, pieces);
  else if (depth == 0)
    split_root (self, pieces);
  else if (piece->node != HL_NONE)
    split_cycle (self, piece, pieces);
  else if (!is_shallow (self))
    split_calls (self, piece, pieces);
  else if (depth == 1)
    split_shallow_calls (self, piece, pieces);
  confine (pieces, first, piece->cost);
}

static void
add_outermost_frames (const HlFlameSplitter *self, guint32 function, GArray *pieces)
{
  HlTreeWalk walk = HL_TREE_WALK_INIT (&self->index);
  guint n_open = 0;

  while (hl_tree_walk_next (&walk))
    {
      const HlTreeNode *node = &self->index.nodes[walk.node];

      if (node->function != function)
        continue;
      if (walk.is_leaving)
        n_open--;
      else if (n_open++ == 0)
        g_array_append_vals (
            pieces,
            &(HlFlamePiece){ function, walk.node, (double)node->total, FALSE, self->is_base }, 1);
    }
}

/* Shares the cost of PIECE among the outermost nodes of its function. FALSE if it has none. */
static gboolean
add_outermost_nodes (const HlFlameSplitter *self, HlFlamePiece piece, GArray *pieces)
{
  const HlCycleNode *nodes = self->cycles->nodes;
  guint first = pieces->len;
  double whole = 0;

  for (guint32 i = self->cycles->first_node[piece.function]; i != HL_NONE;
       i = nodes[i].next_of_function)
    {
      guint32 above = nodes[i].parent;

      while (above != HL_NONE && nodes[above].function != piece.function)
        above = nodes[above].parent;
      if (above != HL_NONE)
        continue;
      add_piece (self, pieces,
                 (HlFlamePiece){ piece.function, i, nodes[i].total, piece.is_estimate });
      whole += nodes[i].total;
    }
  /* An estimate is better than a lower bound. */
  for (guint i = first; i < pieces->len; i++)
    if (!(self->projection->flags[piece.function] & HL_FUNCTION_LOWER_BOUND))
      g_array_index (pieces, HlFlamePiece, i).cost *= piece.cost / whole;
  return whole > 0;
}

void
hl_flame_splitter_add_function (const HlFlameSplitter *self, guint32 function, GArray *pieces)
{
  const HlProjection *run = self->projection;
  HlFlamePiece piece
      = { function, HL_NONE, (double)run->inclusive[function],
          (run->flags[function] & (HL_FUNCTION_LOWER_BOUND | HL_FUNCTION_ESTIMATED)) != 0,
          self->is_base };

  if (run->n_tree_nodes > 0)
    add_outermost_frames (self, function, pieces);
  else if (!is_in_cycle (self, function) || !add_outermost_nodes (self, piece, pieces))
    g_array_append_val (pieces, piece);
}
