#include "formats/input/hl-json-repair.h"

#include <string.h>

/* Of the bytes after a backslash. */
static gboolean
is_escape (const char *at)
{
  for (int i = 1; *at == 'u' && i <= 4; i++)
    if (!g_ascii_isxdigit (at[i]))
      return FALSE;
  return *at != '\0' && strchr ("\"\\/bfnrtu", *at) != NULL;
}

/* Gives the place of the closing quote, or END. */
static const char *
repair_string (GString *out, const char *at, const char *end)
{
  for (; at < end && *at != '"'; at++)
    if ((guchar)*at < ' ')
      g_string_append_printf (out, "\\u%04x", *at);
    else if (*at != '\\')
      g_string_append_c (out, *at);
    else if (is_escape (at + 1))
      g_string_append_len (out, at++, 2);
    else
      g_string_append (out, "\\\\");
  return at;
}

/* How much of a NaN or Infinity is at AT. Some write only "inf". */
static gsize
measure_word (const char *at)
{
  const char *rest = *at == 'I' || *at == 'i'     ? "nfinity"
                     : *at == 'N'                 ? "aN"
                     : *at == 'n' && at[1] == 'a' ? "an"
                                                  : NULL;
  gsize length = 1;

  if (rest == NULL)
    return 0;
  for (; *rest != '\0' && at[length] == *rest; rest++)
    length++;
  return length;
}

GString *
hl_json_repair (const char *text, gsize length)
{
  GString *out = g_string_sized_new (length);
  const char *end = text + length;

  for (const char *at = text; at < end;)
    {
      gsize word = measure_word (at);

      g_string_append_c (out, word > 0 ? '0' : *at);
      if (*at == '"' && (at = repair_string (out, at + 1, end)) < end)
        g_string_append_c (out, '"');
      at += MAX (word, at < end);
    }
  return out;
}
