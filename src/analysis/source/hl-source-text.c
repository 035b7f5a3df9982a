#include "analysis/source/hl-source-text.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <sys/stat.h>

#include "base/hl-error.h"
#include "base/hl-file.h"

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

static void
split_lines (HlSourceText *self, const char *text)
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

HlSourceText *
hl_source_text_read (const char *path, GError **error)
{
  g_autoptr (HlSourceText) self = hl_source_text_new ();
  g_autofree char *name = g_filename_display_name (path);
  g_autoptr (GInputStream) stream = NULL;
  g_autofree char *bytes = NULL;
  g_autofree char *text = NULL;
  guint64 size = 0;
  gsize length = 0;
  int fd = hl_file_open_regular (path, &size, &self->modified, error);

  if (fd < 0)
    return NULL;
  stream = g_unix_input_stream_new (fd, TRUE);
  if (size > HL_SOURCE_SIZE_LIMIT)
    {
      g_set_error (error, HL_ERROR, HL_ERROR_LIMIT,
                   _ ("%s is larger than 64 MiB, the limit for a source file"), name);
      return NULL;
    }

  bytes = g_malloc (size + 1);
  if (!g_input_stream_read_all (stream, bytes, size, &length, NULL, error))
    {
      g_prefix_error (error, "%s: ", name);
      return NULL;
    }
  text = g_utf8_make_valid (bytes, length);
  split_lines (self, text);
  return g_steal_pointer (&self);
}
