#include "analysis/hl-tree-shape.h"

#include "base/hl-forest.h"
#include "base/hl-memory.h"
#include "base/hl-tree-table.h"

static void
free_shape (gpointer data)
{
  HlTreeShape *self = data;

  g_free (self->node_of);
  g_free (self->parents);
  g_free (self->functions);
  hl_index_table_clear (&self->arcs);
  g_free (self->arc_of);
  g_free (self->function_is_outermost);
  g_free (self->arc_is_outermost);
  g_free (self);
}

static HlTreeShape *
shape_new (const HlFunctionMap *map, const HlProfile *profile)
{
  HlTreeShape *self = g_new0 (HlTreeShape, 1);
  guint32 *node_of = self->node_of = hl_new_zeros (guint32, (gsize)profile->n_frames + 1);
  g_auto (HlTreeTable) index = { 0 };

  for (guint32 i = 0; i < profile->n_frames; i++)
    {
      guint32 caller = hl_function_map_get_caller (map, profile, i);

      node_of[i] = caller != HL_NONE ? node_of[caller] : HL_NONE;
      if (map->visible_frames[i] == i)
        node_of[i] = hl_tree_table_intern (&index, node_of[i], map->stack_owners[i], 0);
    }
  /* A stack that is hidden altogether is charged to its root. */
  for (guint32 i = 0; i < profile->n_frames; i++)
    if (G_UNLIKELY (node_of[i] == HL_NONE))
      node_of[i] = hl_tree_table_intern (&index, HL_NONE, map->stack_owners[i], 0);

  self->n_nodes = index.size;
  self->parents = hl_new_zeros (guint32, (gsize)index.size + 1);
  self->functions = hl_new_zeros (guint32, (gsize)index.size + 1);
  for (guint32 i = 0; i < index.size; i++)
    {
      self->parents[i] = index.keys[i].parent;
      self->functions[i] = index.keys[i].first;
    }
  return self;
}

HlTreeShape *
hl_function_map_get_shape (HlFunctionMap *map, const HlProfile *profile)
{
  if (g_once_init_enter (&map->shape))
    {
      map->free_shape = free_shape;
      g_once_init_leave (&map->shape, shape_new (map, profile));
    }
  return map->shape;
}

void
hl_tree_shape_finish (HlTreeShape *self, guint32 n_functions)
{
  g_auto (HlForest) forest = { 0 };

  if (!g_once_init_enter (&self->is_finished))
    return;
  self->arc_of = hl_new_zeros (guint32, (gsize)self->n_nodes + 1);
  for (guint32 i = 0; i < self->n_nodes; i++)
    self->arc_of[i] = self->parents[i] != HL_NONE ? hl_index_table_intern (
                          &self->arcs, self->functions[self->parents[i]], self->functions[i])
                                                  : HL_NONE;
  hl_forest_init (&forest, self->parents, self->n_nodes);
  self->function_is_outermost = hl_forest_flag (&forest, self->functions, n_functions);
  self->arc_is_outermost = hl_forest_flag (&forest, self->arc_of, self->arcs.size);
  g_once_init_leave (&self->is_finished, TRUE);
}
