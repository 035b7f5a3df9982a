/* Projects samples. With stacks nothing is an estimate: a function's inclusive cost, and an arc's,
 * is that of the samples whose stack holds it, each counted once. */

#include "analysis/hl-call-tree.h"

#include "analysis/hl-frame-sums.h"
#include "analysis/hl-tree-shape.h"
#include "base/hl-memory.h"
#include "base/hl-parallel.h"

typedef struct
{
  HlProjection *projection;
  HlTreeShape *shape;
  const guint8 *counts; /* by track */
  guint8 *is_reached;   /* by node of the shape */
  GCancellable *cancellable;
} Builder;

static void
add_samples (const HlTrack *track, const HlFrameSum *sums, gsize n_sums, gpointer data)
{
  const Builder *self = data;
  HlTreeNode *tree = self->projection->tree;
  const guint32 *node_of = self->shape->node_of;

  for (gsize i = 0; i < n_sums; i++)
    __builtin_prefetch (&tree[node_of[sums[i].frame]]);
  for (const HlFrameSum *sum = sums; sum < sums + n_sums; sum++)
    {
      HlTreeNode *node = &tree[node_of[sum->frame]];

      node->total = hl_cost_add (node->total, sum->cost);
      node->samples = hl_cost_add (node->samples, sum->samples);
    }
}

/* A call of a hidden function, or one that was collapsed, is not counted. */
static void
add_entries (const HlTrack *track, const HlFrameSum *sums, gsize n_sums, gpointer data)
{
  const Builder *self = data;
  const HlFunctionMap *map = self->projection->map;

  for (gsize i = 0; i < n_sums; i++)
    __builtin_prefetch (&self->projection->tree[self->shape->node_of[sums[i].frame]].calls);
  for (const HlFrameSum *sum = sums; sum < sums + n_sums; sum++)
    {
      guint32 frame = sum->frame, node = self->shape->node_of[frame];

      if (map->visible_frames[frame] != HL_NONE)
        self->is_reached[node] = TRUE;
      if (map->visible_frames[frame] == frame
          && (map->callers == NULL
              || map->callers[frame] == self->projection->profile->frames[frame].caller))
        hl_costs_add (&self->projection->tree[node].calls, &sum->samples, 1);
    }
}

/* Samples and entries fill different members. */
static void
add_tracks (Builder *self, gboolean has_entries)
{
  const HlProfile *profile = self->projection->profile;

  for (guint32 i = 0; i < profile->n_tracks && !g_cancellable_is_cancelled (self->cancellable); i++)
    if (self->counts[i] && !profile->tracks[i].has_entries == !has_entries)
      hl_projection_foreach_sum (self->projection, i, has_entries ? add_entries : add_samples,
                                 self);
}

static void
build_part (guint part, guint worker, gpointer data)
{
  Builder *self = data;

  if (part == 1)
    hl_tree_shape_finish (self->shape, self->projection->n_functions);
  else
    add_tracks (self, part == 0);
}

/* Gives every node of the shape the sums of its callees. */
static void
add_callees (Builder *self)
{
  HlProjection *projection = self->projection;
  const HlTreeShape *shape = self->shape;
  HlTreeNode *tree = projection->tree;

  for (guint32 i = 0; i < shape->n_nodes; i++)
    hl_costs_add (&projection->self[shape->functions[i]], &tree[i].total, 1);
  for (guint32 i = shape->n_nodes; i-- > 0;)
    {
      guint32 parent = shape->parents[i];

      self->is_reached[i] |= tree[i].samples > 0;
      if (parent == HL_NONE || !self->is_reached[i])
        continue;
      self->is_reached[parent] = TRUE;
      tree[parent].total = hl_cost_add (tree[parent].total, tree[i].total);
      tree[parent].samples = hl_cost_add (tree[parent].samples, tree[i].samples);
    }
}

static void
add_to_function (HlProjection *self, const HlTreeNode *node, gboolean is_outermost)
{
  guint32 function = node->function;

  if (node->parent == HL_NONE)
    {
      self->total = hl_cost_add (self->total, node->total);
      self->n_samples = hl_cost_add (self->n_samples, node->samples);
      self->called[function] += node->calls;
    }
  if (!is_outermost)
    return;
  self->flags[function] |= HL_FUNCTION_PRESENT;
  self->inclusive[function] = hl_cost_add (self->inclusive[function], node->total);
  self->samples[function] = hl_cost_add (self->samples[function], node->samples);
}

static void
add_to_arc (const HlProjection *self, HlArc *arc, const HlTreeNode *node, gboolean is_outermost)
{
  arc->count += node->calls;
  if (!is_outermost)
    return;
  arc->cost = hl_cost_add (arc->cost, node->total);
  if (self->counts_samples)
    arc->count = hl_cost_add (arc->count, node->samples);
}

/* Leaves in the tree the nodes that are reached, and sums those. */
static void
sum_nodes (const Builder *self, GArray *arcs)
{
  HlProjection *projection = self->projection;
  const HlTreeShape *shape = self->shape;
  g_autofree guint32 *moved = hl_new_zeros (guint32, (gsize)shape->n_nodes + 1);
  g_autofree guint32 *arc_of = g_new0 (guint32, (gsize)shape->arcs.size + 1); /* plus 1 */
  guint32 n_kept = 0;

  for (guint32 i = 0; i < shape->n_nodes; i++)
    {
      HlTreeNode *node = &projection->tree[n_kept];
      guint32 arc = shape->arc_of[i];

      if (!self->is_reached[i])
        continue;
      if (n_kept < i)
        *node = projection->tree[i];
      node->parent = arc != HL_NONE ? moved[shape->parents[i]] : HL_NONE;
      node->function = shape->functions[i];
      moved[i] = n_kept++;
      add_to_function (projection, node, shape->function_is_outermost[i]);
      if (arc == HL_NONE)
        continue;
      if (arc_of[arc] == 0)
        arc_of[arc] = g_array_append_vals (
                          arcs, &(HlArc){ shape->functions[shape->parents[i]], node->function }, 1)
                          ->len;
      add_to_arc (projection, &g_array_index (arcs, HlArc, arc_of[arc] - 1), node,
                  shape->arc_is_outermost[i]);
    }
  projection->n_tree_nodes = n_kept;
  projection->tree = g_renew (HlTreeNode, projection->tree, (gsize)n_kept + 1);
}

void
hl_call_tree_project (HlProjection *projection, GArray *arcs, GCancellable *cancellable)
{
  const HlProfile *profile = projection->profile;
  HlTreeShape *shape = hl_function_map_get_shape (projection->map, profile);
  g_autofree guint8 *counts = g_new (guint8, (gsize)profile->n_tracks + 1);
  g_autofree guint8 *is_reached = g_new0 (guint8, (gsize)shape->n_nodes + 1);
  Builder builder = { projection, shape, counts, is_reached, cancellable };

  projection->counts_samples = !projection->event->shares_time
                               && !hl_profile_has_caveat (profile, HL_CAVEAT_UNCOUNTED_SAMPLES)
                               && !hl_profile_has (profile, HL_HAS_SPAN_CALLS);
  for (guint32 i = 0; i < profile->n_tracks; i++)
    {
      counts[i] = projection->kept_tracks[i] && hl_projection_prices_track (projection, i);
      projection->counts_samples &= !(counts[i] && profile->tracks[i].is_uncounted);
    }
  hl_projection_prepare_sums (projection, counts, cancellable);
  projection->tree = hl_new_zeros (HlTreeNode, (gsize)shape->n_nodes + 1);
  hl_parallel_for (3, 2 * (guint64)shape->n_nodes, build_part, &builder);
  add_callees (&builder);
  projection->samples = g_new0 (guint64, (gsize)projection->n_functions + 1);
  sum_nodes (&builder, arcs);

  if (hl_profile_has_caveat (profile, HL_CAVEAT_PRUNED_CALLERS))
    for (guint32 i = 0; i < projection->n_functions; i++)
      if (projection->flags[i] != 0 && !projection->functions[i].is_other
          && projection->inclusive[i] < projection->total)
        projection->flags[i] |= HL_FUNCTION_LOWER_BOUND;
}
