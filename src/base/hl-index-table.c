#include "base/hl-index-table.h"

#include "base/hl-memory.h"

#define FIRST_SLOTS 32
#define PREFETCH_DISTANCE 16

/* While its slots fit in the cache a table is kept emptier, as a second probe is mispredicted. */
#define MOST_SPARSE_SLOTS ((gsize)1 << 17)

static gsize
get_capacity (gsize n_slots)
{
  return n_slots <= MOST_SPARSE_SLOTS ? n_slots / 8 : n_slots / 2;
}

static void
place (HlIndexTable *self, guint32 index)
{
  guint32 at = hl_index_table_hash (self, self->keys[index].first, self->keys[index].second);

  while (self->slots[at & self->mask] != 0)
    at++;
  self->slots[at & self->mask] = index + 1;
}

static void
grow (HlIndexTable *self)
{
  gsize n_slots = self->slots == NULL ? FIRST_SLOTS : ((gsize)self->mask + 1) * 2;

  /* The address varies from run to run, so no file can be made to collide. */
  self->seed = (guintptr)self;
  self->mask = (guint32)(n_slots - 1);
  self->keys = g_renew (HlIndexKey, self->keys, get_capacity (n_slots));
  g_free (self->slots);
  self->slots = hl_new_zeros (guint32, n_slots);
  for (guint32 index = 0; index < self->size; index++)
    {
      const HlIndexKey *ahead = &self->keys[MIN (index + PREFETCH_DISTANCE, self->size - 1)];

      if (n_slots > MOST_SPARSE_SLOTS)
        hl_index_table_prefetch (self, ahead->first, ahead->second);
      place (self, index);
    }
}

guint32
hl_index_table_append (HlIndexTable *self, guint64 first, guint64 second)
{
  if (self->slots == NULL || self->size == get_capacity ((gsize)self->mask + 1))
    grow (self);
  self->keys[self->size] = (HlIndexKey){ first, second };
  place (self, self->size);
  return self->size++;
}

void
hl_index_table_clear (HlIndexTable *self)
{
  g_free (self->keys);
  g_free (self->slots);
  *self = (HlIndexTable){ 0 };
}
