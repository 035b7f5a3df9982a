/* Chooses the functions of the whole program's graph. The program is first reduced to a tree of
 * its heaviest calls. Then functions are picked one at a time, each for what it adds to those
 * already shown: cost of its own, a fork in the road, or a name for a large part of a shown
 * function's cost. A function that only passes its cost on folds away, unless it calls a hot one.
 */

#include <math.h>

#include "analysis/graph/hl-graph-private.h"
#include "analysis/graph/hl-widest-paths.h"
#include "profile/hl-system-code.h"

#define MAX_CANDIDATES 2000
#define FLOOR_SHARE 1e-6
/* A function with less than this share of its cost off its main callee only passes cost on. */
#define PASSING_SHARE 0.02
/* The least share of the total that earns a node at the default budget. */
#define MIN_SHARE 0.004

#define SELF_WORTH 3.0
#define FORK_WORTH 0.6
#define HANDOVER_WORTH 0.3
#define CALLER_WORTH 0.06
#define PASSING_WORTH 0.004
#define CHANGE_WORTH 8.0

/* Costs are shares of the total. */
typedef struct
{
  guint32 function;
  guint32 parent; /* a candidate before this one, or HL_NONE */
  double self;
  double change;
  double subtree;
  double fork;        /* in its callees apart from the heaviest */
  double callee_self; /* of the heaviest callee, whose direct caller is worth knowing */
  double handover;    /* from own code to the system's, in the heaviest callee */
  double appeal;

  gboolean is_shown;
  gboolean is_refused;
  guint32 shown_above;
  guint level;
  double unexplained; /* of the subtree, and not under a shown candidate */
} Candidate;

struct _HlGraphOutline
{
  Candidate *candidates;
  guint n_candidates;
};

typedef struct
{
  HlWidestPaths paths;
  double *subtree;
  guint32 *heaviest_child;
} Tree;

static double
get_change (const HlGraphSource *source, guint32 f)
{
  const HlProjection *projection = source->projection;

  if (projection->base == NULL)
    return 0;
  return fabs (hl_projection_get_news (projection, source->now.self[f], source->base.self[f]))
         / (double)source->call_costs->total;
}

/* The cost that stays in a function or turns off into its lesser callees. */
static double
get_peeled (const Tree *tree, guint32 f)
{
  guint32 child = tree->heaviest_child[f];

  return tree->subtree[f] - (child == HL_NONE ? 0 : tree->subtree[child]);
}

static gboolean
is_passing (const Tree *tree, guint32 f)
{
  return get_peeled (tree, f) < PASSING_SHARE * tree->subtree[f];
}

static void
grow_tree (Tree *tree, const HlCallCosts *call_costs)
{
  hl_widest_paths_init (&tree->paths, call_costs, HL_NONE,
                        MAX (hl_cost_scale (call_costs->total, FLOOR_SHARE), 1), NULL);
  tree->subtree = g_new0 (double, call_costs->n_functions + 1);
  tree->heaviest_child = g_new (guint32, call_costs->n_functions + 1);
  for (guint32 f = 0; f < call_costs->n_functions; f++)
    tree->heaviest_child[f] = HL_NONE;

  for (guint32 i = tree->paths.n_reached; i-- > 0;)
    {
      guint32 f = tree->paths.order[i];
      guint32 parent = tree->paths.parent[f];

      tree->subtree[f] += hl_share (call_costs->self[f], call_costs->total);
      if (parent == HL_NONE)
        continue;
      tree->subtree[parent] += tree->subtree[f];
      if (tree->heaviest_child[parent] == HL_NONE
          || tree->subtree[f] > tree->subtree[tree->heaviest_child[parent]])
        tree->heaviest_child[parent] = f;
    }
}

static int
compare_promise (gconstpointer a, gconstpointer b, gpointer data)
{
  const double *promise = data;

  return HL_COMPARE (promise[*(const guint32 *)b], promise[*(const guint32 *)a]);
}

/* Flags the functions that could ever be worth a node. */
static guint8 *
shortlist (const Tree *tree, const HlGraphSource *source)
{
  guint32 n_reached = tree->paths.n_reached;
  g_autofree double *promise = g_new (double, source->call_costs->n_functions + 1);
  g_autofree guint32 *ranked = g_memdup2 (tree->paths.order, (n_reached + 1) * sizeof (guint32));
  guint8 *is_listed = g_new0 (guint8, source->call_costs->n_functions + 1);

  for (guint32 i = 0; i < n_reached; i++)
    {
      guint32 f = ranked[i];
      guint32 parent = tree->paths.parent[f];
      double beside = (parent == HL_NONE ? 1 : tree->subtree[parent]) - tree->subtree[f];

      promise[f] = get_peeled (tree, f) + MIN (beside, tree->subtree[f])
                   + PASSING_WORTH * tree->subtree[f] + CHANGE_WORTH * get_change (source, f)
                   + SELF_WORTH * hl_share (source->call_costs->self[f], source->call_costs->total);
    }
  g_qsort_with_data (ranked, (int)n_reached, sizeof (guint32), compare_promise, promise);
  for (guint32 i = 0; i < MIN (n_reached, MAX_CANDIDATES); i++)
    is_listed[ranked[i]] = TRUE;
  if (source->projection->hottest != HL_NONE)
    is_listed[source->projection->hottest] = TRUE;
  return is_listed;
}

static gboolean
is_nameless (const HlFunction *function)
{
  return function->is_other || g_str_has_prefix (function->name, "0x");
}

/* People look for their own code. Start-up code is what passes its cost on into the system's
 * start-up, or is the system's, and never gets a node for that alone. */
static double
get_appeal (const Tree *tree, const HlProjection *projection, guint32 f)
{
  const HlFunction *function = &projection->functions[f];
  guint32 child = tree->heaviest_child[f];

  if (g_str_has_prefix (function->name, "(below main)"))
    return 0;
  if (is_nameless (function))
    return tree->paths.parent[f] == HL_NONE || is_passing (tree, f) ? 0 : 0.5;
  if (hl_function_is_system (function))
    return is_passing (tree, f) ? 0 : 0.7;
  if (is_passing (tree, f) && hl_function_is_start_up (&projection->functions[child]))
    return 0;
  return 1;
}

static double
get_handover (const Tree *tree, const HlProjection *projection, guint32 f)
{
  guint32 child = tree->heaviest_child[f];

  return child != HL_NONE && !hl_function_is_system (&projection->functions[f])
                 && hl_function_is_system (&projection->functions[child])
             ? tree->subtree[child]
             : 0;
}

HlGraphOutline *
hl_graph_outline_new (const HlGraphSource *source)
{
  const HlCallCosts *call_costs = source->call_costs;
  HlGraphOutline *self = g_new0 (HlGraphOutline, 1);
  g_autofree guint32 *nearest = g_new (guint32, call_costs->n_functions + 1);
  g_autofree guint8 *is_listed = NULL;
  Tree tree;

  grow_tree (&tree, call_costs);
  is_listed = shortlist (&tree, source);
  self->candidates = g_new (Candidate, MAX_CANDIDATES + 1);
  for (guint32 i = 0; i < tree.paths.n_reached; i++)
    {
      guint32 f = tree.paths.order[i];
      guint32 parent = tree.paths.parent[f];
      guint32 child = tree.heaviest_child[f];
      double own = hl_share (call_costs->self[f], call_costs->total);

      nearest[f] = parent == HL_NONE ? HL_NONE : nearest[parent];
      if (!is_listed[f] || tree.subtree[f] <= 0)
        continue;
      self->candidates[self->n_candidates] = (Candidate){
        .function = f,
        .parent = nearest[f],
        .self = own,
        .change = get_change (source, f),
        .subtree = tree.subtree[f],
        .fork = MAX (get_peeled (&tree, f) - own, 0),
        .callee_self = child != HL_NONE ? hl_share (call_costs->self[child], call_costs->total) : 0,
        .handover = get_handover (&tree, source->projection, f),
        .appeal = get_appeal (&tree, source->projection, f),
      };
      nearest[f] = self->n_candidates++;
    }

  hl_widest_paths_clear (&tree.paths);
  g_free (tree.subtree);
  g_free (tree.heaviest_child);
  return self;
}

void
hl_graph_outline_free (HlGraphOutline *self)
{
  g_free (self->candidates);
  g_free (self);
}

/* Places every candidate under those shown, and tells whether the shown ones fit the shape. */
static gboolean
arrange (HlGraphOutline *self, const HlGraphShape *shape)
{
  g_autofree guint *breadths = g_new0 (guint, shape->levels + 1);
  gboolean fits = TRUE;

  for (guint i = 0; i < self->n_candidates; i++)
    {
      Candidate *candidate = &self->candidates[i];
      guint32 above = candidate->parent;

      if (above != HL_NONE && !self->candidates[above].is_shown)
        above = self->candidates[above].shown_above;
      candidate->shown_above = above;
      candidate->level = above == HL_NONE ? 1 : self->candidates[above].level + 1;
      if (candidate->is_shown
          && (candidate->level >= shape->levels || ++breadths[candidate->level] > shape->breadth))
        fits = FALSE;
    }
  return fits;
}

static double
get_worth (const HlGraphOutline *self, const Candidate *candidate)
{
  guint32 above = candidate->shown_above;
  double whole = above == HL_NONE ? 1 : self->candidates[above].subtree;
  double naming = candidate->unexplained * log (MAX (whole / candidate->subtree, 1));

  return (SELF_WORTH * candidate->self + CHANGE_WORTH * candidate->change)
             * MAX (candidate->appeal, 0.7)
         + candidate->appeal
               * (MIN (naming, 2 * candidate->unexplained) + FORK_WORTH * candidate->fork
                  + HANDOVER_WORTH * candidate->handover + CALLER_WORTH * candidate->callee_self
                  + PASSING_WORTH * candidate->subtree);
}

static Candidate *
find_worthiest (HlGraphOutline *self, double min_share, double *worth)
{
  Candidate *best = NULL;

  for (guint i = 0; i < self->n_candidates; i++)
    self->candidates[i].unexplained = self->candidates[i].subtree;
  for (guint i = self->n_candidates; i-- > 0;)
    {
      Candidate *candidate = &self->candidates[i];

      if (candidate->parent != HL_NONE)
        self->candidates[candidate->parent].unexplained
            -= candidate->subtree - (candidate->is_shown ? 0 : candidate->unexplained);
    }

  *worth = min_share * PASSING_WORTH;
  for (guint i = 0; i < self->n_candidates; i++)
    {
      Candidate *candidate = &self->candidates[i];
      double own;

      if (candidate->is_shown || candidate->is_refused || candidate->subtree < min_share
          || (candidate->appeal == 0 && candidate->self < min_share))
        continue;
      own = get_worth (self, candidate);
      if (own > *worth)
        {
          best = candidate;
          *worth = own;
        }
    }
  return best;
}

void
hl_graph_choose_hot_paths (HlGraphDraft *draft)
{
  HlGraphOutline *self = draft->source->outline;
  const HlGraphShape *shape = draft->shape;
  const HlGraphOptions *options = draft->source->options;
  double min_share = MIN_SHARE * pow ((double)HL_GRAPH_DEFAULT_BUDGET / options->budget, 4);
  guint n_shown = 0;
  guint n_refused = 0;

  for (guint i = 0; i < self->n_candidates; i++)
    {
      Candidate *candidate = &self->candidates[i];

      candidate->is_refused = FALSE;
      candidate->is_shown = candidate->function == draft->source->projection->hottest;
      n_shown += candidate->is_shown;
    }

  arrange (self, shape);
  while (n_shown < shape->budget && n_refused < 3 * shape->budget)
    {
      double worth;
      Candidate *best = find_worthiest (self, MIN (min_share, 2 * MIN_SHARE), &worth);

      if (best == NULL)
        break;
      best->is_shown = TRUE;
      if (arrange (self, shape))
        {
          draft->rating += worth;
          n_shown++;
          continue;
        }
      best->is_shown = FALSE;
      best->is_refused = TRUE;
      n_refused++;
      arrange (self, shape);
    }

  for (guint i = 0; i < self->n_candidates; i++)
    if (self->candidates[i].is_shown)
      hl_graph_draft_show (draft, self->candidates[i].function);
  for (guint i = 0; options->pinned != NULL && i < options->pinned->len; i++)
    hl_graph_draft_show (draft, g_array_index (options->pinned, guint32, i));
}

GArray *
hl_call_graph_unfold (const HlCallGraph *self, const HlGraphEdge *edge)
{
  const HlProjection *projection = edge->cost.now == 0 && self->projection->base != NULL
                                       ? self->projection->base
                                       : self->projection;
  guint32 from = self->nodes[edge->from].function;
  guint32 to = self->nodes[edge->to].function;
  GArray *way = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree guint8 *is_shown = g_new0 (guint8, projection->n_functions);
  g_autofree guint8 *is_between = g_new0 (guint8, projection->n_functions);
  g_auto (HlWidestPaths) paths = { 0 };
  const HlArc *best = NULL;
  g_auto (HlCallCosts) call_costs = { 0 };

  for (guint i = 0; i < self->n_nodes; i++)
    if (self->nodes[i].function != HL_NONE)
      is_shown[self->nodes[i].function] = TRUE;
  hl_call_costs_init (&call_costs, projection);
  hl_widest_paths_init (&paths, &call_costs, from, 0, is_shown);
  for (guint32 i = 0; i < paths.n_reached; i++)
    {
      guint32 f = paths.order[i];

      is_between[f] = !is_shown[f];
    }

  for (guint32 i = 0; i < hl_call_costs_count_arcs (&call_costs, to, HL_TOWARD_CALLERS); i++)
    {
      const HlArc *arc = hl_call_costs_get_arc (&call_costs, to, HL_TOWARD_CALLERS, i);

      if (is_between[arc->caller] && (best == NULL || arc->cost > best->cost))
        best = arc;
    }
  for (guint32 f = best != NULL ? best->caller : HL_NONE; f != HL_NONE && !is_shown[f];
       f = paths.parent[f])
    g_array_append_val (way, f);
  return way;
}
