/* Numbers the nodes of a tree from 0, each known by its parent and a key. Going down a stack in a
 * hash table misses the cache at every step. Here a node lists its first children itself and has a
 * table of its own for the others, so that what was added together lies together. A zeroed table is
 * empty. */

#pragma once

#include "base/hl-index-table.h"

#define HL_N_NEAR_CHILDREN 3
#define HL_N_TREE_ORDERS 32

typedef struct
{
  guint64 second;
  guint32 first;
  guint32 parent; /* HL_NONE for a root */

  /*< private >*/
  guint32 children[HL_N_NEAR_CHILDREN]; /* if it has a table, the last is where that starts */
  guint32 tags; /* a byte for each child, no two alike, or 0; on top, the order of its table */
} HlTreeKey;

typedef struct
{
  HlTreeKey *keys; /* by node */
  guint32 size;

  /*< private >*/
  gsize room;
  gpointer block;
  HlTreeKey roots;
  struct _HlTreeSlot *slots; /* of all tables */
  gpointer slot_block;
  gsize n_slots;
  gsize slot_room;
  guint32 outgrown[HL_N_TREE_ORDERS]; /* by order: a list of free tables; plus 1 */
} HlTreeTable;

void hl_tree_table_clear (HlTreeTable *self);
/* For a node that its parent does not list. */
guint32 hl_tree_table_intern_far (HlTreeTable *self, guint32 parent, guint32 first, guint64 second);

static inline guint32
hl_tree_table_get_tag (guint32 first, guint64 second)
{
  return (guint32)(hl_hash_mix ((guint64)first << 24, second) >> 56) | 0x80;
}

/* The top bit of the lowest byte of TAGS that is TAG, and perhaps some above it; or else 0. */
static inline guint32
hl_tree_table_match (guint32 tags, guint32 tag)
{
  tags ^= tag * 0x010101;
  return (tags - 0x010101) & ~tags & 0x808080;
}

/* A new node gets the index that was the table's size. */
static inline guint32
hl_tree_table_intern (HlTreeTable *self, guint32 parent, guint32 first, guint64 second)
{
  guint32 match = parent < self->size ? hl_tree_table_match (self->keys[parent].tags,
                                                             hl_tree_table_get_tag (first, second))
                                      : 0;

  if (match != 0)
    {
      guint32 child = self->keys[parent].children[__builtin_ctz (match) / 8];

      if (G_LIKELY (self->keys[child].first == first && self->keys[child].second == second))
        return child;
    }
  return hl_tree_table_intern_far (self, parent, first, second);
}

/* Makes it cheaper to find the children that NODE lists. */
G_ALWAYS_INLINE static inline void
hl_tree_table_prefetch_children (const HlTreeTable *self, guint32 node)
{
  for (guint i = 0; i < HL_N_NEAR_CHILDREN; i++)
    __builtin_prefetch (&self->keys[self->keys[node].children[i]]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlTreeTable, hl_tree_table_clear)
