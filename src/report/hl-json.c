#include "report/hl-json.h"

#include <math.h>

#include "base/hl-digits.h"

/* Down to this depth each member starts a line, which gives a line for each row. */
#define DEEPEST_BROKEN_LEVEL 2
#define FLUSH_SIZE 65536

G_ALWAYS_INLINE static inline void
put (HlJson *self, const char *text)
{
  hl_string_append (self->text, text, strlen (text));
}

static inline gboolean
is_special (guchar character)
{
  return character < 0x20 || character == '"' || character == '\\' || character == 0x7f;
}

/* The same for any of eight, at once. */
static inline gboolean
has_special (guint64 word)
{
  const guint64 ones = G_MAXUINT64 / 0xff;

  return (((word - 0x20 * ones) | ((word ^ '"' * ones) - ones) | ((word ^ '\\' * ones) - ones)
           | ((word ^ 0x7f * ones) - ones))
          & ~word & 0x80 * ones)
         != 0;
}

static void
write_string (HlJson *self, const char *text)
{
  const char *end = text + strlen (text);
  char *out = hl_string_reserve (self->text, (gsize)(end - text) * strlen ("\\u0000") + 2);
  guint64 word;

  *out++ = '"';
  for (; end - text >= 8 && (memcpy (&word, text, 8), !has_special (word)); text += 8)
    out = mempcpy (out, &word, 8);
  for (; text < end; text++)
    if (G_LIKELY (!is_special ((guchar)*text)))
      *out++ = *text;
    else if (*text == '"' || *text == '\\')
      out = mempcpy (mempcpy (out, "\\", 1), text, 1);
    else
      out = hl_put_digits (mempcpy (out, "\\u", 2), (guchar)*text, 16, 4);
  hl_string_commit (self->text, mempcpy (out, "\"", 1));
}

static void
begin_value (HlJson *self, const char *key)
{
  if (self->needs_comma)
    put (self, ",");
  if (self->depth > DEEPEST_BROKEN_LEVEL && self->needs_comma)
    put (self, " ");
  else if (self->depth > 0 && self->depth <= DEEPEST_BROKEN_LEVEL)
    put (self, self->depth == 1 ? "\n  " : "\n    ");

  if (key != NULL)
    {
      write_string (self, key);
      put (self, ": ");
    }
  self->needs_comma = TRUE;
}

static void
begin_container (HlJson *self, const char *key, char bracket)
{
  self->text = self->text ?: g_string_new (NULL);
  begin_value (self, key);
  g_string_append_c (self->text, bracket);
  self->depth++;
  self->needs_comma = FALSE;
}

static void
end_container (HlJson *self, char bracket)
{
  if (self->needs_comma && self->depth <= DEEPEST_BROKEN_LEVEL)
    put (self, self->depth == 1 ? "\n" : "\n  ");
  g_string_append_c (self->text, bracket);
  self->needs_comma = TRUE;
  if (--self->depth == 0)
    put (self, "\n");
  if (self->stream == NULL || (self->depth > 0 && self->text->len < FLUSH_SIZE))
    return;
  fwrite (self->text->str, 1, self->text->len, self->stream);
  g_string_truncate (self->text, 0);
  if (self->depth == 0)
    g_string_free (g_steal_pointer (&self->text), TRUE);
}

void
hl_json_begin_object (HlJson *self, const char *key)
{
  begin_container (self, key, '{');
}

void
hl_json_end_object (HlJson *self)
{
  end_container (self, '}');
}

void
hl_json_begin_array (HlJson *self, const char *key)
{
  begin_container (self, key, '[');
}

void
hl_json_end_array (HlJson *self)
{
  end_container (self, ']');
}

void
hl_json_take_piece (HlJson *self, HlJson *piece)
{
  fwrite (self->text->str, 1, self->text->len, self->stream);
  fwrite (piece->text->str, 1, piece->text->len, self->stream);
  self->needs_comma |= piece->text->len > 0;
  g_string_truncate (self->text, 0);
  g_string_truncate (piece->text, 0);
}

void
hl_json_text (HlJson *self, const char *key, const char *text)
{
  begin_value (self, key);
  if (text != NULL)
    write_string (self, text);
  else
    put (self, "null");
}

void
hl_json_number (HlJson *self, const char *key, guint64 number)
{
  begin_value (self, key);
  hl_string_append_number (self->text, number, 10);
}

void
hl_json_difference (HlJson *self, const char *key, guint64 a, guint64 b)
{
  begin_value (self, key);
  put (self, a < b ? "-" : "");
  hl_string_append_number (self->text, MAX (a, b) - MIN (a, b), 10);
}

void
hl_json_double (HlJson *self, const char *key, double number)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  begin_value (self, key);
  put (self, isfinite (number) ? g_ascii_formatd (text, sizeof text, "%.15g", number) : "null");
}

void
hl_json_boolean (HlJson *self, const char *key, gboolean value)
{
  begin_value (self, key);
  put (self, value ? "true" : "false");
}
