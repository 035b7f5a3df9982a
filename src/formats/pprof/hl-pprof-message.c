#include "formats/pprof/hl-pprof-message.h"

HlProtoMessage
hl_proto_open (const HlProtoField *field)
{
  return pb_istream_from_buffer (field->bytes, field->length);
}

gboolean
hl_proto_next (HlProtoMessage *self, HlProtoField *field)
{
  HlProtoMessage rest = *self;
  pb_wire_type_t type;
  uint64_t number = 0;
  bool is_at_end;

  *field = (HlProtoField){ 0 };
  if (self->bytes_left == 0 || !pb_decode_tag (&rest, &type, &field->tag, &is_at_end)
      || field->tag == 0
      || !(type == PB_WT_VARINT || type == PB_WT_STRING ? pb_decode_varint (&rest, &number)
                                                        : pb_skip_field (&rest, type)))
    return FALSE;
  if (type == PB_WT_STRING)
    {
      if (number > rest.bytes_left)
        return FALSE;
      *field = (HlProtoField){ field->tag, TRUE, 0, rest.state, number };
      rest = pb_istream_from_buffer (field->bytes + number, rest.bytes_left - number);
    }
  else
    field->number = number;
  *self = rest;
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
