/* Projects samples. With stacks nothing is an estimate: a function's inclusive cost, and an arc's,
 * is that of the samples whose stack holds it, each counted once. */

#include "analysis/hl-call-tree.h"

#include "analysis/hl-frame-sums.h"
#include "analysis/hl-function-map.h"
#include "base/hl-forest.h"
#include "base/hl-memory.h"
#include "base/hl-tree-table.h"

typedef struct
{
  HlCost cost;
  guint64 samples;
  guint64 calls;
} Sum;

static void
add_sums (const HlTrack *track, const HlFrameSum *sums, gsize n_sums, gpointer by_frame)
{
  for (const HlFrameSum *each = sums; each < sums + n_sums; each++)
    {
      Sum *sum = (Sum *)by_frame + each->frame;

      sum->cost = hl_cost_add (sum->cost, each->cost);
      if (track->has_entries)
        sum->calls = hl_cost_add (sum->calls, each->samples);
      else
        sum->samples = hl_cost_add (sum->samples, each->samples);
    }
}

/* Of the samples that end in each frame. */
static Sum *
sum_by_frame (HlProjection *self, GCancellable *cancellable)
{
  const HlProfile *profile = self->profile;
  g_autofree guint8 *counts = g_new (guint8, (gsize)profile->n_tracks + 1);
  Sum *by_frame;

  self->counts_samples = !self->event->shares_time
                         && !hl_profile_has_caveat (profile, HL_CAVEAT_UNCOUNTED_SAMPLES)
                         && !hl_profile_has (profile, HL_HAS_SPAN_CALLS);
  for (guint32 i = 0; i < profile->n_tracks; i++)
    {
      counts[i] = self->kept_tracks[i] && hl_projection_prices_track (self, i);
      self->counts_samples &= !(counts[i] && profile->tracks[i].is_uncounted);
    }
  hl_projection_prepare_sums (self, counts, cancellable);
  by_frame = hl_new_zeros (Sum, (gsize)profile->n_frames + 1);
  for (guint32 i = 0; i < profile->n_tracks && !g_cancellable_is_cancelled (cancellable); i++)
    if (counts[i])
      hl_projection_foreach_sum (self, i, add_sums, by_frame);
  return by_frame;
}

/* The nodes of the tree, without their costs. */
typedef struct
{
  guint32 n_nodes;
  guint32 *parents;
  guint32 *functions;
  guint32 *node_of; /* by frame: where its samples go */
} Shape;

/* Frames that differ only in their lines, or in hidden callers, become one node. */
static Shape
find_shape (const HlProjection *self, const Sum *sums)
{
  const HlProfile *profile = self->profile;
  const HlFunctionMap *map = self->map;
  g_autofree guint8 *is_reached = g_new0 (guint8, (gsize)profile->n_frames + 1);
  g_autofree guint32 *node_of = hl_new_zeros (guint32, (gsize)profile->n_frames + 1);
  Shape shape = { .node_of = hl_new_zeros (guint32, (gsize)profile->n_frames + 1) };
  g_auto (HlTreeTable) index = { 0 };

  for (guint32 i = profile->n_frames; i-- > 0;)
    {
      guint32 caller = hl_function_map_get_caller (map, profile, i);

      is_reached[i] |= sums[i].samples > 0 || sums[i].calls > 0;
      if (caller != HL_NONE)
        is_reached[caller] |= is_reached[i];
    }

  for (guint32 i = 0; i < profile->n_frames; i++)
    {
      guint32 caller = hl_function_map_get_caller (map, profile, i);
      guint32 node;

      if (!is_reached[i])
        continue;
      node = caller == HL_NONE ? HL_NONE : node_of[caller];
      if (map->visible_frames[i] == i)
        node = hl_tree_table_intern (&index, node,
                                     hl_function_map_get (map, profile->frames[i].function), 0);
      node_of[i] = node;
      shape.node_of[i] = node == HL_NONE && sums[i].samples > 0
                             ? hl_tree_table_intern (&index, HL_NONE, map->stack_owners[i], 0)
                             : node;
    }

  g_clear_pointer (&node_of, g_free);
  shape.n_nodes = index.size;
  shape.parents = hl_new_zeros (guint32, (gsize)index.size + 1);
  shape.functions = hl_new_zeros (guint32, (gsize)index.size + 1);
  for (guint32 i = 0; i < index.size; i++)
    {
      shape.parents[i] = index.keys[i].parent;
      shape.functions[i] = index.keys[i].first;
    }
  return shape;
}

static void
build_tree (HlProjection *self, const Shape *shape, const Sum *sums)
{
  const HlProfile *profile = self->profile;
  const HlFunctionMap *map = self->map;
  HlTreeNode *tree = self->tree = hl_new_zeros (HlTreeNode, (gsize)shape->n_nodes + 1);

  self->n_tree_nodes = shape->n_nodes;
  for (guint32 i = 0; i < shape->n_nodes; i++)
    tree[i] = (HlTreeNode){ shape->parents[i], shape->functions[i] };
  for (guint32 i = 0; i < profile->n_frames; i++)
    {
      guint32 owner = map->stack_owners[i], node = shape->node_of[i];

      if (sums[i].calls > 0 && map->visible_frames[i] == i
          && hl_function_map_get_caller (map, profile, i) == profile->frames[i].caller)
        tree[node].calls += sums[i].calls;
      if (sums[i].samples == 0)
        continue;
      tree[node].total = hl_cost_add (tree[node].total, sums[i].cost);
      tree[node].samples = hl_cost_add (tree[node].samples, sums[i].samples);
      self->self[owner] = hl_cost_add (self->self[owner], sums[i].cost);
      self->total = hl_cost_add (self->total, sums[i].cost);
    }

  for (guint32 i = self->n_tree_nodes; i-- > 0;)
    if (self->tree[i].parent != HL_NONE)
      {
        HlTreeNode *parent = &self->tree[self->tree[i].parent];

        parent->total = hl_cost_add (parent->total, self->tree[i].total);
        parent->samples = hl_cost_add (parent->samples, self->tree[i].samples);
      }
}

static void
sum_functions (HlProjection *self, const guint32 *parents, const guint32 *functions)
{
  g_autofree guint8 *is_outermost
      = hl_forest_flag_outermost (parents, functions, self->n_tree_nodes, self->n_functions);

  self->samples = g_new0 (guint64, (gsize)self->n_functions + 1);
  for (guint32 i = 0; i < self->n_tree_nodes; i++)
    {
      guint32 function = functions[i];

      if (parents[i] == HL_NONE)
        {
          self->n_samples = hl_cost_add (self->n_samples, self->tree[i].samples);
          self->called[function] += self->tree[i].calls;
        }
      if (!is_outermost[i])
        continue;
      self->flags[function] |= HL_FUNCTION_PRESENT;
      self->inclusive[function] = hl_cost_add (self->inclusive[function], self->tree[i].total);
      self->samples[function] = hl_cost_add (self->samples[function], self->tree[i].samples);
    }
  if (hl_profile_has_caveat (self->profile, HL_CAVEAT_PRUNED_CALLERS))
    for (guint32 i = 0; i < self->n_functions; i++)
      if (self->flags[i] != 0 && !self->functions[i].is_other && self->inclusive[i] < self->total)
        self->flags[i] |= HL_FUNCTION_LOWER_BOUND;
}

static void
sum_arcs (const HlProjection *self, const guint32 *parents, const guint32 *functions, GArray *arcs)
{
  g_autofree guint32 *arc_of = hl_new_zeros (guint32, (gsize)self->n_tree_nodes + 1);
  g_autofree guint8 *is_outermost = NULL;
  g_auto (HlIndexTable) pairs = { 0 };

  for (guint32 i = 0; i < self->n_tree_nodes; i++)
    {
      HlArc arc = { parents[i] != HL_NONE ? functions[parents[i]] : HL_NONE, functions[i] };

      arc_of[i] = parents[i] != HL_NONE ? hl_index_table_intern (&pairs, arc.caller, arc.callee)
                                        : HL_NONE;
      if (arc_of[i] == arcs->len)
        g_array_append_val (arcs, arc);
      if (arc_of[i] != HL_NONE && self->tree[i].calls > 0)
        g_array_index (arcs, HlArc, arc_of[i]).count += self->tree[i].calls;
    }
  is_outermost = hl_forest_flag_outermost (parents, arc_of, self->n_tree_nodes, arcs->len);

  for (guint32 i = 0; i < self->n_tree_nodes; i++)
    if (is_outermost[i])
      {
        HlArc *arc = &g_array_index (arcs, HlArc, arc_of[i]);

        arc->cost = hl_cost_add (arc->cost, self->tree[i].total);
        if (self->counts_samples)
          arc->count = hl_cost_add (arc->count, self->tree[i].samples);
      }
}

void
hl_call_tree_project (HlProjection *projection, GArray *arcs, GCancellable *cancellable)
{
  g_autofree Sum *sums = sum_by_frame (projection, cancellable);
  Shape shape = find_shape (projection, sums);
  g_autofree guint32 *parents = shape.parents;
  g_autofree guint32 *functions = shape.functions;

  build_tree (projection, &shape, sums);
  g_free (shape.node_of);
  g_clear_pointer (&sums, g_free);
  sum_functions (projection, parents, functions);
  sum_arcs (projection, parents, functions, arcs);
}
