/* Marks the hottest path: the way to the hottest function whose lightest call is heaviest. */

#include <math.h>

#include "analysis/graph/hl-graph-private.h"

/* A path of heaviest calls ends before it peters out. */
#define MIN_HOT_WEIGHT 0.02

/* How a node is best reached from the first. */
typedef struct
{
  gboolean is_reached;
  HlGraphEdge *edge; /* the last of the way; NULL for the first node */
  double cost;       /* of the way's lightest edge */
} Way;

static void
mark (HlCallGraph *graph, HlGraphEdge *edge)
{
  edge->is_hot = graph->nodes[edge->from].is_hot = graph->nodes[edge->to].is_hot = TRUE;
}

static void
follow_heaviest (HlCallGraph *graph, guint node, HlToward toward)
{
  for (guint i = 0; i < graph->n_edges;)
    {
      HlGraphEdge *edge = &graph->edges[i];
      guint near = toward == HL_TOWARD_CALLEES ? edge->from : edge->to;
      guint far = toward == HL_TOWARD_CALLEES ? edge->to : edge->from;

      i++;
      if (near != node || graph->nodes[far].is_hot || edge->is_upward)
        continue;
      if (edge->weight < MIN_HOT_WEIGHT)
        return;
      mark (graph, edge);
      node = far;
      i = 0;
    }
}

/* Edges come heaviest first, so taking the first that leads somewhere new gives the widest ways. */
static Way *
find_ways (HlCallGraph *graph)
{
  Way *ways = g_new0 (Way, graph->n_nodes);

  ways[0] = (Way){ TRUE, NULL, INFINITY };
  for (guint i = 0; i < graph->n_edges;)
    {
      HlGraphEdge *edge = &graph->edges[i++];

      if (!ways[edge->from].is_reached || ways[edge->to].is_reached)
        continue;
      ways[edge->to]
          = (Way){ TRUE, edge,
                   MIN (ways[edge->from].cost, (double)MAX (edge->cost.now, edge->cost.base)) };
      i = 0;
    }
  return ways;
}

/* Around a function, a callee is only as hot as what it can have cost on that way. */
static guint
find_goal (const HlCallGraph *graph, const Way *ways)
{
  guint goal = 0;
  double most = 0;

  if (graph->center == HL_NONE && graph->projection->base == NULL)
    return hl_call_graph_find (graph, graph->projection->hottest);

  for (guint i = 0; i < graph->n_nodes; i++)
    {
      HlCostPair self = graph->nodes[i].self;
      double heat = graph->projection->base != NULL
                        ? fabs (hl_cost_pair_get_news (self, graph->projection))
                        : (double)self.now;

      if (graph->center != HL_NONE)
        heat = MIN (heat, ways[i].cost);
      if (ways[i].is_reached && heat > most)
        {
          goal = i;
          most = heat;
        }
    }
  return goal;
}

void
hl_graph_mark_hot_path (HlCallGraph *graph, const HlGraphSource *source)
{
  guint start = source->is_shallow && graph->center == HL_NONE && graph->n_edges > 0
                    ? graph->edges[0].from
                    : 0;
  g_autofree Way *ways = NULL;
  guint goal;

  /* Where costs do not add up along calls, there are only heavy calls to go by. */
  if (source->is_shallow || graph->weighs_counts)
    {
      follow_heaviest (graph, start, HL_TOWARD_CALLEES);
      follow_heaviest (graph, start, HL_TOWARD_CALLERS);
      return;
    }

  ways = find_ways (graph);
  goal = find_goal (graph, ways);
  for (guint node = goal; node != HL_NONE && ways[node].edge != NULL; node = ways[node].edge->from)
    mark (graph, ways[node].edge);
  if (graph->center != HL_NONE)
    follow_heaviest (graph, 0, HL_TOWARD_CALLERS);
}
