#include "formats/pprof/hl-pprof-message.h"

#include <pb_decode.h>

HlProtoMessage
hl_proto_open (const HlProtoField *field)
{
  return (HlProtoMessage){ field->bytes, field->length };
}

/* Up to its number or length. */
static gboolean
decode_head (HlProtoMessage *self, guint32 *tag, pb_wire_type_t *type, guint64 *number)
{
  pb_istream_t stream = pb_istream_from_buffer (self->at, self->bytes_left);
  bool is_at_end;

  if (!pb_decode_tag (&stream, type, tag, &is_at_end)
      || !(*type == PB_WT_VARINT || *type == PB_WT_STRING ? pb_decode_varint (&stream, number)
                                                          : pb_skip_field (&stream, *type)))
    return FALSE;
  *self = (HlProtoMessage){ stream.state, stream.bytes_left };
  return TRUE;
}

/* Most heads are two bytes, for which nanopb would make four calls. */
static inline gboolean
take_short_head (HlProtoMessage *self, guint32 *tag, pb_wire_type_t *type, guint64 *number)
{
  const guint8 *at = self->at;

  if (self->bytes_left < 2 || (at[0] & (0x87 & ~PB_WT_STRING)) != 0 || at[1] >= 0x80)
    return FALSE;
  *tag = at[0] >> 3;
  *type = at[0] & PB_WT_STRING;
  *number = at[1];
  *self = (HlProtoMessage){ at + 2, self->bytes_left - 2 };
  return TRUE;
}

gboolean
hl_proto_next (HlProtoMessage *self, HlProtoField *field)
{
  HlProtoMessage rest = *self;
  pb_wire_type_t type;
  guint64 number = 0;
  guint32 tag;

  if (rest.bytes_left == 0
      || !(take_short_head (&rest, &tag, &type, &number)
           || decode_head (&rest, &tag, &type, &number))
      || tag == 0 || (type == PB_WT_STRING && number > rest.bytes_left))
    return FALSE;
  if (type == PB_WT_STRING)
    *field = (HlProtoField){ tag, TRUE, 0, rest.at, number };
  else
    *field = (HlProtoField){ tag, FALSE, number };
  *self = (HlProtoMessage){ rest.at + field->length, rest.bytes_left - field->length };
  return TRUE;
}

void
hl_proto_get_numbers (const HlProtoField *field, guint64 *numbers, guint n_numbers)
{
  HlProtoMessage message = hl_proto_open (field);
  HlProtoField inner;

  memset (numbers, 0, n_numbers * sizeof *numbers);
  while (hl_proto_next (&message, &inner))
    if (inner.tag < n_numbers)
      numbers[inner.tag] = inner.number;
}

/* Most of a profile is packed numbers, for which nanopb would make a call a byte. */
void
hl_proto_append_numbers (const HlProtoField *field, GArray *numbers)
{
  guint n = numbers->len, shift = 0;
  guint64 number = 0, *all;

  if (!field->has_bytes)
    {
      g_array_append_val (numbers, field->number);
      return;
    }
  all = (guint64 *)(gpointer)g_array_set_size (numbers, n + field->length)->data;
  for (gsize i = 0; i < field->length && shift < 64; i++)
    {
      guint64 goes_on = field->bytes[i] >> 7;

      all[n] = number |= (guint64)(field->bytes[i] & 0x7f) << shift;
      n += !goes_on;
      number &= -goes_on;
      shift = (shift + 7) & -goes_on;
    }
  g_array_set_size (numbers, n);
}
