/* A stack of numbers that takes little memory however high it grows: all but its top lies in a
 * temporary file without a name. It lets a reader go through its records backwards. */

#pragma once

#include <glib.h>
#include <string.h>

#define HL_NUMBER_STACK_ROOM ((gsize)2 << 20)
/* What one push or pop may touch. */
#define HL_LONGEST_STACKED 24

/* A zeroed one is empty. */
typedef struct
{
  guint8 *bytes;
  gsize length;
  gsize room;
  guint64 n_stored; /* halves of the room that are in the file */
  int fd;
  gboolean has_file;
  int error; /* an errno, once numbers were lost */
} HlNumberStack;

void hl_number_stack_clear (HlNumberStack *self);
/* Puts all of LATER on top. */
void hl_number_stack_append (HlNumberStack *self, const HlNumberStack *later);
void hl_number_stack_make_room (HlNumberStack *self);
void hl_number_stack_refill (HlNumberStack *self);

static inline gboolean
hl_number_stack_is_empty (const HlNumberStack *self)
{
  return self->length == 0 && self->n_stored == 0;
}

/* Seven bits to a byte, and the high bit says that the byte below belongs to the number too. */
static inline void
hl_number_stack_push (HlNumberStack *self, guint64 number)
{
  guint8 *top;

  if (G_UNLIKELY (self->length + HL_LONGEST_STACKED > self->room))
    hl_number_stack_make_room (self);
  top = self->bytes + self->length;
  for (*top++ = number & 0x7f; (number >>= 7) != 0;)
    *top++ = (guint8)(number | 0x80);
  self->length = (gsize)(top - self->bytes);
}

/* 0 if it is empty. */
static inline guint64
hl_number_stack_pop (HlNumberStack *self)
{
  guint64 number = 0;
  guint8 byte = 0x80;
  gsize length;

  if (G_UNLIKELY (self->length < HL_LONGEST_STACKED))
    hl_number_stack_refill (self);
  for (length = self->length; (byte & 0x80) && length > 0; number = number << 7 | (byte & 0x7f))
    byte = self->bytes[--length];
  self->length = length;
  return number;
}

/* Three numbers that go on and off together, much sooner than one by one. */
typedef struct
{
  guint32 first;
  guint32 second;
  guint64 third;
} HlStackedTriple;

/* Gives the bytes that it needs, less 1. */
static inline guint
hl_number_stack_store (guint8 *at, guint64 number)
{
  guint64 word = GUINT64_TO_LE (number);

  memcpy (at, &word, sizeof word);
  return (63 ^ __builtin_clzll (number | 1)) / 8;
}

static inline guint64
hl_number_stack_load (const guint8 *at, guint last_byte)
{
  guint64 word;

  memcpy (&word, at, sizeof word);
  return GUINT64_FROM_LE (word) & G_MAXUINT64 >> (56 - 8 * last_byte);
}

/* The byte on top of them holds their lengths. */
G_ALWAYS_INLINE static inline void
hl_number_stack_push_triple (HlNumberStack *self, HlStackedTriple triple)
{
  guint first, second, third;
  gsize length;
  guint8 *at;

  if (G_UNLIKELY (self->length + HL_LONGEST_STACKED > self->room))
    hl_number_stack_make_room (self);
  length = self->length;
  at = self->bytes + length;
  first = hl_number_stack_store (at, triple.first);
  second = hl_number_stack_store (at + first + 1, triple.second);
  third = hl_number_stack_store (at + first + second + 2, triple.third);
  at[first + second + third + 3] = (guint8)(first | second << 2 | third << 4);
  self->length = length + first + second + third + 4;
}

/* Zeros if it is empty. */
G_ALWAYS_INLINE static inline HlStackedTriple
hl_number_stack_pop_triple (HlNumberStack *self)
{
  guint lengths, first, second, third;
  const guint8 *at;

  if (G_UNLIKELY (self->length < HL_LONGEST_STACKED))
    hl_number_stack_refill (self);
  lengths = self->length > 0 ? self->bytes[self->length - 1] : 0;
  first = lengths & 3;
  second = lengths >> 2 & 3;
  third = lengths >> 4 & 7;
  if (G_UNLIKELY (self->length < first + second + third + 4))
    {
      self->length = 0;
      return (HlStackedTriple){ 0 };
    }
  self->length -= first + second + third + 4;
  at = self->bytes + self->length;
  return (HlStackedTriple){ (guint32)hl_number_stack_load (at, first),
                            (guint32)hl_number_stack_load (at + first + 1, second),
                            hl_number_stack_load (at + first + second + 2, third) };
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlNumberStack, hl_number_stack_clear)
