#include "formats/callgrind/hl-callgrind-ids.h"

#include <string.h>

#include "base/hl-memory.h"

/* The array may grow only in proportion to the names that the file has really defined. */
#define FREE_DENSE_IDS 4096
#define DENSE_IDS_PER_NAME 16

void
hl_callgrind_ids_clear (HlCallgrindIds *self)
{
  g_free (self->dense);
  hl_index_table_clear (&self->sparse_index);
  g_clear_pointer (&self->sparse, g_array_unref);
  *self = (HlCallgrindIds){ 0 };
}

static HlCallgrindName *
make_room (HlCallgrindIds *self, guint64 id)
{
  guint32 index;

  if (id >= self->n_dense && id < FREE_DENSE_IDS + DENSE_IDS_PER_NAME * self->n_defined)
    {
      guint64 n_dense = id + id / 2 + 16;
      gsize added = (n_dense - self->n_dense) * sizeof *self->dense;

      self->dense = g_realloc (self->dense, n_dense * sizeof *self->dense);
      memset (hl_prefault (self->dense + self->n_dense, added), 0, added);
      self->n_dense = n_dense;
    }
  if (id < self->n_dense)
    return &self->dense[id];

  if (self->sparse == NULL)
    self->sparse = g_array_new (FALSE, TRUE, sizeof (HlCallgrindName));
  index = hl_index_table_intern (&self->sparse_index, id, 0);
  g_array_set_size (self->sparse, self->sparse_index.size);
  return &g_array_index (self->sparse, HlCallgrindName, index);
}

HlCallgrindName *
hl_callgrind_ids_define (HlCallgrindIds *self, guint64 id, guint32 text)
{
  HlCallgrindName *name = make_room (self, id);

  self->n_defined += !name->is_defined;
  *name = (HlCallgrindName){ .text = text, .is_defined = TRUE };
  return name;
}

HlCallgrindName *
hl_callgrind_ids_find_sparse (HlCallgrindIds *self, guint64 id)
{
  guint32 index = hl_index_table_find (&self->sparse_index, id, 0);

  return index == HL_NONE ? NULL : &g_array_index (self->sparse, HlCallgrindName, index);
}
