#include "formats/symbian/hl-symbian-words.h"

#include <string.h>

static gboolean
ends_word (char c)
{
  return c == '\0' || g_ascii_isspace (c);
}

const char *
hl_symbian_skip_blanks (const char *at)
{
  while (*at == ' ' || *at == '\t')
    at++;
  return at;
}

gboolean
hl_symbian_take_word (const char **cursor, const char *word)
{
  const char *at = hl_symbian_skip_blanks (*cursor);
  gsize length = strlen (word);

  if (strncmp (at, word, length) != 0 || !ends_word (at[length]))
    return FALSE;
  *cursor = at + length;
  return TRUE;
}

gboolean
hl_symbian_take_number (const char **cursor, const char *prefix, int base, guint32 *value)
{
  const char *at = hl_symbian_skip_blanks (*cursor);
  const char *digits;
  guint64 number = 0;
  int digit;

  for (; *prefix != '\0'; prefix++, at++)
    if (*at != *prefix)
      return FALSE;

  for (digits = at; (digit = g_ascii_xdigit_value (*at)) >= 0 && digit < base; at++)
    {
      number = number * base + digit;
      if (number > G_MAXUINT32)
        return FALSE;
    }
  if (at == digits || !ends_word (*at))
    return FALSE;

  *value = number;
  *cursor = at;
  return TRUE;
}

const char *
hl_symbian_cut_origin (char *text)
{
  char *end = text + strlen (g_strchomp (text));
  char *word = end;
  char *section;
  char *extension;

  while (word > text && !g_ascii_isspace (word[-1]))
    word--;
  section = strchr (word, '(');
  if (word == text || section == NULL || end[-1] != ')')
    return "";

  extension = section;
  while (extension > word && (g_ascii_isalnum (extension[-1]) || extension[-1] == '_'))
    extension--;
  if (extension == section || extension - word < 2 || extension[-1] != '.')
    return "";

  word[-1] = '\0';
  end[-1] = '\0';
  return section + 1;
}

const char *
hl_symbian_clean_name (char *name)
{
  static const char exported[] = " (EXPORTED)";

  if (g_str_has_suffix (g_strchomp (name), exported))
    name[strlen (name) - strlen (exported)] = '\0';
  return hl_symbian_skip_blanks (g_strchomp (name));
}
