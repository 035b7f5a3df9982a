/* The byte coding of packed details and samples. */

#pragma once

#include "base/hl-memory.h"

#define HL_MAX_VARINT_LENGTH ((gsize)10)

typedef struct
{
  guint8 *data;
  gsize length;
  gsize capacity; /* as far as its pages were asked for */
  gsize allocated;
} HlPackBuffer;

void hl_pack_grow (HlPackBuffer *self, gsize room);

/* Where to write up to ROOM bytes. */
static inline guint8 *
hl_pack_reserve (HlPackBuffer *self, gsize room)
{
  if (G_UNLIKELY (self->capacity - self->length < room))
    hl_pack_grow (self, room);
  return self->data + self->length;
}

static inline void
hl_pack_commit (HlPackBuffer *self, const guint8 *end)
{
  self->length = (gsize)(end - self->data);
}

static inline guint8 *
hl_pack_number (guint8 *out, guint64 number)
{
  for (; number >= 0x80; number >>= 7)
    *out++ = (guint8)(number | 0x80);
  *out++ = (guint8)number;
  return out;
}

static inline guint64
hl_unpack_number (const guint8 **in)
{
  guint64 number = *(*in)++;

  if (G_LIKELY (number < 0x80))
    return number;

  number &= 0x7f;
  for (guint shift = 7;; shift += 7)
    {
      guint64 byte = *(*in)++;

      number |= (byte & 0x7f) << shift;
      if (byte < 0x80)
        return number;
    }
}

/* Maps a difference of either sign, modulo 2^64, to a number that is small when it is. */
static inline guint64
hl_zigzag (guint64 difference)
{
  return (difference << 1) ^ -(difference >> 63);
}

static inline guint64
hl_unzigzag (guint64 number)
{
  return (number >> 1) ^ -(number & 1);
}
