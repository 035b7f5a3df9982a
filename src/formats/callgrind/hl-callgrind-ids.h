/* The numbers by which a Callgrind file abbreviates its names. */

#pragma once

#include "base/hl-index-table.h"

/* What "(7)" stands for. */
typedef struct
{
  guint32 text; /* a string, or HL_NONE for an unknown name */
  guint32 is_defined : 1;
  guint32 function : 31; /* plus 1: the one that this name last made, to spare looking it up */
} HlCallgrindName;

typedef struct
{
  guint64 id;
  HlCallgrindName name; /* the slot is free unless it is defined */
} HlCallgrindSlot;

/* One of a file's three tables of ids. Ids are mostly small, but may be any number. A zeroed table
 * is empty. */
typedef struct
{
  HlCallgrindName *dense;
  guint64 n_dense;
  guint64 n_defined;
  /* A range of a file has a few of its ids, which stay in the cache only if they are hashed. */
  gboolean is_scattered;

  HlCallgrindSlot *slots; /* for the ids beyond the dense ones */
  gsize n_slots;
  gsize n_used;
} HlCallgrindIds;

void hl_callgrind_ids_clear (HlCallgrindIds *self);

/* These results are good until the next definition. */
HlCallgrindName *hl_callgrind_ids_define (HlCallgrindIds *self, guint64 id, guint32 text);

static inline HlCallgrindSlot *
hl_callgrind_ids_find_slot (const HlCallgrindIds *self, guint64 id)
{
  /* The address varies from run to run, so no file can be made to collide. */
  for (guint64 at = hl_hash_mix (hl_hash_mix ((guintptr)self->slots, id), 0);; at++)
    {
      HlCallgrindSlot *slot = &self->slots[at & (self->n_slots - 1)];

      if (slot->id == id || !slot->name.is_defined)
        return slot;
    }
}

static inline HlCallgrindName *
hl_callgrind_ids_find (HlCallgrindIds *self, guint64 id)
{
  HlCallgrindName *name = id < self->n_dense    ? &self->dense[id]
                          : self->slots != NULL ? &hl_callgrind_ids_find_slot (self, id)->name
                                                : NULL;

  return name != NULL && name->is_defined ? name : NULL;
}

/* Valgrind's ids come in no order, so an entry is seldom in the cache. */
static inline void
hl_callgrind_ids_prefetch (HlCallgrindIds *self, guint64 id)
{
  if (id < self->n_dense)
    __builtin_prefetch (&self->dense[id]);
}
