/* Gives each distinct key of two 64-bit words an index, counted from 0, so that values can live in
 * flat arrays. A zeroed table is empty. */

#pragma once

#include "base/hl-types.h"

typedef struct
{
  guint64 first;
  guint64 second;
} HlIndexKey;

typedef struct
{
  HlIndexKey *keys; /* by index */
  guint32 size;

  /*< private >*/
  guint32 mask;
  guint32 *slots; /* index + 1, or 0 when free */
  guint64 seed;
} HlIndexTable;

void hl_index_table_clear (HlIndexTable *self);
/* For a key that the table does not hold. */
guint32 hl_index_table_append (HlIndexTable *self, guint64 first, guint64 second);

static inline guint64
hl_pair (guint32 high, guint32 low)
{
  return (guint64)high << 32 | low;
}

static inline guint64
hl_hash_mix (guint64 hash, guint64 word)
{
  hash = (hash ^ word) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return hash ^ (hash >> 32);
}

static inline guint32
hl_index_table_hash (const HlIndexTable *self, guint64 first, guint64 second)
{
  return (guint32)hl_hash_mix (hl_hash_mix (hl_hash_mix (self->seed, first), second), 0);
}

/* Makes a later look-up of this key cheaper. GCC drops a call of it that it does not inline. */
G_ALWAYS_INLINE static inline void
hl_index_table_prefetch (const HlIndexTable *self, guint64 first, guint64 second)
{
  if (self->slots != NULL)
    __builtin_prefetch (&self->slots[hl_index_table_hash (self, first, second) & self->mask]);
}

/* HL_NONE for an unknown key. */
static inline guint32
hl_index_table_find (const HlIndexTable *self, guint64 first, guint64 second)
{
  if (self->slots == NULL)
    return HL_NONE;

  for (guint32 at = hl_index_table_hash (self, first, second);; at++)
    {
      guint32 index = self->slots[at & self->mask] - 1;

      if (index == HL_NONE
          || (self->keys[index].first == first && self->keys[index].second == second))
        return index;
    }
}

/* A new key gets the index that was the table's size. */
static inline guint32
hl_index_table_intern (HlIndexTable *self, guint64 first, guint64 second)
{
  guint32 index = hl_index_table_find (self, first, second);

  return index != HL_NONE ? index : hl_index_table_append (self, first, second);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlIndexTable, hl_index_table_clear)
