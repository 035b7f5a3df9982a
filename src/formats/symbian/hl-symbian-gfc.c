#include "formats/symbian/hl-symbian-gfc.h"

#include <glib/gi18n.h>

#define ESCAPE 0xff

gboolean
hl_symbian_gfc_init (HlSymbianGfc *self,
                     const GByteArray *stream,
                     guint32 period_ms,
                     HlInput *input,
                     HlBuilder *builder)
{
  static const char *const titles[]
      = { "Bappea_V0.91_GFC", "Bappea_V1.00_GFC", "Bappea_V1.10_GFC", NULL };
  g_autofree char *title = NULL;

  if (stream->len == 0)
    return FALSE;

  *self = (HlSymbianGfc){ hl_symbian_cursor (stream->data, stream->len), period_ms };
  title = hl_symbian_text_to_utf8 (hl_symbian_read_text (&self->cursor));
  if (self->cursor.state != HL_SYMBIAN_SOUND || g_strv_contains (titles, title))
    return TRUE;

  hl_input_remark (input, builder,
                   _ ("the list of callers has the unknown version “%s” and was skipped"), title);
  return FALSE;
}

/* TAG has the change's number of bytes, and bit 7 if it is upward. */
static guint32
read_change (HlSymbianCursor *cursor, guint8 tag)
{
  guint32 size;

  if ((tag & 15) > 4)
    {
      hl_symbian_cursor_fail (cursor, HL_SYMBIAN_DAMAGED);
      return 0;
    }
  size = hl_symbian_read_fixed (cursor, tag & 15);
  return tag & 0x80 ? size : -size;
}

static gboolean
read_record (HlSymbianGfc *self)
{
  HlSymbianCursor *cursor = &self->cursor;
  guint8 address_tag;
  guint8 link_tag;
  guint8 step;

  if (hl_symbian_cursor_left (cursor) == 0)
    return FALSE;

  address_tag = hl_symbian_read_fixed (cursor, 1);
  link_tag = hl_symbian_read_fixed (cursor, 1);
  step = hl_symbian_read_fixed (cursor, 1);
  if (address_tag == ESCAPE)
    {
      guint64 repeats = link_tag << 8 | step;

      self->first = self->time_ms / self->period_ms + 1;
      self->end = self->first + repeats;
      self->time_ms += repeats * self->period_ms;
    }
  else
    {
      read_change (cursor, address_tag); /* the sample itself has the address too */
      self->link += read_change (cursor, link_tag);
      self->time_ms = step == ESCAPE ? hl_symbian_read_fixed (cursor, 4) : self->time_ms + step;
      self->first = self->time_ms / self->period_ms;
      self->end = self->first + 1;
    }

  if (cursor->state != HL_SYMBIAN_SOUND)
    self->end = 0;
  return cursor->state == HL_SYMBIAN_SOUND;
}

gboolean
hl_symbian_gfc_find (HlSymbianGfc *self, guint64 sample, guint64 *count, guint32 *link)
{
  guint64 number = sample + 1;

  while (self->end <= number)
    if (!read_record (self))
      return FALSE;

  *link = self->link;
  *count = MIN (*count, (number < self->first ? self->first : self->end) - number);
  return number >= self->first;
}

void
hl_symbian_gfc_finish (HlSymbianGfc *self, HlInput *input, HlBuilder *builder)
{
  while (read_record (self))
    continue;
  if (self->cursor.state != HL_SYMBIAN_SOUND)
    hl_input_remark (
        input, builder,
        _ ("the list of callers (GFC) is cut short or damaged, so later samples have no "
           "caller"));
}
