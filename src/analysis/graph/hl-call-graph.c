#include "analysis/graph/hl-graph-private.h"

static void
init_call_costs (HlGraphSource *self, HlCallCosts *call_costs, const HlProjection *projection)
{
  if (self->is_restricted && projection->n_tree_nodes > 0)
    hl_call_costs_init_around (call_costs, projection, self->options->center);
  else
    hl_call_costs_init (call_costs, projection);
}

HlGraphSource *
hl_graph_source_new (HlProjection *projection, const HlGraphOptions *options)
{
  HlGraphSource *self = g_new0 (HlGraphSource, 1);
  const HlProjection *base = projection->base;

  self->projection = hl_projection_ref (projection);
  self->options = options;
  self->is_shallow = hl_profile_has_caveat (projection->profile, HL_CAVEAT_SHALLOW_CALLS);
  self->is_restricted = options->center != HL_NONE
                        && hl_profile_has (projection->profile, HL_HAS_SAMPLES)
                        && (base == NULL || hl_profile_has (base->profile, HL_HAS_SAMPLES));

  init_call_costs (self, &self->now, projection);
  self->call_costs = &self->now;
  if (base != NULL)
    {
      init_call_costs (self, &self->base, base);
      hl_call_costs_init_union (&self->both, &self->now, &self->base, projection->base_scale);
      self->call_costs = &self->both;
    }
  if (options->center == HL_NONE && !self->is_shallow)
    self->outline = hl_graph_outline_new (self);
  return self;
}

void
hl_graph_source_free (HlGraphSource *self)
{
  g_clear_pointer (&self->outline, hl_graph_outline_free);
  hl_call_costs_clear (&self->now);
  hl_call_costs_clear (&self->base);
  hl_call_costs_clear (&self->both);
  hl_projection_unref (self->projection);
  g_free (self);
}

static void
choose_functions (HlGraphDraft *draft, HlGraphSource *source, const HlGraphShape *shape)
{
  guint32 n_functions = source->call_costs->n_functions;

  *draft = (HlGraphDraft){
    .source = source,
    .shape = shape,
    .nodes = g_array_new (FALSE, FALSE, sizeof (HlGraphNode)),
    .edges = g_array_new (FALSE, FALSE, sizeof (HlGraphEdge)),
    .node_of = g_new (guint32, n_functions + 1),
  };
  for (guint32 f = 0; f < n_functions; f++)
    draft->node_of[f] = HL_NONE;

  hl_graph_draft_show (draft, source->options->center);
  if (source->options->center != HL_NONE)
    hl_graph_choose_neighbours (draft);
  else if (source->is_shallow)
    hl_graph_choose_heavy_calls (draft);
  else
    hl_graph_choose_hot_paths (draft);
}

static void
clear_draft (HlGraphDraft *draft)
{
  g_array_unref (draft->nodes);
  g_array_unref (draft->edges);
  g_free (draft->node_of);
  hl_index_table_clear (&draft->ends);
}

double
hl_graph_source_rate (HlGraphSource *self, const HlGraphShape *shape)
{
  HlGraphDraft draft;

  choose_functions (&draft, self, shape);
  clear_draft (&draft);
  return draft.rating;
}

/* Counts FUNCTION among OTHERS. WEIGHTS are those of the heaviest so far. */
static void
add_other (HlGraphOthers *others, HlCost *weights, guint32 function, HlCost weight)
{
  guint at = MIN (others->count, HL_GRAPH_OTHERS_STEP);

  others->count++;
  for (; at > 0 && weights[at - 1] < weight; at--)
    if (at < HL_GRAPH_OTHERS_STEP)
      {
        weights[at] = weights[at - 1];
        others->heaviest[at] = others->heaviest[at - 1];
      }
  if (at < HL_GRAPH_OTHERS_STEP)
    {
      weights[at] = weight;
      others->heaviest[at] = function;
    }
}

static void
list_other_neighbours (HlGraphDraft *draft, HlGraphNode *node, HlToward toward)
{
  const HlCallCosts *call_costs = draft->source->call_costs;
  HlCost weights[HL_GRAPH_OTHERS_STEP] = { 0 };

  for (guint32 i = 0; i < hl_call_costs_count_arcs (call_costs, node->function, toward); i++)
    {
      const HlArc *arc = hl_call_costs_get_arc (call_costs, node->function, toward, i);
      guint32 other = hl_arc_get_end (arc, toward);

      if (draft->node_of[other] == HL_NONE)
        add_other (&node->others[toward], weights, other, hl_call_costs_weigh (call_costs, arc));
    }
}

/* Flags what runs without passing a shown function. */
static guint8 *
find_outsiders (const HlGraphDraft *draft)
{
  const HlCallCosts *call_costs = draft->source->call_costs;
  guint8 *is_outside = g_new0 (guint8, call_costs->n_functions + 1);
  g_autofree guint32 *queue = g_new (guint32, call_costs->n_functions + 1);
  guint32 n_queued = 0;

  for (guint32 f = 0; f < call_costs->n_functions; f++)
    if (draft->node_of[f] == HL_NONE && call_costs->uncalled[f] > 0)
      {
        is_outside[f] = TRUE;
        queue[n_queued++] = f;
      }
  for (guint32 next = 0; next < n_queued; next++)
    for (guint32 i = call_costs->first_callee[queue[next]];
         i < call_costs->first_callee[queue[next] + 1]; i++)
      {
        guint32 callee = call_costs->arcs[i].callee;

        if (draft->node_of[callee] == HL_NONE && !is_outside[callee])
          {
            is_outside[callee] = TRUE;
            queue[n_queued++] = callee;
          }
      }
  return is_outside;
}

/* The program's others are not just its start-up function, which would tell nothing, but all that
 * runs outside the shown ones; or all the rest, if costs do not add up along calls. */
static void
list_outsiders (HlGraphDraft *draft)
{
  const HlGraphSource *source = draft->source;
  HlGraphOthers *others = &hl_graph_draft_get_node (draft, 0)->others[HL_TOWARD_CALLEES];
  g_autofree guint8 *is_outside = find_outsiders (draft);
  HlCost weights[HL_GRAPH_OTHERS_STEP] = { 0 };

  for (int any = source->is_shallow; any < 2 && others->count == 0; any++)
    for (guint32 f = 0; f < source->call_costs->n_functions; f++)
      if (any ? draft->node_of[f] == HL_NONE && hl_projection_lists (source->projection, f)
              : is_outside[f])
        add_other (others, weights, f, source->call_costs->self[f]);
}

static void
add_calls (HlGraphDraft *draft, const HlGraphRun *run, guint index, HlToward toward)
{
  HlGraphNode *node = hl_graph_draft_get_node (draft, index);
  gboolean is_around = draft->source->options->center != HL_NONE;

  for (guint32 i = 0; i < hl_call_costs_count_arcs (run->call_costs, node->function, toward); i++)
    {
      const HlArc *arc = hl_call_costs_get_arc (run->call_costs, node->function, toward, i);
      guint32 other = draft->node_of[hl_arc_get_end (arc, toward)];

      if (other == index)
        {
          node->is_recursive = TRUE;
          if (!run->is_base)
            node->self_calls = arc->count;
        }
      else if (other == HL_NONE && is_around)
        {
          HlGraphOthers *others = &node->others[toward];

          hl_cost_pair_add (&others->cost, run, arc->cost);
          others->flags |= arc->flags & (HL_ARC_NESTED | HL_ARC_ESTIMATED);
          /* Under recursion, one sample can pass several of these calls. */
          if ((run->is_base ? others->cost.base : others->cost.now)
              > run->call_costs->inclusive[node->function])
            others->flags |= draft->source->is_restricted ? HL_ARC_NESTED : 0;
        }
      else if (other != HL_NONE && toward == HL_TOWARD_CALLEES)
        {
          HlGraphEdge *edge = hl_graph_draft_link (draft, index, other, FALSE);

          hl_cost_pair_add (&edge->cost, run, arc->cost);
          edge->flags |= arc->flags;
          if (!run->is_base)
            edge->count = arc->count;
        }
    }
}

static void
add_figures (HlGraphDraft *draft, const HlGraphRun *run)
{
  HlGraphNode *first = hl_graph_draft_get_node (draft, 0);
  HlCost shown = 0;

  for (guint i = 0; i < draft->nodes->len; i++)
    {
      HlGraphNode *node = hl_graph_draft_get_node (draft, i);

      if (node->function == HL_NONE)
        continue;
      hl_cost_pair_add (&node->self, run, run->call_costs->self[node->function]);
      hl_cost_pair_add (&node->total, run, run->call_costs->inclusive[node->function]);
      shown = hl_cost_add (shown, run->call_costs->self[node->function]);
      add_calls (draft, run, i, HL_TOWARD_CALLEES);
      add_calls (draft, run, i, HL_TOWARD_CALLERS);
    }
  if (first->function != HL_NONE)
    return;

  hl_cost_pair_add (&first->total, run, run->call_costs->total);
  if (draft->source->is_shallow)
    hl_cost_pair_add (&first->others[HL_TOWARD_CALLEES].cost, run,
                      run->call_costs->total - MIN (shown, run->call_costs->total));
  else if (run->projection->n_tree_nodes > 0)
    hl_graph_count_hidden (draft, run);
  else
    hl_graph_estimate_hidden (draft, run);
}

static void
scale_base (HlCallGraph *self)
{
  const HlProjection *projection = self->projection;

  for (guint i = 0; i < self->n_nodes; i++)
    {
      HlGraphNode *node = &self->nodes[i];
      HlCostPair *pairs[]
          = { &node->self, &node->total, &node->others[0].cost, &node->others[1].cost };

      for (guint j = 0; j < G_N_ELEMENTS (pairs); j++)
        pairs[j]->base = hl_projection_scale_base (projection, pairs[j]->base);
    }
  for (guint i = 0; i < self->n_edges; i++)
    self->edges[i].cost.base = hl_projection_scale_base (projection, self->edges[i].cost.base);
}

/* The program needs no node when a single function is all of it. */
static void
drop_idle_program (HlGraphDraft *draft)
{
  const HlGraphNode *first = hl_graph_draft_get_node (draft, 0);
  const HlGraphOthers *others = &first->others[HL_TOWARD_CALLEES];
  guint n_edges = 0;
  guint last = 0;

  if (first->function != HL_NONE || others->cost.now > 0 || others->cost.base > 0
      || draft->nodes->len == 1)
    return;
  for (guint i = 0; i < draft->edges->len; i++)
    {
      const HlGraphEdge *edge = &g_array_index (draft->edges, HlGraphEdge, i);

      if (edge->from == 0)
        {
          n_edges += edge->is_folded ? 2 : 1;
          last = i;
        }
    }
  if (n_edges > 1)
    return;

  if (n_edges == 1)
    g_array_remove_index (draft->edges, last);
  g_array_remove_index (draft->nodes, 0);
  for (guint i = 0; i < draft->edges->len; i++)
    {
      g_array_index (draft->edges, HlGraphEdge, i).from--;
      g_array_index (draft->edges, HlGraphEdge, i).to--;
    }
}

static gboolean
share_cycle (const HlProjection *projection, guint32 a, guint32 b)
{
  return a != HL_NONE && b != HL_NONE && projection->component[a] == projection->component[b];
}

static void
group_cycles (HlCallGraph *self)
{
  for (guint i = 0; i < self->n_nodes; i++)
    for (guint j = 0; j < i && self->nodes[i].cycle == HL_NONE; j++)
      if (share_cycle (self->projection, self->nodes[i].function, self->nodes[j].function))
        {
          if (self->nodes[j].cycle == HL_NONE)
            self->nodes[j].cycle = self->n_cycles++;
          self->nodes[i].cycle = self->nodes[j].cycle;
        }
}

HlCallGraph *
hl_call_graph_new (HlGraphSource *source, const HlGraphShape *shape)
{
  HlCallGraph *self = g_atomic_rc_box_new0 (HlCallGraph);
  HlProjection *projection = source->projection;
  HlGraphDraft draft;

  self->projection = hl_projection_ref (projection);
  self->center = source->options->center;
  self->is_restricted = source->is_restricted;
  self->weighs_counts = source->call_costs->weighs_counts;
  for (guint32 f = 0; f < projection->n_functions; f++)
    self->n_listed += hl_projection_lists (projection, f) ? 1 : 0;

  choose_functions (&draft, source, shape);
  for (guint i = 0; i < draft.nodes->len; i++)
    {
      HlGraphNode *node = hl_graph_draft_get_node (&draft, i);

      if (node->function == HL_NONE)
        {
          list_outsiders (&draft);
          continue;
        }
      self->n_functions++;
      list_other_neighbours (&draft, node, HL_TOWARD_CALLEES);
      if (self->center != HL_NONE)
        list_other_neighbours (&draft, node, HL_TOWARD_CALLERS);
    }
  add_figures (&draft, &(HlGraphRun){ projection, &source->now, FALSE });
  if (projection->base != NULL)
    add_figures (&draft, &(HlGraphRun){ projection->base, &source->base, TRUE });
  if (self->center == HL_NONE && !source->is_shallow)
    hl_graph_connect (&draft);
  drop_idle_program (&draft);

  self->rating = draft.rating;
  self->n_nodes = draft.nodes->len;
  self->nodes = g_array_steal (draft.nodes, NULL);
  self->n_edges = draft.edges->len;
  self->edges = g_array_steal (draft.edges, NULL);
  clear_draft (&draft);

  if (projection->base != NULL)
    scale_base (self);
  group_cycles (self);
  hl_graph_choose_edges (self, source, shape->levels);
  hl_graph_mark_hot_path (self, source);
  return self;
}

HlCallGraph *
hl_call_graph_ref (HlCallGraph *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_graph (gpointer data)
{
  HlCallGraph *self = data;

  hl_projection_unref (self->projection);
  g_free (self->nodes);
  g_free (self->edges);
}

void
hl_call_graph_unref (HlCallGraph *self)
{
  g_atomic_rc_box_release_full (self, clear_graph);
}
