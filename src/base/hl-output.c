#include "base/hl-output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/hl-error.h"

static gboolean
fail (const char *path, const char *cause, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);

  /* Translators: a file, then the cause */
  g_set_error (error, HL_ERROR, HL_ERROR_OUTPUT, _ ("Cannot write %s: %s"), name, cause);
  return FALSE;
}

static gboolean
is_among (const GStatBuf *file, const char *const *paths)
{
  for (; paths != NULL && *paths != NULL; paths++)
    {
      GStatBuf other;

      if (g_stat (*paths, &other) == 0 && other.st_dev == file->st_dev
          && other.st_ino == file->st_ino)
        return TRUE;
    }
  return FALSE;
}

/* Takes FD, which is negative if opening it failed. */
static gboolean
write_and_close (int fd, const char *path, HlWriteFunc write, gpointer data, GError **error)
{
  FILE *stream = fd < 0 ? NULL : fdopen (fd, "wb");
  g_autoptr (GError) own_error = NULL;
  gboolean written;
  int cause = 0;

  if (stream == NULL)
    return fail (path, g_strerror (errno), error);

  written = write (stream, data, &own_error);
  if (fflush (stream) != 0 || ferror (stream))
    cause = errno != 0 ? errno : EIO;
  if (fclose (stream) != 0 && cause == 0)
    cause = errno;

  if (cause != 0)
    return fail (path, g_strerror (cause), error);
  if (!written)
    g_propagate_error (error, g_steal_pointer (&own_error));
  return written;
}

gboolean
hl_output_write (
    const char *path, const char *const *inputs, HlWriteFunc write, gpointer data, GError **error)
{
  GStatBuf old;
  gboolean exists = g_stat (path, &old) == 0;
  g_autofree char *resolved = NULL;
  g_autofree char *directory = NULL;
  g_autofree char *temporary = NULL;
  const char *target;
  gboolean done;
  int fd;

  if (exists && is_among (&old, inputs))
    return fail (path, _ ("it is one of the input files"), error);
  /* A pipe or a device cannot be replaced, and has no old contents to keep. */
  if (exists && !S_ISREG (old.st_mode))
    return write_and_close (g_open (path, O_WRONLY | O_CLOEXEC, 0), path, write, data, error);
  if (exists && g_access (path, W_OK) != 0)
    return fail (path, g_strerror (errno), error);

  resolved = realpath (path, NULL);
  target = resolved != NULL ? resolved : path;
  directory = g_path_get_dirname (target);
  temporary = g_build_filename (directory, ".heatline-XXXXXX", NULL);
  fd = g_mkstemp_full (temporary, O_WRONLY | O_CLOEXEC, exists ? (int)(old.st_mode & 0777) : 0666);

  done = write_and_close (fd, path, write, data, error);
  if (done && g_rename (temporary, target) != 0)
    done = fail (path, g_strerror (errno), error);
  if (!done && fd >= 0)
    g_unlink (temporary);
  return done;
}

gboolean
hl_output_has_extension (const char *path, const char *extension)
{
  const char *dot = strrchr (path, '.');

  return dot != NULL && g_ascii_strcasecmp (dot + 1, extension) == 0;
}
