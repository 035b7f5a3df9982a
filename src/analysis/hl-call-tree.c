/* Projects samples. With stacks nothing is an estimate: a function's inclusive cost, and an arc's,
 * is that of the samples whose stack holds it, each counted once. */

#include "analysis/hl-part-costs.h"

#include "analysis/hl-function-map.h"
#include "base/hl-index-table.h"

typedef struct
{
  HlCost cost;
  guint64 samples;
} Sum;

typedef struct
{
  Sum *by_frame;
  HlSamplePrice price;
} Summing;

static void
sum_runs (const HlTrack *track, const HlRun *runs, gsize n_runs, gpointer data)
{
  const Summing *summing = data;

  for (const HlRun *run = runs; run < runs + n_runs; run++)
    {
      Sum *sum = &summing->by_frame[run->stack];

      sum->cost = hl_cost_add (sum->cost, hl_run_get_cost (run, summing->price));
      sum->samples = hl_cost_add (sum->samples, run->count);
    }
}

/* Of the samples that end in each frame. */
static Sum *
sum_by_frame (const HlProjection *self, GCancellable *cancellable)
{
  const HlProfile *profile = self->profile;
  Summing summing = { g_new0 (Sum, (gsize)profile->n_frames + 1) };

  for (guint32 i = 0; i < profile->n_tracks && !g_cancellable_is_cancelled (cancellable); i++)
    {
      summing.price = hl_profile_get_sample_price (profile, &profile->tracks[i], self->event);
      if (self->kept_tracks[i] && (summing.price.per_sample > 0 || summing.price.per_weight > 0))
        hl_track_foreach_run (&profile->tracks[i], self->spec.filter.from, self->spec.filter.to,
                              sum_runs, &summing);
    }
  return summing.by_frame;
}

static guint32
ensure_node (GArray *tree, HlIndexTable *index, guint32 parent, guint32 function)
{
  guint32 node = hl_index_table_intern (index, parent, function);
  HlTreeNode added = { parent, function };

  if (node == tree->len)
    g_array_append_val (tree, added);
  return node;
}

/* Frames that differ only in their lines, or in hidden callers, become one node. */
static void
build_tree (HlProjection *self, const Sum *sums)
{
  const HlProfile *profile = self->profile;
  const HlFunctionMap *map = self->map;
  g_autoptr (GArray) tree = g_array_new (FALSE, FALSE, sizeof (HlTreeNode));
  g_autofree guint8 *is_reached = g_new0 (guint8, (gsize)profile->n_frames + 1);
  g_autofree guint32 *node_of = g_new0 (guint32, (gsize)profile->n_frames + 1);
  g_auto (HlIndexTable) index = { 0 };

  for (guint32 i = profile->n_frames; i-- > 0;)
    {
      is_reached[i] |= sums[i].samples > 0;
      if (profile->frames[i].caller != HL_NONE)
        is_reached[profile->frames[i].caller] |= is_reached[i];
    }

  for (guint32 i = 0; i < profile->n_frames; i++)
    {
      const HlFrame *frame = &profile->frames[i];
      guint32 owner = map->stack_owners[i];
      guint32 node;

      if (!is_reached[i])
        continue;
      node = frame->caller == HL_NONE ? HL_NONE : node_of[frame->caller];
      if (map->visible_frames[i] == i)
        node = ensure_node (tree, &index, node, hl_function_map_get (map, frame->function));
      node_of[i] = node;
      if (sums[i].samples == 0)
        continue;

      if (node == HL_NONE)
        node = ensure_node (tree, &index, HL_NONE, owner);
      g_array_index (tree, HlTreeNode, node).total
          = hl_cost_add (g_array_index (tree, HlTreeNode, node).total, sums[i].cost);
      g_array_index (tree, HlTreeNode, node).samples
          = hl_cost_add (g_array_index (tree, HlTreeNode, node).samples, sums[i].samples);
      self->self[owner] = hl_cost_add (self->self[owner], sums[i].cost);
      self->total = hl_cost_add (self->total, sums[i].cost);
    }

  self->n_tree_nodes = tree->len;
  self->tree = g_array_steal (tree, NULL);
  for (guint32 i = self->n_tree_nodes; i-- > 0;)
    if (self->tree[i].parent != HL_NONE)
      {
        HlTreeNode *parent = &self->tree[self->tree[i].parent];

        parent->total = hl_cost_add (parent->total, self->tree[i].total);
        parent->samples = hl_cost_add (parent->samples, self->tree[i].samples);
      }
}

/* A depth-first walk, which knows how often each function and arc is on the current path. */
typedef struct
{
  HlProjection *projection;
  GArray *arcs;
  guint32 *arc_of; /* by node; HL_NONE for a root */
  guint32 *function_depth;
  guint32 *arc_depth;
} Walk;

static void
enter_node (Walk *self, guint32 index)
{
  HlProjection *projection = self->projection;
  const HlTreeNode *node = &projection->tree[index];
  guint32 arc_index = self->arc_of[index];

  projection->flags[node->function] |= HL_FUNCTION_PRESENT;
  if (self->function_depth[node->function]++ == 0)
    projection->inclusive[node->function]
        = hl_cost_add (projection->inclusive[node->function], node->total);
  if (arc_index != HL_NONE && self->arc_depth[arc_index]++ == 0)
    {
      HlArc *arc = &g_array_index (self->arcs, HlArc, arc_index);

      arc->cost = hl_cost_add (arc->cost, node->total);
      arc->count = hl_cost_add (arc->count, node->samples);
    }
}

static void
leave_node (Walk *self, guint32 index)
{
  self->function_depth[self->projection->tree[index].function]--;
  if (self->arc_of[index] != HL_NONE)
    self->arc_depth[self->arc_of[index]]--;
}

static void
walk_tree (HlProjection *self, GArray *arcs)
{
  gsize n = (gsize)self->n_tree_nodes + 1;
  g_autofree guint32 *links = memset (g_new (guint32, 3 * n), 0xff, 3 * n * sizeof (guint32));
  g_autofree guint32 *depths = g_new0 (guint32, self->n_functions + n);
  guint32 *first_child = links, *next_sibling = links + n;
  Walk walk = { self, arcs, links + 2 * n, depths, depths + self->n_functions };
  g_auto (HlIndexTable) pairs = { 0 };
  guint32 node = HL_NONE;

  for (guint32 i = 0; i < self->n_tree_nodes; i++)
    {
      guint32 parent = self->tree[i].parent;
      guint32 *first = parent == HL_NONE ? &node : &first_child[parent];

      next_sibling[i] = *first;
      *first = i;
      if (parent != HL_NONE)
        {
          HlArc arc = { self->tree[parent].function, self->tree[i].function };

          walk.arc_of[i] = hl_index_table_intern (&pairs, arc.caller, arc.callee);
          if (walk.arc_of[i] == arcs->len)
            g_array_append_val (arcs, arc);
        }
    }

  while (node != HL_NONE)
    {
      enter_node (&walk, node);
      if (first_child[node] != HL_NONE)
        {
          node = first_child[node];
          continue;
        }
      for (leave_node (&walk, node);
           next_sibling[node] == HL_NONE && self->tree[node].parent != HL_NONE;
           leave_node (&walk, node))
        node = self->tree[node].parent;
      node = next_sibling[node];
    }
}

void
hl_call_tree_project (HlProjection *projection, GArray *arcs, GCancellable *cancellable)
{
  g_autofree Sum *sums = sum_by_frame (projection, cancellable);

  build_tree (projection, sums);
  walk_tree (projection, arcs);
}
