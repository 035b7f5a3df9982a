#include "base/hl-tree-table.h"

#include <string.h>

#include "base/hl-memory.h"

#define FIRST_ROOM 16
#define CACHE_LINE 64
/* A table has 2^order slots, and starts at a multiple of the least number of them. */
#define LEAST_ORDER 3
#define ORDER_SHIFT 24
#define LAST (HL_N_NEAR_CHILDREN - 1)

typedef struct _HlTreeSlot
{
  guint32 hash;
  guint32 node; /* plus 1, or 0 when free */
} Slot;

void
hl_tree_table_clear (HlTreeTable *self)
{
  g_free (self->block);
  g_free (self->slot_block);
  *self = (HlTreeTable){ 0 };
}

/* Gives the new place of the USED bytes at START, at the start of a cache line in BLOCK. */
static gpointer
enlarge (gpointer *block, gconstpointer start, gsize used, gsize size)
{
  gsize offset = (guintptr)start - (guintptr)*block;
  char *bytes = *block = g_realloc (*block, size + CACHE_LINE);
  char *aligned = bytes + -(guintptr)bytes % CACHE_LINE;

  return aligned != bytes + offset ? memmove (aligned, bytes + offset, used) : aligned;
}

static inline guint32
append (HlTreeTable *self, guint32 parent, guint32 first, guint64 second)
{
  if (G_UNLIKELY (self->size == self->room))
    {
      self->room = MAX (2 * self->room, FIRST_ROOM);
      self->keys = enlarge (&self->block, self->keys, self->size * sizeof (HlTreeKey),
                            self->room * sizeof (HlTreeKey));
    }
  hl_prefault_ahead (self->keys, self->size * sizeof (HlTreeKey), sizeof (HlTreeKey),
                     self->room * sizeof (HlTreeKey));
  self->keys[self->size] = (HlTreeKey){ second, first, parent };
  return self->size++;
}

static inline Slot *
get_table (const HlTreeTable *self, guint32 start)
{
  return self->slots + ((gsize)start << LEAST_ORDER);
}

static guint32
make_table (HlTreeTable *self, guint order)
{
  gsize n_slots = (gsize)1 << order, end = self->n_slots + n_slots;
  guint32 start = self->outgrown[order] - 1;

  if (self->outgrown[order] != 0)
    self->outgrown[order] = get_table (self, start)->node;
  else
    {
      if (end > self->slot_room)
        {
          self->slot_room = MAX (2 * self->slot_room, (gsize)1 << g_bit_storage (end - 1));
          self->slots = enlarge (&self->slot_block, self->slots, self->n_slots * sizeof (Slot),
                                 self->slot_room * sizeof (Slot));
        }
      hl_prefault_ahead (self->slots, end * sizeof (Slot), n_slots * sizeof (Slot),
                         self->slot_room * sizeof (Slot));
      start = (guint32)(self->n_slots >> LEAST_ORDER);
      self->n_slots = end;
    }
  memset (get_table (self, start), 0, n_slots * sizeof (Slot));
  return start;
}

/* The address varies from run to run, so no file can be made to collide. */
static inline guint32
get_hash (guint32 first, guint64 second)
{
  return (guint32)hl_hash_mix (hl_hash_mix (hl_hash_mix ((guintptr)make_table, first), second), 0);
}

static void
place (Slot *table, guint order, Slot slot)
{
  guint32 at = slot.hash, mask = (1u << order) - 1;

  while (table[at & mask].node != 0)
    at++;
  table[at & mask] = slot;
}

/* Its last near child makes way. */
static void
add_table (HlTreeTable *self, HlTreeKey *owner)
{
  guint32 start = make_table (self, LEAST_ORDER), child = owner->children[LAST];

  if (owner->tags >> 8 * LAST != 0)
    place (get_table (self, start), LEAST_ORDER,
           (Slot){ get_hash (self->keys[child].first, self->keys[child].second), child + 1 });
  owner->children[LAST] = start;
  owner->tags = (owner->tags & ((1u << 8 * LAST) - 1)) | LEAST_ORDER << ORDER_SHIFT;
}

static void
double_table (HlTreeTable *self, HlTreeKey *owner)
{
  guint order = owner->tags >> ORDER_SHIFT;
  guint32 start = make_table (self, order + 1);
  Slot *old = get_table (self, owner->children[LAST]);

  for (gsize i = 0; i < (gsize)1 << order; i++)
    if (old[i].node != 0)
      place (get_table (self, start), order + 1, old[i]);
  old->node = self->outgrown[order];
  self->outgrown[order] = owner->children[LAST] + 1;
  owner->children[LAST] = start;
  owner->tags += 1 << ORDER_SHIFT;
}

static guint32
intern_hashed (HlTreeTable *self, HlTreeKey *owner, guint32 parent, guint32 first, guint64 second)
{
  guint32 hash = get_hash (first, second);

  for (;; double_table (self, owner))
    {
      guint order = owner->tags >> ORDER_SHIFT;
      Slot *table = get_table (self, owner->children[LAST]);

      /* So long a search tells that the table is full enough, without a count. */
      for (guint32 i = 0; i < 3 * order; i++)
        {
          Slot *slot = &table[(hash + i) & ((1u << order) - 1)];

          if (slot->node == 0)
            {
              *slot = (Slot){ hash, self->size + 1 };
              return append (self, parent, first, second);
            }
          if (slot->hash == hash && self->keys[slot->node - 1].first == first
              && self->keys[slot->node - 1].second == second)
            return slot->node - 1;
        }
    }
}

guint32
hl_tree_table_intern_far (HlTreeTable *self, guint32 parent, guint32 first, guint64 second)
{
  HlTreeKey *owner = parent != HL_NONE ? &self->keys[parent] : &self->roots;

  if (owner->tags >> ORDER_SHIFT == 0)
    {
      guint32 tag = hl_tree_table_get_tag (first, second);
      guint32 vacant = hl_tree_table_match (owner->tags, 0);

      if (parent != HL_NONE && vacant != 0 && hl_tree_table_match (owner->tags, tag) == 0)
        {
          owner->children[__builtin_ctz (vacant) / 8] = self->size;
          owner->tags |= tag << (__builtin_ctz (vacant) - 7);
          return append (self, parent, first, second);
        }
      add_table (self, owner);
    }
  return intern_hashed (self, owner, parent, first, second);
}
