#include "analysis/stacks/hl-flame.h"

#include "analysis/stacks/hl-path-tree.h"

/* Narrower frames are merged: they would be less than a pixel on a wide screen. */
#define MIN_WIDTH (1.0 / 1500)
/* A graph of no more rows is seen whole, and has no chain folded. */
#define SHALLOW_ROWS 20
#define MIN_FOLDED_FRAMES 3
/* The share of its cost that a frame of a chain passes on, and that the whole chain does. */
#define PASSED_BY_FRAME 0.97
#define PASSED_BY_CHAIN 0.9

typedef struct
{
  HlFlame *flame;
  HlPathTree *tree;
  GArray *frames;
  GArray *nodes; /* guint32, by frame; HL_NONE for others */
  double whole;  /* the zoomed frame's costs */
} Builder;

static double
get_extent (const HlFlameFrame *frame)
{
  return frame->cost + frame->base_cost;
}

static HlFlameFrame *
get_frame (const Builder *self, guint32 index)
{
  return &g_array_index (self->frames, HlFlameFrame, index);
}

static HlFlameFrame
make_frame (const Builder *self, guint32 index)
{
  const HlPathNode *node = hl_path_tree_peek (self->tree, index);

  return (HlFlameFrame){ index != 0 ? HL_FLAME_FUNCTION : HL_FLAME_ROOT,
                         node->function,
                         HL_NONE,
                         .width = 1,
                         .cost = node->cost,
                         .base_cost = node->base_cost,
                         .is_estimate = node->is_estimate,
                         .has_only_moved = node->has_only_moved };
}

/* Appends FRAME as the last child of PARENT. */
static void
place (Builder *self, guint32 parent, guint32 node, HlFlameFrame frame)
{
  HlFlameFrame *above = get_frame (self, parent);
  const HlFlameFrame *last = get_frame (self, self->frames->len - 1);

  frame.parent = parent;
  frame.bar = self->frames->len;
  frame.row = frame.depth = above->depth + 1;
  frame.x = above->n_children == 0 ? above->x : last->x + last->width;
  frame.width = parent < self->flame->zoomed ? 1 : get_extent (&frame) / self->whole;
  if (above->n_children++ == 0)
    above->first_child = self->frames->len;
  self->flame->n_rows = MAX (self->flame->n_rows, frame.row + 1);
  self->flame->has_estimates |= frame.is_estimate;
  g_array_append_val (self->frames, frame);
  g_array_append_val (self->nodes, node);
}

static void
place_children (Builder *self, guint32 parent)
{
  HlPathNode node = *hl_path_tree_get (self->tree, g_array_index (self->nodes, guint32, parent));
  HlFlameFrame others = { HL_FLAME_OTHERS };

  if (get_frame (self, parent)->depth == self->flame->zoomed + HL_FLAME_MAX_ROWS)
    {
      get_frame (self, parent)->is_cut = node.n_children > 0;
      return;
    }
  for (guint32 i = node.first_child; i < node.first_child + node.n_children; i++)
    {
      HlFlameFrame frame = make_frame (self, i);

      if (get_extent (&frame) >= MIN_WIDTH * self->whole)
        {
          place (self, parent, i, frame);
          continue;
        }
      others.function++;
      others.cost += frame.cost;
      others.base_cost += frame.base_cost;
      others.is_estimate |= frame.is_estimate;
    }
  if (others.function > 0)
    place (self, parent, HL_NONE, others);
}

/* Follows PATH from the root, and places the frames that lead to its end. */
static void
descend (Builder *self, const GArray *path)
{
  g_autoptr (GArray) way = g_array_new (FALSE, FALSE, sizeof (guint32));
  HlFlameFrame root = make_frame (self, 0);
  guint32 node = 0;

  g_array_append_val (self->frames, root);
  g_array_append_val (self->nodes, node);
  for (guint i = 0; path != NULL && i < path->len; i++)
    {
      guint32 function = g_array_index (path, guint32, i);

      if ((node = hl_path_tree_find_child (self->tree, node, function)) == HL_NONE)
        break;
      g_array_append_val (way, node);
      g_array_append_val (self->flame->path, function);
    }
  for (guint i = way->len - MIN (way->len, HL_FLAME_MAX_ANCESTORS); i < way->len; i++)
    {
      node = g_array_index (way, guint32, i);
      place (self, self->flame->zoomed++, node, make_frame (self, node));
    }
  self->whole = get_extent (get_frame (self, self->flame->zoomed));
}

static gboolean
passes_cost_on (const HlFlameFrame *frames, guint32 index)
{
  const HlFlameFrame *frame = &frames[index], *child = &frames[frame->first_child];

  return frame->kind == HL_FLAME_FUNCTION && frame->n_children > 0
         && child->kind == HL_FLAME_FUNCTION
         && get_extent (child) >= PASSED_BY_FRAME * get_extent (frame);
}

static void
fold_chain (HlFlame *self, guint32 first)
{
  HlFlameFrame *frames = self->frames;
  guint32 n = 0;

  for (guint32 i = first;
       passes_cost_on (frames, i)
       && frames[frames[i].first_child].width >= PASSED_BY_CHAIN * frames[first].width;
       i = frames[i].first_child)
    n++;
  if (n < MIN_FOLDED_FRAMES)
    return;
  frames[first].n_folded = n;
  self->has_folded_chains = TRUE;
  for (guint32 i = first; n-- > 0; i = frames[i].first_child)
    frames[i].bar = first;
}

/* A chain keeps rows for the frame that starts it and for that in which its cost divides. What
 * branches off between them lies beside the latter. Zooming into a chain unfolds it. */
static void
fold_chains (HlFlame *self)
{
  HlFlameFrame *frames = self->frames;
  guint32 unfolded
      = self->zoomed > 0 && passes_cost_on (frames, self->zoomed - 1) ? self->zoomed : HL_NONE;

  self->n_rows = self->zoomed + 1;
  for (guint32 i = self->zoomed + 1; i < self->n_frames; i++)
    {
      guint32 parent = frames[i].parent;
      gboolean goes_on = i == frames[parent].first_child && passes_cost_on (frames, parent);

      if (goes_on && parent == unfolded)
        unfolded = i;
      else if (goes_on && frames[i].bar == i && frames[frames[parent].bar].n_folded == 0)
        fold_chain (self, i);
      frames[i].row = frames[parent].row + (frames[i].bar == i);
      self->n_rows = MAX (self->n_rows, frames[i].row + 1);
    }
}

HlFlame *
hl_flame_new (HlProjection *projection,
              HlFlameFlags flags,
              const GArray *path,
              GCancellable *cancellable)
{
  gboolean is_bottom_up = (flags & HL_FLAME_BOTTOM_UP) != 0;
  g_autoptr (HlFlame) self = g_atomic_rc_box_new0 (HlFlame);
  g_autoptr (HlPathTree) tree = hl_path_tree_new (projection, is_bottom_up, HL_NONE);
  g_autoptr (GArray) nodes = g_array_new (FALSE, FALSE, sizeof (guint32));
  Builder builder = { self, tree, g_array_new (FALSE, FALSE, sizeof (HlFlameFrame)), nodes };

  self->projection = hl_projection_ref (projection);
  self->is_bottom_up = is_bottom_up;
  self->path = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->n_rows = 1;
  self->has_folded_start = (flags & HL_FLAME_FOLD_START) && !is_bottom_up
                           && !hl_profile_has_caveat (projection->profile, HL_CAVEAT_SHALLOW_CALLS)
                           && hl_path_tree_fold_start (tree);

  descend (&builder, path);
  for (guint32 i = self->zoomed; i < nodes->len && !g_cancellable_is_cancelled (cancellable); i++)
    if (g_array_index (nodes, guint32, i) != HL_NONE)
      place_children (&builder, i);

  self->n_frames = builder.frames->len;
  self->frames = (HlFlameFrame *)(gpointer)g_array_free (builder.frames, FALSE);
  if ((flags & HL_FLAME_FOLD_CHAINS) && self->n_rows > SHALLOW_ROWS)
    fold_chains (self);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&self);
}

HlFlame *
hl_flame_ref (HlFlame *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_flame (gpointer data)
{
  HlFlame *self = data;

  hl_projection_unref (self->projection);
  g_array_unref (self->path);
  g_free (self->frames);
}

void
hl_flame_unref (HlFlame *self)
{
  g_atomic_rc_box_release_full (self, clear_flame);
}

void
hl_flame_cut (HlFlame *self, guint32 n_rows)
{
  g_autofree guint32 *kept_as = g_new0 (guint32, self->n_frames);
  guint32 last_row = self->zoomed + MIN (n_rows, HL_FLAME_MAX_ROWS), n_kept = 0;

  for (guint32 i = 0; i < self->n_frames; i++)
    if (self->frames[i].row <= last_row)
      self->frames[kept_as[i] = n_kept++] = self->frames[i];
  self->n_frames = n_kept;
  self->n_rows = MIN (self->n_rows, last_row + 1);

  for (HlFlameFrame *frame = self->frames; frame < self->frames + n_kept; frame++)
    {
      frame->parent = frame->parent != HL_NONE ? kept_as[frame->parent] : HL_NONE;
      frame->first_child = kept_as[frame->first_child];
      frame->bar = kept_as[frame->bar];
      frame->is_cut |= frame->row == last_row && frame->n_children > 0;
      /* Only a folded chain goes on in the same row. */
      if (frame->row == last_row)
        frame->n_children = MIN (frame->n_children, frame->first_child != 0);
    }
}

GArray *
hl_flame_get_path (const HlFlame *self, guint32 frame)
{
  GArray *path = g_array_copy (self->path);

  if (self->frames[frame].kind == HL_FLAME_OTHERS)
    frame = self->frames[frame].parent;
  g_array_set_size (path, frame == 0 ? 0 : path->len + self->frames[frame].depth - self->zoomed);
  for (guint at = path->len; frame > self->zoomed; frame = self->frames[frame].parent)
    g_array_index (path, guint32, --at) = self->frames[frame].function;
  return path;
}

guint32
hl_flame_find (const HlFlame *self, guint32 function)
{
  guint32 best = HL_NONE;

  for (guint32 i = 0; i < self->n_frames; i++)
    if (self->frames[i].kind == HL_FLAME_FUNCTION && self->frames[i].function == function
        && (best == HL_NONE || self->frames[i].width > self->frames[best].width))
      best = i;
  return best;
}
