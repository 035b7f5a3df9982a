#include "analysis/code/hl-source-text.h"

#include <string.h>

HlSourceText *
hl_source_text_new (void)
{
  HlSourceText *self = g_new0 (HlSourceText, 1);

  self->text = g_string_new (NULL);
  self->starts = g_array_new (FALSE, FALSE, sizeof (guint32));
  return self;
}

void
hl_source_text_free (HlSourceText *self)
{
  g_string_free (self->text, TRUE);
  g_array_unref (self->starts);
  g_free (self->path);
  g_free (self->original);
  g_free (self);
}

static void
append_line (HlSourceText *self, const char *line, gsize length)
{
  guint32 start = self->text->len;

  g_array_append_val (self->starts, start);
  g_string_append_len (self->text, line, length);
  g_string_append_c (self->text, '\0');
}

void
hl_source_text_append (HlSourceText *self, const char *line)
{
  append_line (self, line, strlen (line));
}

void
hl_source_text_append_lines (HlSourceText *self, const char *text)
{
  if (g_str_has_prefix (text, "\xef\xbb\xbf"))
    text += 3;
  while (*text != '\0')
    {
      const char *end = strchrnul (text, '\n');

      append_line (self, text, end - text - (end > text && end[-1] == '\r'));
      text = *end == '\n' ? end + 1 : end;
    }
}

char *
hl_source_text_join (const HlSourceText *self)
{
  char *text = g_memdup2 (self->text->str, self->text->len + 1);

  for (char *end = text; (end += strlen (end)) < text + self->text->len;)
    *end++ = '\n';
  return text;
}
