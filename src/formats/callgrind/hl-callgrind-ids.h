#pragma once

#include "base/hl-index-table.h"

/* What "(7)" stands for. */
typedef struct
{
  guint32 text; /* a string, or HL_NONE for an unknown name */
  guint32 is_defined : 1;
  guint32 function : 31; /* plus 1: the one that this name last made, to spare looking it up */
} HlCallgrindName;

/* One of a file's three tables of ids. Ids are mostly small, but may be any number. A zeroed table
 * is empty. */
typedef struct
{
  HlCallgrindName *dense;
  guint64 n_dense;
  guint64 n_defined;
  HlIndexTable sparse_index;
  GArray *sparse;
} HlCallgrindIds;

void hl_callgrind_ids_clear (HlCallgrindIds *self);

/* These results are good until the next definition. */
HlCallgrindName *hl_callgrind_ids_define (HlCallgrindIds *self, guint64 id, guint32 text);
HlCallgrindName *hl_callgrind_ids_find_sparse (HlCallgrindIds *self, guint64 id);

static inline HlCallgrindName *
hl_callgrind_ids_find (HlCallgrindIds *self, guint64 id)
{
  if (G_LIKELY (id < self->n_dense && self->dense[id].is_defined))
    return &self->dense[id];
  return hl_callgrind_ids_find_sparse (self, id);
}

/* Valgrind's ids come in no order, so an entry is seldom in the cache. */
static inline void
hl_callgrind_ids_prefetch (HlCallgrindIds *self, guint64 id)
{
  if (id < self->n_dense)
    __builtin_prefetch (&self->dense[id]);
}
