/* Reads the numbers and texts of a trace. The first failure stays in `state` and reads give 0 from
 * then on, so a record is checked once, at its end. */

#pragma once

#include <glib.h>
#include <string.h>

typedef enum
{
  HL_SYMBIAN_SOUND,
  HL_SYMBIAN_CUT,
  HL_SYMBIAN_DAMAGED,
} HlSymbianState;

typedef struct
{
  const guint8 *at;
  const guint8 *end;
  HlSymbianState state;
} HlSymbianCursor;

/* Latin-1, not terminated. */
typedef struct
{
  const guint8 *bytes;
  gsize length;
} HlSymbianText;

static inline HlSymbianCursor
hl_symbian_cursor (const guint8 *bytes, gsize length)
{
  return (HlSymbianCursor){ bytes, length > 0 ? bytes + length : bytes, HL_SYMBIAN_SOUND };
}

static inline gsize
hl_symbian_cursor_left (const HlSymbianCursor *self)
{
  return self->end - self->at;
}

static inline void
hl_symbian_cursor_fail (HlSymbianCursor *self, HlSymbianState state)
{
  if (self->state == HL_SYMBIAN_SOUND)
    self->state = state;
  self->end = self->at;
}

/* Up to five groups of seven bits, lowest first. Bit 7 marks the last byte. */
static inline guint64
hl_symbian_read_groups (HlSymbianCursor *self, guint *n_bits)
{
  gsize left = hl_symbian_cursor_left (self);
  guint64 word = 0;
  guint64 marks;
  guint n_bytes;

  if (G_LIKELY (left >= sizeof word))
    memcpy (&word, self->at, sizeof word);
  else if (left > 0)
    memcpy (&word, self->at, left);
  word = GUINT64_FROM_LE (word);

  marks = word & G_GUINT64_CONSTANT (0x8080808080);
  if (G_UNLIKELY (marks == 0))
    {
      hl_symbian_cursor_fail (self, left < 5 ? HL_SYMBIAN_CUT : HL_SYMBIAN_DAMAGED);
      *n_bits = 7;
      return 0;
    }

  n_bytes = __builtin_ctzll (marks) / 8 + 1;
  self->at += n_bytes;
  *n_bits = n_bytes * 7;
  word &= marks ^ (marks - 1);
  return (word & 0x7f) | (word >> 1 & 0x3f80) | (word >> 2 & 0x1fc000) | (word >> 3 & 0xfe00000)
         | (word >> 4 & 0xf0000000);
}

static inline guint32
hl_symbian_read_uint (HlSymbianCursor *self)
{
  guint n_bits;

  return (guint32)hl_symbian_read_groups (self, &n_bits);
}

/* In two's complement, since it is added to addresses that wrap. */
static inline guint32
hl_symbian_read_int (HlSymbianCursor *self)
{
  guint n_bits;
  guint64 value = hl_symbian_read_groups (self, &n_bits);
  guint64 sign = (guint64)1 << (n_bits - 1);

  return (guint32)((value ^ sign) - sign);
}

static inline HlSymbianText
hl_symbian_read_bytes (HlSymbianCursor *self, gsize length)
{
  HlSymbianText bytes = { self->at, 0 };

  if (hl_symbian_cursor_left (self) < length)
    hl_symbian_cursor_fail (self, HL_SYMBIAN_CUT);
  else if (length > 0)
    {
      bytes.length = length;
      self->at += length;
    }
  return bytes;
}

/* A little-endian number of up to four bytes. */
static inline guint32
hl_symbian_read_fixed (HlSymbianCursor *self, guint n_bytes)
{
  HlSymbianText number = hl_symbian_read_bytes (self, n_bytes);
  guint32 value = 0;

  for (gsize i = number.length; i > 0; i--)
    value = value << 8 | number.bytes[i - 1];
  return value;
}

static inline HlSymbianText
hl_symbian_read_text (HlSymbianCursor *self)
{
  return hl_symbian_read_bytes (self, hl_symbian_read_fixed (self, 1));
}

static inline char *
hl_symbian_text_to_utf8 (HlSymbianText text)
{
  GString *utf8 = g_string_sized_new (text.length);

  for (gsize i = 0; i < text.length; i++)
    g_string_append_unichar (utf8, text.bytes[i]);
  return g_string_free (utf8, FALSE);
}
