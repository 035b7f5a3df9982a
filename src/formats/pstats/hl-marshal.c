#include "formats/pstats/hl-marshal.h"

#include <math.h>
#include <string.h>

#define FLAG_REFERENCE 0x80
#define MAX_DEPTH 200

static const guint8 *
take (HlMarshal *self, gsize length)
{
  if (self->damage == 0 && length > (gsize)(self->end - self->at))
    self->damage = self->end - self->start;
  if (self->damage != 0)
    return NULL;
  self->at += length;
  return self->at - length;
}

static guint64
take_number (HlMarshal *self, gsize length)
{
  const guint8 *bytes = take (self, length);
  guint64 number = 0;

  while (bytes != NULL && length-- > 0)
    number = number << 8 | bytes[length];
  return number;
}

static HlMarshalValue
take_text (HlMarshal *self, gsize size_length)
{
  guint32 length = (guint32)take_number (self, size_length);
  const char *text = (const char *)take (self, length);

  return text != NULL ? (HlMarshalValue){ HL_MARSHAL_TEXT, length, .text = text }
                      : (HlMarshalValue){ 0 };
}

static double
take_long (HlMarshal *self)
{
  gint64 n_digits = (gint32)take_number (self, 4);
  double number = 0;

  for (gint64 i = 0; i < ABS (n_digits) && self->damage == 0; i++)
    number += ldexp ((double)take_number (self, 2), 15 * (int)MIN (i, 10));
  return n_digits < 0 ? -number : number;
}

static double
take_real (HlMarshal *self, char type)
{
  HlMarshalValue text = type == 'f' ? take_text (self, 1) : (HlMarshalValue){ 0 };
  g_autofree char *digits = g_strndup (text.text, text.length);
  guint64 bits = type == 'g' ? take_number (self, 8) : 0;
  double number;

  memcpy (&number, &bits, sizeof number);
  return digits != NULL ? g_ascii_strtod (digits, NULL) : number;
}

static guint32 read_value (HlMarshal *self, guint depth);

/* A dictionary ends in a mark, and a tuple after LENGTH items. */
static HlMarshalValue
read_items (HlMarshal *self, HlMarshalKind kind, guint64 length, guint depth)
{
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (guint32));
  HlMarshalValue value = { kind };

  while (items->len < length && self->damage == 0)
    {
      guint32 item;

      if (kind == HL_MARSHAL_DICTIONARY && self->at < self->end && *self->at == '0')
        {
          self->at++;
          break;
        }
      item = read_value (self, depth + 1);
      if (self->damage == 0)
        g_array_append_val (items, item);
    }
  value.length = items->len;
  value.first_item = self->items->len;
  g_array_append_vals (self->items, items->data, items->len);
  return value;
}

/* The file does not tell Python's version, which decides the layout: 4 to 6 numbers, 8 values, a
 * line, and one more value, or two since 3.11. The first code is a module's, whose numbers are too
 * small to be taken for the start of its bytecode. */
static void
skip_code (HlMarshal *self, guint depth)
{
  gboolean has_exception_table = FALSE;

  if (self->code_numbers == 0)
    for (self->code_numbers = 4; self->code_numbers < 6; self->code_numbers++)
      if (self->end - self->at > 4L * self->code_numbers
          && (self->at[4L * self->code_numbers] & ~FLAG_REFERENCE) == 's')
        break;
  take (self, 4UL * self->code_numbers);
  for (guint i = 0; i < 8 && self->damage == 0; i++)
    {
      guint32 item = read_value (self, depth + 1);

      /* The kinds of its variables, where there used to be a tuple of names. */
      if (i == 4)
        has_exception_table
            = g_array_index (self->values, HlMarshalValue, item).kind == HL_MARSHAL_TEXT;
    }
  take (self, 4);
  read_items (self, HL_MARSHAL_TUPLE, 1 + has_exception_table, depth);
}

static guint32
look_up (HlMarshal *self, const GArray *known)
{
  guint64 index = take_number (self, 4);

  if (index < known->len)
    return g_array_index (known, guint32, index);
  self->damage = self->damage ?: (gsize)(self->at - self->start);
  return 0;
}

static guint32
read_value (HlMarshal *self, guint depth)
{
  guint byte = (guint)take_number (self, 1);
  char type = (char)(depth < MAX_DEPTH ? byte & ~FLAG_REFERENCE : 0);
  HlMarshalValue value = { HL_MARSHAL_NUMBER };
  guint32 index = self->values->len;

  if (type == 'r' || type == 'R')
    return look_up (self, type == 'r' ? self->references : self->interned);
  g_array_set_size (self->values, index + 1);
  if (byte & FLAG_REFERENCE)
    g_array_append_val (self->references, index);
  if (type == 't')
    g_array_append_val (self->interned, index);

  switch (type)
    {
    case 'N':
    case 'T':
    case 'F':
    case 'S':
    case '.':
      value.kind = HL_MARSHAL_NONE;
      break;
    case 'c':
      skip_code (self, depth);
      value.kind = HL_MARSHAL_CODE;
      break;
    case 'x':
    case 'y': /* a complex number */
      value.number = take_real (self, type == 'x' ? 'f' : 'g');
      take_real (self, type == 'x' ? 'f' : 'g');
      break;
    case ':': /* a slice */
      value = read_items (self, HL_MARSHAL_TUPLE, 3, depth);
      break;
    case 'i':
      value.number = (gint32)take_number (self, 4);
      break;
    case 'I':
      value.number = (double)(gint64)take_number (self, 8);
      break;
    case 'l':
      value.number = take_long (self);
      break;
    case 'f':
    case 'g':
      value.number = take_real (self, type);
      break;
    case 's':
    case 't':
    case 'u':
    case 'a':
    case 'A':
    case 'z':
    case 'Z':
      value = take_text (self, type == 'z' || type == 'Z' ? 1 : 4);
      break;
    case '(':
    case '[':
    case '<':
    case '>':
    case ')':
      value = read_items (self, HL_MARSHAL_TUPLE, take_number (self, type == ')' ? 1 : 4), depth);
      break;
    case '{':
    case '}':
      value = read_items (self, HL_MARSHAL_DICTIONARY, G_MAXUINT32, depth);
      break;
    default:
      self->damage = self->damage ?: (gsize)(self->at - self->start);
    }
  g_array_index (self->values, HlMarshalValue, index) = value;
  return index;
}

void
hl_marshal_init (HlMarshal *self, GBytes *bytes)
{
  gsize size;
  const guint8 *start = g_bytes_get_data (bytes, &size);

  *self = (HlMarshal){
    .start = start,
    .at = start,
    .end = start + size,
    .values = g_array_new (FALSE, TRUE, sizeof (HlMarshalValue)),
    .items = g_array_new (FALSE, FALSE, sizeof (guint32)),
    .references = g_array_new (FALSE, FALSE, sizeof (guint32)),
    .interned = g_array_new (FALSE, FALSE, sizeof (guint32)),
  };
  read_value (self, 0);
  self->root = &g_array_index (g_array_set_size (self->values, MAX (self->values->len, 1)),
                               HlMarshalValue, 0);
}

void
hl_marshal_clear (HlMarshal *self)
{
  g_clear_pointer (&self->values, g_array_unref);
  g_clear_pointer (&self->items, g_array_unref);
  g_clear_pointer (&self->references, g_array_unref);
  g_clear_pointer (&self->interned, g_array_unref);
}

const HlMarshalValue *
hl_marshal_get_item (const HlMarshal *self, const HlMarshalValue *value, guint32 index)
{
  static const HlMarshalValue none;

  if (value->kind < HL_MARSHAL_TUPLE || index >= value->length)
    return &none;
  return &g_array_index (self->values, HlMarshalValue,
                         g_array_index (self->items, guint32, value->first_item + index));
}
