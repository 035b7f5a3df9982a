#include "analysis/hl-tree-walk.h"

void
hl_tree_index_init (HlTreeIndex *self, const HlProjection *projection)
{
  guint32 n_nodes = projection->n_tree_nodes;

  self->nodes = projection->tree;
  self->first_root = HL_NONE;
  self->first_child = g_new (guint32, n_nodes);
  self->next_sibling = g_new (guint32, n_nodes);
  self->self = g_new (HlCost, n_nodes);

  for (guint32 i = 0; i < n_nodes; i++)
    {
      guint32 parent = self->nodes[i].parent;
      guint32 *first = parent == HL_NONE ? &self->first_root : &self->first_child[parent];

      self->first_child[i] = HL_NONE;
      self->next_sibling[i] = *first;
      *first = i;
      self->self[i] = self->nodes[i].total;
      if (parent != HL_NONE)
        self->self[parent] -= MIN (self->self[parent], self->nodes[i].total);
    }
}

void
hl_tree_index_clear (HlTreeIndex *self)
{
  g_clear_pointer (&self->first_child, g_free);
  g_clear_pointer (&self->next_sibling, g_free);
  g_clear_pointer (&self->self, g_free);
}

gboolean
hl_tree_walk_next (HlTreeWalk *self)
{
  const HlTreeIndex *index = self->index;
  guint32 node = self->node;
  guint32 next;

  if (node == HL_NONE)
    {
      self->node = index->first_root;
      return self->node != HL_NONE;
    }

  next = self->is_leaving ? index->next_sibling[node] : index->first_child[node];
  if (next != HL_NONE)
    self->node = next;
  else if (self->is_leaving)
    self->node = index->nodes[node].parent;
  self->is_leaving = next == HL_NONE;
  return self->node != HL_NONE;
}
