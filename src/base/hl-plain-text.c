#include "base/hl-plain-text.h"

#include <string.h>

#include "base/hl-text.h"

#define MAX_LINE_BYTES 600
#define MAX_LINES 40

char *
hl_plain_line (const char *text)
{
  gsize length = strnlen (text, MAX_LINE_BYTES);
  g_autofree char *valid = NULL;
  GString *line = g_string_new (NULL);

  while (length > 0 && (text[length] & 0xc0) == 0x80)
    length--;
  valid = g_utf8_make_valid (text, length);
  hl_text_append_printable (line, valid);
  if (text[length] != '\0')
    g_string_append (line, "…");
  return g_string_free (line, FALSE);
}

char *
hl_plain_lines (const char *text)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", MAX_LINES);

  for (char **line = lines; *line != NULL; line++)
    {
      g_autofree char *raw = *line;

      *line = hl_plain_line (raw);
    }
  return g_strjoinv ("\n", lines);
}

char *
hl_plain_markup (const char *text)
{
  g_autofree char *lines = hl_plain_lines (text);

  return g_markup_escape_text (lines, -1);
}

char *
hl_plain_menu_label (const char *text)
{
  g_autofree char *line = hl_plain_line (text);
  GString *label = g_string_new (line);

  g_string_replace (label, "_", "__", 0);
  return g_string_free (label, FALSE);
}

char *
hl_plain_command (const char *command)
{
  g_autofree char *program = g_strndup (command, strcspn (command, " "));

  return hl_plain_line (*command == '/' ? command + (hl_path_get_base (program) - program)
                                        : command);
}
