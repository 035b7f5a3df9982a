#include "analysis/stacks/hl-time-paths.h"

#include "analysis/hl-function-map.h"
#include "analysis/stacks/hl-flame-split.h"
#include "analysis/stacks/hl-flame.h"
#include "base/hl-tree-table.h"

typedef struct
{
  HlTimePaths *result;
  const HlProjection *projection;
  HlTreeTable index;
} Lister;

static guint32
extend_path (Lister *self, guint32 parent, guint32 f)
{
  const HlProjection *projection = self->projection;
  HlTimePaths *result = self->result;
  guint16 depth = (guint16)(result->paths[parent].depth + 1);
  guint32 path;

  if (depth > HL_FLAME_MAX_ROWS)
    {
      result->is_cut = TRUE;
      return parent;
    }
  path = hl_tree_table_intern (&self->index, parent - 1, f, 0) + 1;
  result->paths[path]
      = (HlTimePath){ parent, f, depth,
                      depth == 1 && projection->first_callee[f] == projection->first_callee[f + 1]
                          && projection->first_caller[f] == projection->first_caller[f + 1] };
  result->depth = MAX (result->depth, depth);
  return path;
}

void
hl_time_paths_init (HlTimePaths *self, const HlProjection *projection, gboolean folds_start)
{
  const HlFunctionMap *map = projection->map;
  guint32 n_frames = projection->profile->n_frames;
  Lister lister = { self, projection };

  *self = (HlTimePaths){ g_new0 (HlTimePath, (gsize)n_frames + 1),
                         g_new0 (guint32, (gsize)n_frames + 1) };
  for (guint32 i = 0; i < n_frames; i++)
    {
      guint32 caller = hl_projection_get_caller (projection, i);
      guint32 path = caller != HL_NONE ? self->of_frame[caller] : 0;

      if (map->visible_frames[i] == i
          && !(path == 0 && folds_start
               && hl_projection_only_starts (projection, map->stack_owners[i])))
        path = extend_path (&lister, path, map->stack_owners[i]);
      self->of_frame[i] = path;
    }
  for (guint32 i = 0; i < n_frames; i++)
    if (self->of_frame[i] == 0)
      self->of_frame[i] = extend_path (&lister, 0, map->stack_owners[i]);
  hl_tree_table_clear (&lister.index);
}

void
hl_time_paths_clear (HlTimePaths *self)
{
  g_free (self->paths);
  g_free (self->of_frame);
}
