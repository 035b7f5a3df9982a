#include "formats/common/hl-number-stack.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "base/hl-file.h"

#define FIRST_ROOM 1024
#define HALF (HL_NUMBER_STACK_ROOM / 2)

void
hl_number_stack_clear (HlNumberStack *self)
{
  if (self->has_file)
    close (self->fd);
  g_free (self->bytes);
  *self = (HlNumberStack){ 0 };
}

static gboolean
store_lower_half (HlNumberStack *self)
{
  g_autofree char *path = NULL;

  if (!self->has_file)
    {
      self->fd = g_file_open_tmp ("heatline-XXXXXX", &path, NULL);
      self->has_file = self->fd >= 0;
      if (!self->has_file)
        return FALSE;
      g_unlink (path);
    }
  errno = ENOSPC; /* for a short write */
  for (gsize at = 0; at < HALF; at += HL_TEMPORARY_PIECE)
    if (pwrite (self->fd, self->bytes + at, HL_TEMPORARY_PIECE, (off_t)(self->n_stored * HALF + at))
        != HL_TEMPORARY_PIECE)
      return FALSE;
  return TRUE;
}

void
hl_number_stack_make_room (HlNumberStack *self)
{
  if (self->room < HL_NUMBER_STACK_ROOM)
    {
      self->room = MAX (2 * self->room, FIRST_ROOM);
      self->bytes = g_realloc (self->bytes, self->room);
      return;
    }
  if (self->error == 0 && store_lower_half (self))
    self->n_stored++;
  else if (self->error == 0)
    self->error = errno ?: EIO;
  self->length -= HALF;
  memmove (self->bytes, self->bytes + HALF, self->length);
}

static void
append_bytes (HlNumberStack *self, const guint8 *bytes, gsize length)
{
  for (gsize done = 0, n; done < length; done += n)
    {
      if (self->length + HL_LONGEST_STACKED >= self->room)
        hl_number_stack_make_room (self);
      n = MIN (length - done, self->room - HL_LONGEST_STACKED - self->length);
      memcpy (self->bytes + self->length, bytes + done, n);
      self->length += n;
    }
}

void
hl_number_stack_append (HlNumberStack *self, const HlNumberStack *later)
{
  g_autofree guint8 *half = later->n_stored > 0 ? g_malloc (HALF) : NULL;

  self->error = self->error ?: later->error;
  for (guint64 i = 0; i < later->n_stored && self->error == 0; i++)
    if (pread (later->fd, half, HALF, (off_t)(i * HALF)) == HALF)
      append_bytes (self, half, HALF);
    else
      self->error = EIO;
  append_bytes (self, later->bytes, later->length);
}

void
hl_number_stack_refill (HlNumberStack *self)
{
  if (self->n_stored == 0)
    return;
  memmove (self->bytes + HALF, self->bytes, self->length);
  self->length += HALF;
  if (pread (self->fd, self->bytes, HALF, (off_t)(--self->n_stored * HALF)) == HALF)
    return;
  self->error = EIO;
  self->length = self->n_stored = 0;
}
