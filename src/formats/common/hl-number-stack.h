/* A stack of numbers that takes little memory however high it grows: all but its top lies in a
 * temporary file without a name. It lets a reader go through its records backwards. */

#pragma once

#include <glib.h>

#define HL_NUMBER_STACK_ROOM ((gsize)2 << 20)
#define HL_LONGEST_STACKED_NUMBER 10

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

  if (G_UNLIKELY (self->length + HL_LONGEST_STACKED_NUMBER > self->room))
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

  if (G_UNLIKELY (self->length < HL_LONGEST_STACKED_NUMBER))
    hl_number_stack_refill (self);
  for (length = self->length; (byte & 0x80) && length > 0; number = number << 7 | (byte & 0x7f))
    byte = self->bytes[--length];
  self->length = length;
  return number;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlNumberStack, hl_number_stack_clear)
