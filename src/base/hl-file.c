#include "base/hl-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/stat.h>

#include "base/hl-error.h"

int
hl_file_open_regular (const char *path, guint64 *size, gint64 *modified, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  struct stat status;
  int fd = -1;

  if (stat (path, &status) == 0)
    {
      if (!S_ISREG (status.st_mode))
        {
          g_set_error (error, HL_ERROR, HL_ERROR_NO_DATA, _ ("%s is not a regular file"), name);
          return -1;
        }
      *size = status.st_size;
      *modified = status.st_mtime;
      fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    }
  if (fd < 0)
    g_set_error (error, HL_ERROR, HL_ERROR_NO_DATA, "%s: %s", name, g_strerror (errno));
  return fd;
}
