#include "base/hl-text.h"

#include <string.h>
#include <glib/gi18n.h>

char *
hl_text_make_valid (const char *bytes, gssize length)
{
  g_autofree char *valid = g_utf8_make_valid (bytes, length);
  GString *text = g_string_sized_new (strlen (valid));

  for (const char *p = valid; *p != '\0'; p = g_utf8_next_char (p))
    {
      gunichar character = g_utf8_get_char (p);
      gboolean is_noncharacter
          = (character & 0xfffe) == 0xfffe || (character >= 0xfdd0 && character <= 0xfdef);

      if (character < 0x80)
        g_string_append_c (text, *p);
      else
        g_string_append_unichar (text, is_noncharacter ? 0xfffd : character);
    }
  return g_string_free (text, FALSE);
}

void
hl_text_append_printable (GString *out, const char *text)
{
  const char *plain = text;

  /* Most text is printable ASCII, which needs no decoding. */
  while ((guchar)(*text - ' ') < 0x7f - ' ')
    text++;
  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar character = (guchar)*text < 0x80 ? (gunichar)*text : g_utf8_get_char (text);

      if (character >= 0x20 && (character < 0x7f || character > 0x9f))
        continue;

      g_string_append_len (out, plain, text - plain);
      plain = g_utf8_next_char (text);
      if (character == '\t')
        g_string_append (out, "\\t");
      else if (character == '\n')
        g_string_append (out, "\\n");
      else
        g_string_append_printf (out, "\\x%02x", character);
    }
  g_string_append_len (out, plain, text - plain);
}

void
hl_text_append_tsv (GString *out, const char *text)
{
  char first = text[strspn (text, " ")];

  if (first != '\0' && strchr ("=+-@\"", first) != NULL)
    g_string_append_c (out, '\'');
  hl_text_append_printable (out, text);
}

gsize
hl_text_get_width (const char *text)
{
  gsize width = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar character = g_utf8_get_char (text);

      if (character < 0x80)
        width++;
      else if (!g_unichar_iszerowidth (character))
        width += g_unichar_iswide (character) ? 2 : 1;
    }
  return width;
}

const char *
hl_path_get_base (const char *path)
{
  const char *base = path;

  for (const char *p = path; p != NULL && *p != '\0'; p++)
    if ((*p == '/' || *p == '\\') && p[1] != '\0')
      base = p + 1;
  return base;
}

gboolean
hl_path_ends_with (const char *path, const char *tail)
{
  const char *start;

  if (path == NULL || !g_str_has_suffix (path, tail))
    return FALSE;
  start = path + strlen (path) - strlen (tail);
  return start == path || start[-1] == '/' || start[-1] == '\\';
}

char *
hl_format_share (double fraction)
{
  g_autofree char *number = NULL;

  if (fraction > 0 && fraction < 0.0005)
    number = g_strdup_printf ("< %.1f", 0.1);
  else if (fraction >= 0.9995 && fraction < 1)
    number = g_strdup_printf ("> %.1f", 99.9);
  else
    number = g_strdup_printf ("%.*f", fraction == 0 || fraction == 1 ? 0 : 1, fraction * 100);
  /* Translators: a percentage. Keep the no-break space. */
  return g_strdup_printf (_ ("%s %%"), number);
}
