/* Chooses functions along measured calls only: around one function, or where a profile knows
 * nothing but single calls. */

#include <math.h>

#include "analysis/graph/hl-graph-private.h"

/* The least share of the focus's cost that earns a distant function a node at the default budget.
 */
#define MIN_FLOW 0.01

/* How a node was reached from the focus. */
typedef struct
{
  HlToward toward;
  guint distance;
  double call_costs; /* the estimated share of the focus's cost that passes it */
} Reach;

typedef struct
{
  guint32 function;
  Reach reach;
} Step;

/* What the weights of a function's calls are shares of. */
static double
get_whole (const HlCallCosts *call_costs, guint32 function, HlToward toward)
{
  double sum = 0;

  for (guint32 i = 0; i < hl_call_costs_count_arcs (call_costs, function, toward); i++)
    {
      const HlArc *arc = hl_call_costs_get_arc (call_costs, function, toward, i);

      if (arc->caller != arc->callee)
        sum += (double)hl_call_costs_weigh (call_costs, arc);
    }
  return MAX (MAX (sum, 1),
              call_costs->weighs_counts ? 0 : (double)call_costs->inclusive[function]);
}

static int
compare_steps (gconstpointer a, gconstpointer b)
{
  const Step *first = a;
  const Step *second = b;
  int order = HL_COMPARE (first->reach.call_costs, second->reach.call_costs);

  return order != 0 ? order : HL_COMPARE (second->function, first->function);
}

/* Adds the steps from FUNCTION to FRONTIER, which ends with the best. */
static void
offer_steps (HlGraphDraft *draft, GArray *frontier, guint32 function, Reach reach)
{
  const HlGraphOptions *options = draft->source->options;
  const HlCallCosts *call_costs = draft->source->call_costs;
  double min_flow = MIN_FLOW * pow ((double)HL_GRAPH_DEFAULT_BUDGET / options->budget, 3);
  double whole = get_whole (call_costs, function, reach.toward);

  if (reach.distance
      >= (reach.toward == HL_TOWARD_CALLEES ? options->callee_depth : options->caller_depth))
    return;

  for (guint32 i = 0; i < hl_call_costs_count_arcs (call_costs, function, reach.toward); i++)
    {
      const HlArc *arc = hl_call_costs_get_arc (call_costs, function, reach.toward, i);
      Step step = {
        hl_arc_get_end (arc, reach.toward),
        { reach.toward, reach.distance + 1,
          reach.call_costs * (double)hl_call_costs_weigh (call_costs, arc) / whole },
      };

      if (reach.distance == 0 || step.reach.call_costs >= MIN (min_flow, 4 * MIN_FLOW))
        g_array_append_val (frontier, step);
    }

  g_array_sort (frontier, compare_steps);
  if (frontier->len > 20 * HL_GRAPH_MAX_BUDGET)
    g_array_remove_range (frontier, 0, frontier->len - 20 * HL_GRAPH_MAX_BUDGET);
}

static gboolean
touches_shown (const HlGraphDraft *draft, guint32 function)
{
  const HlCallCosts *call_costs = draft->source->call_costs;

  for (HlToward toward = HL_TOWARD_CALLEES; toward <= HL_TOWARD_CALLERS; toward++)
    for (guint32 i = 0; i < hl_call_costs_count_arcs (call_costs, function, toward); i++)
      if (draft->node_of[hl_arc_get_end (hl_call_costs_get_arc (call_costs, function, toward, i),
                                         toward)]
          != HL_NONE)
        return TRUE;
  return FALSE;
}

void
hl_graph_choose_neighbours (HlGraphDraft *draft)
{
  const HlGraphOptions *options = draft->source->options;
  const HlGraphShape *shape = draft->shape;
  g_autoptr (GArray) frontier = g_array_new (FALSE, FALSE, sizeof (Step));
  g_autofree guint *breadths = g_new0 (guint, 2 * ((gsize)shape->budget + 1));
  guint depths[2] = { 0 };

  offer_steps (draft, frontier, options->center, (Reach){ HL_TOWARD_CALLEES, 0, 1 });
  offer_steps (draft, frontier, options->center, (Reach){ HL_TOWARD_CALLERS, 0, 1 });
  while (frontier->len > 0 && draft->nodes->len < shape->budget)
    {
      Step step = g_array_index (frontier, Step, frontier->len - 1);
      guint *breadth = &breadths[2 * step.reach.distance + step.reach.toward];
      guint node;

      g_array_set_size (frontier, frontier->len - 1);
      if (draft->node_of[step.function] != HL_NONE || *breadth >= shape->breadth)
        continue;
      ++*breadth;
      depths[step.reach.toward] = MAX (depths[step.reach.toward], step.reach.distance);
      draft->rating += step.reach.call_costs;
      node = hl_graph_draft_show (draft, step.function);
      hl_graph_draft_get_node (draft, node)->is_caller = step.reach.toward == HL_TOWARD_CALLERS;
      offer_steps (draft, frontier, step.function, step.reach);
    }

  /* The depths are the user's, so a shape that lacks room for them is of little use. */
  if (depths[HL_TOWARD_CALLEES] + depths[HL_TOWARD_CALLERS] >= shape->levels)
    draft->rating /= 2;

  for (guint i = 0; options->pinned != NULL && i < options->pinned->len; i++)
    if (touches_shown (draft, g_array_index (options->pinned, guint32, i)))
      hl_graph_draft_show (draft, g_array_index (options->pinned, guint32, i));
}

/* The function at the other end of the heaviest call that FUNCTION takes part in, preferably one
 * that is shown; HL_NONE if there is none. */
static guint32
find_partner (const HlGraphDraft *draft, guint32 function)
{
  const HlCallCosts *call_costs = draft->source->call_costs;
  guint32 best = HL_NONE;
  double best_weight = -1;

  for (HlToward toward = HL_TOWARD_CALLEES; toward <= HL_TOWARD_CALLERS; toward++)
    for (guint32 i = 0; i < hl_call_costs_count_arcs (call_costs, function, toward); i++)
      {
        const HlArc *arc = hl_call_costs_get_arc (call_costs, function, toward, i);
        guint32 other = hl_arc_get_end (arc, toward);
        double weight = (double)hl_call_costs_weigh (call_costs, arc)
                        * (draft->node_of[other] != HL_NONE ? 4 : 1);

        if (other != function && weight > best_weight)
          {
            best = other;
            best_weight = weight;
          }
      }
  return best;
}

static void
show_with_partner (HlGraphDraft *draft, guint32 function, guint budget)
{
  guint32 partner = find_partner (draft, function);
  guint needed = 1 + (partner != HL_NONE && draft->node_of[partner] == HL_NONE);

  if (draft->node_of[function] != HL_NONE || draft->nodes->len - 1 + needed > budget)
    return;
  if (partner != HL_NONE)
    hl_graph_draft_show (draft, partner);
  hl_graph_draft_show (draft, function);
}

static int
compare_self_costs (gconstpointer a, gconstpointer b, gpointer data)
{
  const HlCost *costs = data;

  return HL_COMPARE (costs[*(const guint32 *)b], costs[*(const guint32 *)a]);
}

void
hl_graph_choose_heavy_calls (HlGraphDraft *draft)
{
  const HlCallCosts *call_costs = draft->source->call_costs;
  const GArray *pinned = draft->source->options->pinned;
  g_autoptr (GArray) hottest = g_array_new (FALSE, FALSE, sizeof (guint32));
  /* Such a graph is many short chains, side by side. */
  guint budget = MIN (draft->shape->budget, draft->shape->breadth * 5 / 2);

  for (guint32 f = 0; f < call_costs->n_functions; f++)
    if (call_costs->self[f] > 0)
      g_array_append_val (hottest, f);
  g_array_sort_with_data (hottest, compare_self_costs, call_costs->self);

  for (guint i = 0; i < hottest->len && draft->nodes->len <= budget; i++)
    show_with_partner (draft, g_array_index (hottest, guint32, i), MAX (budget, 2));
  draft->rating = draft->nodes->len;
  for (guint i = 0; pinned != NULL && i < pinned->len; i++)
    show_with_partner (draft, g_array_index (pinned, guint32, i), G_MAXUINT);
}
