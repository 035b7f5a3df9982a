#include "model/hl-source-file.h"

#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "base/hl-file.h"

HlSourceText *
hl_source_file_read (const char *path, GError **error)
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
  hl_source_text_append_lines (self, text);
  self->path = g_strdup (path);
  return g_steal_pointer (&self);
}
