#include "analysis/graph/hl-graph-private.h"

#define EDGES_PER_NODE 1.25
#define MAX_EDGES_PER_NODE 1.7
/* Edges above the first weight are drawn even if the graph grows deeper or fuller for it; those
 * below the second only if they connect a node. */
#define HEAVY_WEIGHT 0.1
#define LIGHT_WEIGHT 0.005
#define LIGHT_FOLDED_WEIGHT 0.06
/* In a graph this small there is room for every edge. */
#define FEW_EDGES 16

/* The edges kept so far, as they are laid out: without cycles. */
typedef struct
{
  HlCallGraph *graph;
  guint8 *is_kept;
  guint n_kept;
  guint *levels;
} Ranking;

static void
spread_reach (const HlGraphDraft *draft, guint8 *is_reached)
{
  for (gboolean grew = TRUE; grew;)
    {
      grew = FALSE;
      for (guint i = 0; i < draft->edges->len; i++)
        {
          const HlGraphEdge *edge = &g_array_index (draft->edges, HlGraphEdge, i);

          if (is_reached[edge->from] && !is_reached[edge->to])
            grew = is_reached[edge->to] = TRUE;
        }
    }
}

void
hl_graph_connect (HlGraphDraft *draft)
{
  g_autofree guint8 *is_reached = g_new0 (guint8, draft->nodes->len);

  for (guint i = 0; i < draft->nodes->len; i++)
    if (!is_reached[i])
      {
        if (i > 0)
          hl_graph_draft_link (draft, 0, i, TRUE)->cost = hl_graph_draft_get_node (draft, i)->total;
        is_reached[i] = TRUE;
        spread_reach (draft, is_reached);
      }
}

static HlCost
get_larger (HlCostPair pair)
{
  return MAX (pair.now, pair.base);
}

static int
compare_weights (gconstpointer a, gconstpointer b, gpointer data)
{
  return HL_COMPARE (((const HlGraphEdge *)b)->weight, ((const HlGraphEdge *)a)->weight);
}

static void
weigh_edges (HlCallGraph *graph, const HlGraphSource *source)
{
  double whole
      = graph->center == HL_NONE && !source->is_shallow ? (double)source->call_costs->total : 0;

  for (guint i = 0; i < graph->n_edges; i++)
    {
      HlGraphEdge *edge = &graph->edges[i];
      HlArc arc = { graph->nodes[edge->from].function, graph->nodes[edge->to].function, 0,
                    get_larger (edge->cost), edge->flags };
      HlCost cost = hl_call_costs_bound (source->call_costs, &arc);

      edge->weight = (double)(graph->weighs_counts ? edge->count : cost);
      whole = MAX (whole, edge->weight);
    }
  for (guint i = 0; i < graph->n_edges; i++)
    graph->edges[i].weight /= MAX (whole, 1);
  g_qsort_with_data (graph->edges, (int)graph->n_edges, sizeof (HlGraphEdge), compare_weights,
                     NULL);
}

/* The number of levels that the kept edges need; G_MAXUINT if they form a cycle. */
static guint
rank (Ranking *self)
{
  const HlCallGraph *graph = self->graph;
  g_autofree guint *kept = g_new (guint, graph->n_edges + 1);
  guint n_kept = 0;
  guint n_levels = 1;

  for (guint i = 0; i < graph->n_edges; i++)
    if (self->is_kept[i])
      kept[n_kept++] = i;
  memset (self->levels, 0, graph->n_nodes * sizeof (guint));

  for (gboolean moved = TRUE; moved && n_levels <= graph->n_nodes;)
    {
      moved = FALSE;
      for (guint i = 0; i < n_kept; i++)
        {
          const HlGraphEdge *edge = &graph->edges[kept[i]];
          guint upper = edge->is_upward ? edge->to : edge->from;
          guint lower = edge->is_upward ? edge->from : edge->to;

          if (self->levels[lower] <= self->levels[upper])
            {
              self->levels[lower] = self->levels[upper] + 1;
              n_levels = MAX (n_levels, self->levels[lower] + 1);
              moved = TRUE;
            }
        }
    }
  return n_levels <= graph->n_nodes ? n_levels : G_MAXUINT;
}

/* Keeps an edge unless the graph would need more than MAX_LEVELS. */
static void
keep (Ranking *self, guint index, guint max_levels)
{
  guint n_levels;

  self->is_kept[index] = TRUE;
  n_levels = rank (self);
  if (n_levels == G_MAXUINT)
    {
      self->graph->edges[index].is_upward = TRUE;
      n_levels = rank (self);
    }
  self->is_kept[index] = n_levels <= max_levels;
  self->n_kept += self->is_kept[index];
}

/* The heaviest edge that leads from a reached node to a callee, or from a caller of the focus to a
 * reached node. Where there is none, the heaviest that joins a node in any way. */
static guint
find_connection (const HlCallGraph *graph, const guint8 *is_reached)
{
  guint any = G_MAXUINT;

  for (guint i = 0; i < graph->n_edges; i++)
    {
      const HlGraphEdge *edge = &graph->edges[i];

      if (is_reached[edge->from] == is_reached[edge->to])
        continue;
      if (is_reached[edge->from] ? !graph->nodes[edge->to].is_caller
                                 : graph->nodes[edge->from].is_caller)
        return i;
      any = MIN (any, i);
    }
  return any;
}

static void
keep_connections (Ranking *self)
{
  const HlCallGraph *graph = self->graph;
  g_autofree guint8 *is_reached = g_new0 (guint8, graph->n_nodes);

  for (guint start = 0; start < graph->n_nodes; start++)
    {
      guint index;

      is_reached[start] = TRUE;
      while ((index = find_connection (graph, is_reached)) != G_MAXUINT)
        {
          is_reached[graph->edges[index].from] = is_reached[graph->edges[index].to] = TRUE;
          self->is_kept[index] = TRUE;
          self->n_kept++;
        }
    }
}

/* Single calls join into long chains by chance, so each node only has a right to its heaviest. */
static void
keep_partners (Ranking *self)
{
  const HlCallGraph *graph = self->graph;
  g_autofree guint8 *has_edge = g_new0 (guint8, graph->n_nodes);

  for (guint i = 0; i < graph->n_edges; i++)
    if (!has_edge[graph->edges[i].from] || !has_edge[graph->edges[i].to])
      {
        has_edge[graph->edges[i].from] = has_edge[graph->edges[i].to] = TRUE;
        keep (self, i, G_MAXUINT);
      }
}

static void
keep_heaviest (Ranking *self, guint max_levels, double heavy_weight)
{
  const HlCallGraph *graph = self->graph;

  /* All calls of the focus are the point of its graph. */
  for (guint i = 0; i < graph->n_edges && graph->center != HL_NONE; i++)
    if (!self->is_kept[i] && (graph->edges[i].from == 0 || graph->edges[i].to == 0))
      keep (self, i, G_MAXUINT);

  for (guint i = 0; i < graph->n_edges; i++)
    {
      const HlGraphEdge *edge = &graph->edges[i];
      gboolean is_heavy = edge->weight >= heavy_weight;
      gboolean is_few = graph->n_edges <= FEW_EDGES && !edge->is_folded
                        && graph->nodes[edge->from].function != HL_NONE;
      double room = graph->n_nodes * (is_heavy ? MAX_EDGES_PER_NODE : EDGES_PER_NODE);

      if (self->is_kept[i]
          || (!is_few
              && (self->n_kept >= room
                  || edge->weight < (edge->is_folded ? LIGHT_FOLDED_WEIGHT : LIGHT_WEIGHT))))
        continue;
      keep (self, i, is_heavy ? G_MAXUINT : MAX (max_levels, rank (self)));
    }
}

static void
measure_breadth (Ranking *self)
{
  HlCallGraph *graph = self->graph;
  g_autofree guint *breadths = g_new0 (guint, graph->n_nodes);

  graph->n_levels = rank (self);
  for (guint i = 0; i < graph->n_nodes; i++)
    {
      breadths[self->levels[i]]++;
      graph->breadth = MAX (graph->breadth, breadths[self->levels[i]]);
    }
}

void
hl_graph_choose_edges (HlCallGraph *graph, const HlGraphSource *source, guint max_levels)
{
  g_autofree guint8 *is_kept = g_new0 (guint8, graph->n_edges + 1);
  g_autofree guint *levels = g_new0 (guint, graph->n_nodes);
  Ranking ranking = { graph, is_kept, 0, levels };
  guint n_edges = 0;

  weigh_edges (graph, source);
  if (source->is_shallow && graph->center == HL_NONE)
    keep_partners (&ranking);
  else
    keep_connections (&ranking);
  /* Single calls are weighed against the heaviest of them, not against the total. */
  keep_heaviest (&ranking, max_levels, source->is_shallow ? 0.5 : HEAVY_WEIGHT);
  measure_breadth (&ranking);

  for (guint i = 0; i < graph->n_edges; i++)
    if (is_kept[i])
      graph->edges[n_edges++] = graph->edges[i];
    else if (graph->edges[i].count > 0 || graph->edges[i].weight >= LIGHT_WEIGHT)
      {
        graph->nodes[graph->edges[i].from].n_undrawn++;
        graph->n_undrawn++;
      }
  graph->n_edges = n_edges;
}
