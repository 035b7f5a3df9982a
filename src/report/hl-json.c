#include "report/hl-json.h"

#include <math.h>

/* Down to this depth each member starts a line, which gives a line for each row. */
#define DEEPEST_BROKEN_LEVEL 2

static void
write_string (FILE *stream, const char *text)
{
  fputc ('"', stream);
  while (*text != '\0')
    {
      const char *end = text;

      while ((guchar)*end >= 0x20 && *end != '"' && *end != '\\' && *end != 0x7f)
        end++;
      fwrite (text, 1, (gsize)(end - text), stream);
      if (*end == '"' || *end == '\\')
        fprintf (stream, "\\%c", *end++);
      else if (*end != '\0')
        fprintf (stream, "\\u%04x", (guint)*end++);
      text = end;
    }
  fputc ('"', stream);
}

static void
begin_value (HlJson *self, const char *key)
{
  if (self->needs_comma)
    fputc (',', self->stream);
  if (self->depth > 0 && self->depth <= DEEPEST_BROKEN_LEVEL)
    fputs (self->depth == 1 ? "\n  " : "\n    ", self->stream);
  else if (self->needs_comma)
    fputc (' ', self->stream);

  if (key != NULL)
    {
      write_string (self->stream, key);
      fputs (": ", self->stream);
    }
  self->needs_comma = TRUE;
}

static void
begin_container (HlJson *self, const char *key, char bracket)
{
  begin_value (self, key);
  fputc (bracket, self->stream);
  self->depth++;
  self->needs_comma = FALSE;
}

static void
end_container (HlJson *self, char bracket)
{
  if (self->needs_comma && self->depth <= DEEPEST_BROKEN_LEVEL)
    fputs (self->depth == 1 ? "\n" : "\n  ", self->stream);
  fputc (bracket, self->stream);
  self->needs_comma = TRUE;
  if (--self->depth == 0)
    fputc ('\n', self->stream);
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
hl_json_text (HlJson *self, const char *key, const char *text)
{
  begin_value (self, key);
  if (text != NULL)
    write_string (self->stream, text);
  else
    fputs ("null", self->stream);
}

void
hl_json_number (HlJson *self, const char *key, guint64 number)
{
  begin_value (self, key);
  fprintf (self->stream, "%" G_GUINT64_FORMAT, number);
}

void
hl_json_difference (HlJson *self, const char *key, guint64 a, guint64 b)
{
  begin_value (self, key);
  fprintf (self->stream, "%s%" G_GUINT64_FORMAT, a < b ? "-" : "", MAX (a, b) - MIN (a, b));
}

void
hl_json_double (HlJson *self, const char *key, double number)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  begin_value (self, key);
  fputs (isfinite (number) ? g_ascii_formatd (text, sizeof text, "%.15g", number) : "null",
         self->stream);
}

void
hl_json_boolean (HlJson *self, const char *key, gboolean value)
{
  begin_value (self, key);
  fputs (value ? "true" : "false", self->stream);
}
