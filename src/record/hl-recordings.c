#include "record/hl-recordings.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "base/hl-file.h"
#include "base/hl-output.h"
#include "base/hl-strv.h"
#include "record/hl-folder.h"
#include "record/hl-keeper.h"
#include "record/hl-twins.h"

char *
hl_recordings_get_folder (void)
{
  return g_build_filename (g_get_user_data_dir (), "heatline", "recordings", NULL);
}

static guint64
find_last_number (const char *folder, const char *prefix)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  const char *name;
  guint64 last = 0;

  while (listing != NULL && (name = g_dir_read_name (listing)) != NULL)
    if (g_str_has_prefix (name, prefix) && g_ascii_isdigit (name[strlen (prefix)]))
      last = MAX (last, g_ascii_strtoull (name + strlen (prefix), NULL, 10));
  return last;
}

char *
hl_recordings_reserve (const char *program, const char *extension, GError **error)
{
  g_autofree char *folder = hl_recordings_get_folder ();
  g_autofree char *prefix = g_strconcat (program, "-", NULL);

  /* perf copies the program's stack, with whatever secrets it holds. */
  g_mkdir_with_parents (folder, 0700);
  for (guint64 number = find_last_number (folder, prefix) + 1;; number++)
    {
      g_autofree char *path
          = g_strdup_printf ("%s/%s%" G_GUINT64_FORMAT ".%s", folder, prefix, number, extension);
      g_autofree char *kept = g_strconcat (path, HL_KEPT_FILES_SUFFIX, NULL);

      /* Only one of two processes can make a folder. */
      if (g_mkdir (kept, 0700) == 0)
        return g_steal_pointer (&path);
      if (errno != EEXIST)
        {
          hl_output_refuse (folder, g_strerror (errno), error);
          return NULL;
        }
    }
}

void
hl_recordings_release (const char *path)
{
  g_autofree char *kept = g_strconcat (path, HL_KEPT_FILES_SUFFIX, NULL);

  g_rmdir (kept);
}

gboolean
hl_recordings_is_stream (const char *path)
{
  GStatBuf status;

  return hl_output_is_descriptor (path)
         || (g_stat (path, &status) == 0 && !S_ISREG (status.st_mode) && !S_ISDIR (status.st_mode));
}

static gboolean
write_copy (FILE *stream, gpointer path, GError **error)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, error);

  if (file != NULL && g_mapped_file_get_length (file) > 0)
    fwrite (g_mapped_file_get_contents (file), 1, g_mapped_file_get_length (file), stream);
  return file != NULL;
}

/* The copy is no more readable than the original. */
static gboolean
copy_recording (const char *path, const char *output, GError **error)
{
  GStatBuf status, old;
  gboolean is_file = !hl_recordings_is_stream (output) && g_stat (path, &status) == 0;
  int fd = is_file ? g_open (output, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, status.st_mode & 0666)
                   : -1;
  gboolean written;

  if (is_file && fd < 0 && (status.st_mode & 0077) == 0 && g_stat (output, &old) == 0
      && S_ISREG (old.st_mode))
    g_chmod (output, old.st_mode & 0700);
  written = hl_output_write (output, HL_STRV (path), write_copy, (gpointer)path, error);
  if (fd >= 0)
    close (fd);
  if (fd >= 0 && !written)
    g_unlink (output);
  return written;
}

static gboolean
transfer (const char *path, const char *destination, gboolean may_move, GError **error)
{
  g_autofree char *from = g_strconcat (path, HL_KEPT_FILES_SUFFIX, NULL);
  g_autofree char *to = g_strconcat (destination, HL_KEPT_FILES_SUFFIX, NULL);
  g_autofree char *old_plan = hl_keeper_get_path (destination, HL_KEPT_PLAN);
  g_autofree char *usual = hl_recordings_get_folder ();

  if (!copy_recording (path, destination, error))
    return FALSE;
  if (hl_recordings_is_stream (destination))
    return TRUE;
  /* A folder without a plan may be the user's own. */
  if (g_file_test (old_plan, G_FILE_TEST_EXISTS))
    hl_folder_remove (to);
  if ((!may_move || g_rename (from, to) != 0) && !hl_folder_copy (from, to, error))
    return FALSE;
  hl_twins_link (destination, usual);
  return TRUE;
}

gboolean
hl_recordings_save (const char *path, const char *destination, GError **error)
{
  return transfer (path, destination, FALSE, error);
}

gboolean
hl_recordings_move (const char *path, const char *destination, GError **error)
{
  return transfer (path, destination, TRUE, error);
}

gboolean
hl_recordings_trash (const char *path, GError **error)
{
  g_autofree char *kept = g_strconcat (path, HL_KEPT_FILES_SUFFIX, NULL);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFile) folder = g_file_new_for_path (kept);

  return g_file_trash (file, NULL, error)
         && (!g_file_test (kept, G_FILE_TEST_EXISTS) || g_file_trash (folder, NULL, error));
}
