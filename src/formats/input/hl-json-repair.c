#include "formats/input/hl-json-repair.h"

#include <string.h>

#define EACH_BYTE G_GUINT64_CONSTANT (0x0101010101010101)

void
hl_json_repair_clear (HlJsonRepair *self)
{
  g_clear_pointer (&self->repaired, g_byte_array_unref);
}

/* 1 in each byte of WORD that is BYTE, and 0 in the others. */
static inline guint64
find_byte (guint64 word, guint8 byte)
{
  word ^= byte * EACH_BYTE;
  return ~(((word & 0x7f * EACH_BYTE) + 0x7f * EACH_BYTE) | word) >> 7 & EACH_BYTE;
}

/* Passes, eight at a time, the bytes that cannot need repair. */
static const guint8 *
skip_sound (HlJsonRepair *self, const guint8 *at, const guint8 *end)
{
  guint64 parity = self->is_in_string;

  for (; end - at >= 8; at += 8)
    {
      guint64 word, inside, controls, letters;

      memcpy (&word, at, sizeof word);
      word = GUINT64_FROM_LE (word);
      /* The product counts the quotes up to each byte. */
      inside = (find_byte (word, '"') + parity) * EACH_BYTE & EACH_BYTE;
      controls = ~(word >> 5 | word >> 6 | word >> 7);
      letters = word >> 6 & ~(word >> 4); /* from A to O, and so no brackets */
      if (((controls & inside) | (letters & ~inside & EACH_BYTE) | find_byte (word, '\\')) != 0)
        break;
      parity = inside >> 56;
    }
  self->is_in_string = parity != 0;
  return at;
}

static gboolean
is_escape (const guint8 *at, const guint8 *end)
{
  for (int i = 1; *at == 'u' && i <= 4 && i < end - at; i++)
    if (!g_ascii_isxdigit (at[i]))
      return FALSE;
  return *at != '\0' && strchr ("\"\\/bfnrtu", *at) != NULL;
}

/* Takes the byte AT. TRUE if TEXT has to stand for it. */
static gboolean
take_byte (HlJsonRepair *self, const guint8 *at, const guint8 *end, char text[8])
{
  gboolean was_escaped = self->is_escaped;

  if (self->is_in_string)
    {
      const char *backslash = was_escaped && !is_escape (at, end) ? "\\" : "";

      self->is_escaped = !was_escaped && *at == '\\';
      self->is_in_string = was_escaped || *at != '"';
      if (*at >= ' ' && *backslash == '\0')
        return FALSE;
      g_snprintf (text, 8, *at < ' ' ? "%s\\u%04x" : "%s%c", backslash, *at);
      return TRUE;
    }
  if (self->word != NULL && *at != '\0' && *at == (guint8)*self->word)
    {
      self->word++;
      *text = '\0';
      return TRUE;
    }
  self->is_in_string = *at == '"';
  self->word = *at == 'I' || *at == 'i'                     ? "nfinity"
               : *at == 'N'                                 ? "aN"
               : *at == 'n' && end - at > 1 && at[1] == 'a' ? "an"
                                                            : NULL;
  memcpy (text, "0", 2);
  return self->word != NULL;
}

const guint8 *
hl_json_repair (HlJsonRepair *self, const guint8 *bytes, gsize *length)
{
  const guint8 *at = bytes, *end = bytes + *length, *copied = bytes;
  char text[8];

  self->repaired = g_byte_array_set_size (self->repaired ?: g_byte_array_new (), 0);
  while (at < end)
    {
      if (!self->is_escaped && self->word == NULL)
        at = skip_sound (self, at, end);
      for (const guint8 *stop = at + MIN (end - at, 8); at < stop; at++)
        if (take_byte (self, at, end, text))
          {
            g_byte_array_append (self->repaired, copied, (guint)(at - copied));
            g_byte_array_append (self->repaired, (const guint8 *)text, (guint)strlen (text));
            copied = at + 1;
          }
    }
  if (copied == bytes)
    return bytes;
  *length = g_byte_array_append (self->repaired, copied, (guint)(end - copied))->len;
  return *length > 0 ? self->repaired->data : bytes;
}
