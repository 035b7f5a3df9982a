#include "formats/callgrind/hl-callgrind-ids.h"

#include <string.h>

#include "base/hl-memory.h"

/* The array may grow only in proportion to the names that the file has really defined. */
#define FREE_DENSE_IDS 4096
#define DENSE_IDS_PER_NAME 16
#define FIRST_SLOTS 256
#define MOST_QUADRUPLED_SLOTS 4096

void
hl_callgrind_ids_clear (HlCallgrindIds *self)
{
  g_free (self->dense);
  g_free (self->slots);
  *self = (HlCallgrindIds){ 0 };
}

/* Also moves to the array what that has come to cover. */
static void
rehash (HlCallgrindIds *self, gsize n_slots)
{
  g_autofree HlCallgrindSlot *old = self->slots;
  gsize n_old = self->n_slots;

  self->slots = hl_new_zeros (HlCallgrindSlot, n_slots);
  self->n_slots = n_slots;
  self->n_used = 0;
  for (gsize i = 0; i < n_old; i++)
    if (old[i].name.is_defined && old[i].id < self->n_dense)
      self->dense[old[i].id] = old[i].name;
    else if (old[i].name.is_defined)
      {
        *hl_callgrind_ids_find_slot (self, old[i].id) = old[i];
        self->n_used++;
      }
}

static void
grow_dense (HlCallgrindIds *self, guint64 n_dense)
{
  gsize added = (n_dense - self->n_dense) * sizeof *self->dense;

  self->dense = g_realloc (self->dense, n_dense * sizeof *self->dense);
  memset (hl_prefault (self->dense + self->n_dense, added), 0, added);
  self->n_dense = n_dense;
  if (self->n_used > 0)
    rehash (self, self->n_slots);
}

static HlCallgrindName *
make_room (HlCallgrindIds *self, guint64 id)
{
  HlCallgrindSlot *slot;

  if (id >= self->n_dense
      && id < FREE_DENSE_IDS + (self->is_scattered ? 0 : DENSE_IDS_PER_NAME * self->n_defined))
    grow_dense (self, id + id / 2 + 16);
  if (id < self->n_dense)
    return &self->dense[id];

  if (self->n_used >= self->n_slots / 2)
    rehash (self,
            MAX (self->n_slots * (self->n_slots <= MOST_QUADRUPLED_SLOTS ? 4 : 2), FIRST_SLOTS));
  slot = hl_callgrind_ids_find_slot (self, id);
  self->n_used += !slot->name.is_defined;
  slot->id = id;
  return &slot->name;
}

HlCallgrindName *
hl_callgrind_ids_define (HlCallgrindIds *self, guint64 id, guint32 text)
{
  HlCallgrindName *name = make_room (self, id);

  self->n_defined += !name->is_defined;
  *name = (HlCallgrindName){ .text = text, .is_defined = TRUE };
  return name;
}
