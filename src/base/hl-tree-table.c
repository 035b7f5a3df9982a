#include "base/hl-tree-table.h"

#include <string.h>

#include "base/hl-memory.h"

#define FIRST_ROOM 16
#define KEYS_PER_PREFAULT 4096

void
hl_tree_table_clear (HlTreeTable *self)
{
  g_free (self->block);
  hl_index_table_clear (&self->far);
  g_clear_pointer (&self->far_nodes, g_array_unref);
  *self = (HlTreeTable){ 0 };
}

/* The keys are aligned, so that none lies in two cache lines. */
static void
grow (HlTreeTable *self)
{
  gsize offset = (guintptr)self->keys - (guintptr)self->block;
  char *block;

  self->room = MAX (2 * self->room, FIRST_ROOM);
  self->block = block = g_realloc_n (self->block, self->room + 1, sizeof (HlTreeKey));
  self->keys = (gpointer)(block + -(guintptr)block % sizeof (HlTreeKey));
  if ((char *)self->keys != block + offset)
    memmove (self->keys, block + offset, self->size * sizeof (HlTreeKey));
}

static guint32
append (HlTreeTable *self, guint32 parent, guint32 first, guint64 second)
{
  if (self->size == self->room)
    grow (self);
  if (self->size > 0 && self->size % KEYS_PER_PREFAULT == 0)
    hl_prefault (self->keys + self->size, KEYS_PER_PREFAULT * sizeof (HlTreeKey));
  self->keys[self->size] = (HlTreeKey){ second, first, parent };
  return self->size++;
}

guint32
hl_tree_table_intern_far (HlTreeTable *self, guint32 parent, guint32 first, guint64 second)
{
  guint32 index;

  if (parent != HL_NONE)
    {
      HlTreeKey *key = &self->keys[parent];
      guint32 tag = hl_tree_table_get_tag (first, second);
      guint32 vacant = hl_tree_table_match (key->tags, 0);

      if (vacant != 0 && hl_tree_table_match (key->tags, tag) == 0)
        {
          key->children[__builtin_ctz (vacant) / 8] = self->size;
          key->tags |= tag << (__builtin_ctz (vacant) - 7);
          return append (self, parent, first, second);
        }
    }
  index = hl_index_table_intern (&self->far, hl_pair (parent, first), second);
  self->far_nodes = self->far_nodes ?: g_array_new (FALSE, FALSE, sizeof (guint32));
  if (index == self->far_nodes->len)
    g_array_append_vals (self->far_nodes, &(guint32){ append (self, parent, first, second) }, 1);
  return g_array_index (self->far_nodes, guint32, index);
}
