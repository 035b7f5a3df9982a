#include "base/hl-tree-table.h"

#include <string.h>

#include "base/hl-memory.h"

#define FIRST_ROOM 16
#define KEYS_PER_PREFAULT 4096

typedef struct _HlTreeSlot
{
  guint32 hash;
  guint32 node; /* plus 1, or 0 when free */
} Slot;

void
hl_tree_table_clear (HlTreeTable *self)
{
  g_free (self->block);
  g_free (self->far);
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

static void
grow_far (HlTreeTable *self)
{
  g_autofree Slot *old = self->far;
  gsize n_old = old != NULL ? (gsize)self->mask + 1 : 0, n_slots = MAX (2 * n_old, FIRST_ROOM);

  self->far = hl_new_zeros (Slot, n_slots);
  self->mask = (guint32)(n_slots - 1);
  for (gsize i = 0; i < n_old; i++)
    {
      guint32 at = old[i].hash;

      while (old[i].node != 0 && self->far[at & self->mask].node != 0)
        at++;
      if (old[i].node != 0)
        self->far[at & self->mask] = old[i];
    }
}

static guint32
intern_hashed (HlTreeTable *self, guint32 parent, guint32 first, guint64 second)
{
  /* The address varies from run to run, so no file can be made to collide. */
  guint32 hash
      = (guint32)hl_hash_mix (hl_hash_mix ((guintptr)grow_far, hl_pair (parent, first)), second);

  if (G_UNLIKELY (self->n_far >= self->mask / 2))
    grow_far (self);
  for (guint32 at = hash;; at++)
    {
      Slot *slot = &self->far[at & self->mask];
      const HlTreeKey *key;

      if (slot->node == 0)
        {
          *slot = (Slot){ hash, self->size + 1 };
          self->n_far++;
          return append (self, parent, first, second);
        }
      key = &self->keys[slot->node - 1];
      if (slot->hash == hash && key->parent == parent && key->first == first
          && key->second == second)
        return slot->node - 1;
    }
}

guint32
hl_tree_table_intern_far (HlTreeTable *self, guint32 parent, guint32 first, guint64 second)
{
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
  return intern_hashed (self, parent, first, second);
}
