#include "analysis/stacks/hl-flame.h"

#include "analysis/stacks/hl-flame-split.h"
#include "analysis/hl-function-order.h"

/* Narrower frames are merged: they would be less than a pixel on a wide screen. */
#define MIN_WIDTH (1.0 / 1500)
#define MAX_START_FRAMES 16

/* The pieces of one function under one frame. */
typedef struct
{
  HlFlameFrame frame;
  guint first_piece;
  guint n_pieces;
} Child;

/* A frame whose children are being divided in turn. */
typedef struct
{
  guint32 frame;
  GArray *pieces;   /* HlFlamePiece, by function */
  GArray *children; /* Child, widest first */
  guint next;
} Level;

typedef struct
{
  HlFlame *flame;
  HlFlameSplitter splitters[2]; /* by is_base */
  guint32 *is_open;             /* by function: how often it is on the way to the current frame */
  GArray *frames;
  double whole; /* the zoomed frame's costs */
  gboolean folds_start;
} Builder;

static int
compare_pieces (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const HlFlamePiece *)a)->function, ((const HlFlamePiece *)b)->function);
}

static double
get_extent (const HlFlameFrame *frame)
{
  return frame->cost + frame->base_cost;
}

static int
compare_children (gconstpointer a, gconstpointer b, gpointer data)
{
  const HlProjection *projection = data;
  const HlFlameFrame *first = &((const Child *)a)->frame;
  const HlFlameFrame *second = &((const Child *)b)->frame;
  int order = HL_COMPARE (get_extent (second), get_extent (first));

  return order != 0 ? order
                    : hl_function_compare (&projection->functions[first->function],
                                           &projection->functions[second->function]);
}

static void
add_to_frame (const Builder *self, HlFlameFrame *frame, const HlFlamePiece *piece)
{
  if (piece->is_base)
    frame->base_cost += piece->cost * self->flame->projection->base_scale;
  else
    frame->cost += piece->cost;
  frame->is_estimate |= piece->is_estimate;
}

/* Replaces the start-up frames among the root's PIECES by what they call. */
static void
fold_start (const Builder *self, GArray *pieces)
{
  g_autoptr (GArray) above = g_array_new (FALSE, FALSE, sizeof (HlFlamePiece));
  gboolean has_folded = TRUE;

  for (guint depth = 1; depth <= MAX_START_FRAMES && has_folded; depth++)
    {
      g_array_append_vals (g_array_set_size (above, 0), pieces->data, pieces->len);
      g_array_set_size (pieces, 0);
      has_folded = FALSE;
      for (guint i = 0; i < above->len; i++)
        {
          const HlFlamePiece *piece = &g_array_index (above, HlFlamePiece, i);
          const HlFlameSplitter *splitter = &self->splitters[piece->is_base];

          if (hl_projection_only_starts (splitter->projection, piece->function))
            {
              hl_flame_splitter_split (splitter, piece, depth, self->is_open, pieces);
              self->flame->has_folded_start = has_folded = TRUE;
            }
          else
            g_array_append_vals (pieces, piece, 1);
        }
    }
}

/* The children, in no order yet, of the frame that is made of PIECES. */
static Level
divide (const Builder *self, const HlFlamePiece *pieces, guint n_pieces, guint depth)
{
  Level level = {
    .pieces = g_array_new (FALSE, FALSE, sizeof (HlFlamePiece)),
    .children = g_array_new (FALSE, TRUE, sizeof (Child)),
  };
  Child *child = NULL;

  for (guint i = 0; i < n_pieces; i++)
    hl_flame_splitter_split (&self->splitters[pieces[i].is_base], &pieces[i], depth, self->is_open,
                             level.pieces);
  if (depth == 0 && self->folds_start)
    fold_start (self, level.pieces);
  g_array_sort (level.pieces, compare_pieces);

  for (guint i = 0; i < level.pieces->len; i++)
    {
      const HlFlamePiece *piece = &g_array_index (level.pieces, HlFlamePiece, i);

      if (child == NULL || child->frame.function != piece->function)
        {
          g_array_set_size (level.children, level.children->len + 1);
          child = &g_array_index (level.children, Child, level.children->len - 1);
          child->frame = (HlFlameFrame){ HL_FLAME_FUNCTION, piece->function };
          child->first_piece = i;
        }
      child->n_pieces++;
      add_to_frame (self, &child->frame, piece);
    }
  return level;
}

static Level
divide_child (const Builder *self, const Level *level, const Child *child, guint depth)
{
  self->is_open[child->frame.function]++;
  return divide (self, &g_array_index (level->pieces, HlFlamePiece, child->first_piece),
                 child->n_pieces, depth);
}

static void
clear_level (gpointer data)
{
  Level *level = data;

  g_array_unref (level->pieces);
  g_array_unref (level->children);
}

static HlFlameFrame *
get_frame (const Builder *self, guint32 index)
{
  return &g_array_index (self->frames, HlFlameFrame, index);
}

/* Appends FRAME as the last child of PARENT. */
static void
place (Builder *self, guint32 parent, HlFlameFrame frame, double width)
{
  HlFlameFrame *above = get_frame (self, parent);
  const HlFlameFrame *last = get_frame (self, self->frames->len - 1);

  frame.parent = parent;
  frame.row = above->row + 1;
  frame.x = above->n_children == 0 ? above->x : last->x + last->width;
  frame.width = width;
  if (above->n_children++ == 0)
    above->first_child = self->frames->len;
  self->flame->n_rows = MAX (self->flame->n_rows, frame.row + 1);
  self->flame->has_estimates |= frame.is_estimate;
  g_array_append_val (self->frames, frame);
}

/* Gives the children of LEVEL their frames, and keeps only those that are wide enough. */
static void
place_children (Builder *self, Level *level)
{
  HlFlameFrame others = { HL_FLAME_OTHERS };
  guint n_wide = 0;

  for (guint i = 0; i < level->children->len; i++)
    {
      Child child = g_array_index (level->children, Child, i);

      if (get_extent (&child.frame) >= MIN_WIDTH * self->whole)
        {
          g_array_index (level->children, Child, n_wide++) = child;
          continue;
        }
      others.function++;
      others.cost += child.frame.cost;
      others.base_cost += child.frame.base_cost;
      others.is_estimate |= child.frame.is_estimate;
    }
  g_array_set_size (level->children, n_wide);
  g_array_sort_with_data (level->children, compare_children, self->flame->projection);

  for (guint i = 0; i < n_wide; i++)
    {
      const HlFlameFrame *frame = &g_array_index (level->children, Child, i).frame;

      place (self, level->frame, *frame, get_extent (frame) / self->whole);
    }
  if (others.function > 0)
    place (self, level->frame, others, get_extent (&others) / self->whole);
}

/* Follows PATH from the root, and gives the level of the frame where it ends. */
static Level
descend (Builder *self, const GArray *path)
{
  HlFlame *flame = self->flame;
  const HlProjection *base = flame->projection->base;
  HlFlamePiece roots[] = {
    { HL_NONE, HL_NONE, (double)flame->projection->total },
    { HL_NONE, HL_NONE, base != NULL ? (double)base->total : 0, FALSE, TRUE },
  };
  HlFlameFrame root = { HL_FLAME_ROOT, HL_NONE, HL_NONE, .width = 1 };
  g_autoptr (GArray) ancestors = g_array_new (FALSE, FALSE, sizeof (HlFlameFrame));
  Level level = divide (self, roots, base != NULL ? 2 : 1, 0);

  for (guint i = 0; i < (base != NULL ? 2 : 1); i++)
    add_to_frame (self, &root, &roots[i]);
  g_array_append_val (self->frames, root);

  for (guint i = 0; path != NULL && i < path->len && i == ancestors->len; i++)
    for (guint j = 0; j < level.children->len; j++)
      {
        const Child *child = &g_array_index (level.children, Child, j);
        Level below;

        if (child->frame.function != g_array_index (path, guint32, i))
          continue;
        g_array_append_val (ancestors, child->frame);
        g_array_append_val (flame->path, child->frame.function);
        below = divide_child (self, &level, child, i + 1);
        clear_level (&level);
        level = below;
        break;
      }

  for (guint i = ancestors->len - MIN (ancestors->len, HL_FLAME_MAX_ANCESTORS); i < ancestors->len;
       i++)
    place (self, flame->zoomed++, g_array_index (ancestors, HlFlameFrame, i), 1);
  self->whole = get_extent (get_frame (self, flame->zoomed));
  level.frame = flame->zoomed;
  return level;
}

static void
build (Builder *self, const GArray *path, GCancellable *cancellable)
{
  g_autoptr (GArray) levels = g_array_new (FALSE, FALSE, sizeof (Level));
  Level top = descend (self, path);

  g_array_set_clear_func (levels, clear_level);
  place_children (self, &top);
  g_array_append_val (levels, top);

  while (levels->len > 0 && !g_cancellable_is_cancelled (cancellable))
    {
      Level *level = &g_array_index (levels, Level, levels->len - 1);
      const HlFlameFrame *frame = get_frame (self, level->frame);
      Level below;

      if (level->next == level->children->len)
        {
          if (frame->kind == HL_FLAME_FUNCTION)
            self->is_open[frame->function]--;
          g_array_set_size (levels, levels->len - 1);
          continue;
        }

      below = divide_child (self, level, &g_array_index (level->children, Child, level->next),
                            self->flame->path->len + levels->len);
      below.frame = frame->first_child + level->next++;
      if (levels->len == HL_FLAME_MAX_ROWS)
        {
          get_frame (self, below.frame)->is_cut = below.children->len > 0;
          g_array_set_size (below.children, 0);
        }
      place_children (self, &below);
      g_array_append_val (levels, below);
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
  g_autofree guint32 *is_open = g_new0 (guint32, projection->n_functions + 1);
  Builder builder = {
    .flame = self,
    .is_open = is_open,
    .folds_start = flags == HL_FLAME_FOLD_START
                   && !hl_profile_has_caveat (projection->profile, HL_CAVEAT_SHALLOW_CALLS),
    .frames = g_array_new (FALSE, FALSE, sizeof (HlFlameFrame)),
  };

  self->projection = hl_projection_ref (projection);
  self->is_bottom_up = is_bottom_up;
  self->path = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->n_rows = 1;

  hl_flame_splitter_init (&builder.splitters[0], projection, is_bottom_up, FALSE);
  if (projection->base != NULL)
    hl_flame_splitter_init (&builder.splitters[1], projection->base, is_bottom_up, TRUE);
  build (&builder, path, cancellable);
  hl_flame_splitter_clear (&builder.splitters[0]);
  hl_flame_splitter_clear (&builder.splitters[1]);

  self->n_frames = builder.frames->len;
  self->frames = (HlFlameFrame *)(gpointer)g_array_free (builder.frames, FALSE);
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
      frame->is_cut |= frame->row == last_row && frame->n_children > 0;
      if (frame->row == last_row)
        frame->n_children = 0;
    }
}

GArray *
hl_flame_get_path (const HlFlame *self, guint32 frame)
{
  GArray *path = g_array_copy (self->path);

  if (self->frames[frame].kind == HL_FLAME_OTHERS)
    frame = self->frames[frame].parent;
  g_array_set_size (path, frame == 0 ? 0 : path->len + self->frames[frame].row - self->zoomed);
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
