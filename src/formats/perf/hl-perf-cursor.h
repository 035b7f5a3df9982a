/* The lowest layer of reading perf.data: numbers and texts. */

#pragma once

#include <glib.h>
#include <string.h>

/* Reads the fields of a recording in its byte order. Past the end it gives zeros. */
typedef struct
{
  const guint8 *at;
  gsize left;
  gboolean is_swapped;
  gboolean is_overrun;
} HlPerfCursor;

/* The next COUNT items of SIZE bytes, or as many bytes as there are. */
static inline HlPerfCursor
hl_perf_take (HlPerfCursor *self, guint64 count, gsize size)
{
  HlPerfCursor part = *self;
  guint64 length;

  if (!g_uint64_checked_mul (&length, count, size) || length > self->left)
    {
      length = self->left;
      self->is_overrun = part.is_overrun = TRUE;
    }
  part.left = length;
  self->at += length;
  self->left -= length;
  return part;
}

static inline void
hl_perf_copy (HlPerfCursor *self, gpointer value, gsize size)
{
  HlPerfCursor field = hl_perf_take (self, 1, size);

  if (field.left == size)
    memcpy (value, field.at, size);
}

static inline guint64
hl_perf_u64 (HlPerfCursor *self)
{
  guint64 value = 0;

  hl_perf_copy (self, &value, sizeof value);
  return self->is_swapped ? GUINT64_SWAP_LE_BE (value) : value;
}

static inline guint32
hl_perf_u32 (HlPerfCursor *self)
{
  guint32 value = 0;

  hl_perf_copy (self, &value, sizeof value);
  return self->is_swapped ? GUINT32_SWAP_LE_BE (value) : value;
}

static inline guint16
hl_perf_u16 (HlPerfCursor *self)
{
  guint16 value = 0;

  hl_perf_copy (self, &value, sizeof value);
  return self->is_swapped ? GUINT16_SWAP_LE_BE (value) : value;
}

/* Bit NUMBER of a word of bit fields, which big-endian machines fill from the top. */
static inline gboolean
hl_perf_get_flag (const HlPerfCursor *self, guint64 word, guint number)
{
  gboolean is_big_endian = self->is_swapped == (G_BYTE_ORDER == G_LITTLE_ENDIAN);

  return (word >> (is_big_endian ? 63 - number : number) & 1) != 0;
}

/* What is left, up to a NUL. */
static inline char *
hl_perf_get_text (HlPerfCursor text)
{
  return g_strndup ((const char *)text.at, strnlen ((const char *)text.at, text.left));
}

/* A text after its length. */
static inline char *
hl_perf_string (HlPerfCursor *self)
{
  guint32 length = hl_perf_u32 (self);

  return hl_perf_get_text (hl_perf_take (self, length, 1));
}
