#include "profile/hl-packing.h"

#define PREFAULT_STEP ((gsize)64 << 10)

void
hl_pack_grow (HlPackBuffer *self, gsize room)
{
  gsize added = MIN (self->capacity, PREFAULT_STEP) + room;

  if (self->capacity + added > self->allocated)
    {
      self->allocated = self->capacity * 2 + room;
      self->data = g_realloc (self->data, self->allocated);
    }
  hl_prefault (self->data + self->capacity, added);
  self->capacity += added;
}
