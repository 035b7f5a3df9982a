#include "model/record/hl-recordings.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "base/hl-error.h"
#include "base/hl-file.h"
#include "base/hl-output.h"
#include "base/hl-strv.h"
#include "formats/hl-formats.h"
#include "formats/writers/hl-writers.h"
#include "model/hl-kept-files.h"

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
hl_recordings_reserve (const HlRecordPlan *plan, GError **error)
{
  g_autofree char *folder = hl_recordings_get_folder ();
  g_autofree char *program = g_filename_display_basename (plan->command[0]);
  g_autofree char *prefix = g_strconcat (program, "-", NULL);

  /* perf copies the program's stack, with whatever secrets it holds. */
  g_mkdir_with_parents (folder, 0700);
  for (guint64 number = find_last_number (folder, prefix) + 1;; number++)
    {
      g_autofree char *path
          = g_strdup_printf ("%s/%s%" G_GUINT64_FORMAT ".%s", folder, prefix, number,
                             plan->is_sampled ? "perf.data" : "callgrind");
      g_autofree char *kept = g_strconcat (path, HL_KEPT_FILES_SUFFIX, NULL);

      /* Only one of two processes can make a folder. */
      if (g_mkdir (kept, 0777) == 0)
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

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strverscmp (*(char *const *)a, *(char *const *)b);
}

GPtrArray *
hl_recordings_list_raw (const char *raw)
{
  GPtrArray *paths = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autoptr (GDir) listing = g_dir_open (raw, 0, NULL);
  const char *name;

  while (listing != NULL && (name = g_dir_read_name (listing)) != NULL)
    g_ptr_array_add (paths, g_build_filename (raw, name, NULL));
  g_ptr_array_sort (paths, compare_paths);
  return paths;
}

static gboolean
write_copy (FILE *stream, gpointer path, GError **error)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, error);

  if (file != NULL && g_mapped_file_get_length (file) > 0)
    fwrite (g_mapped_file_get_contents (file), 1, g_mapped_file_get_length (file), stream);
  return file != NULL;
}

/* A new file is no more readable than the one that it copies. */
static gboolean
copy_recording (const char *path, const char *output, GError **error)
{
  GStatBuf status;
  int fd = !hl_output_is_descriptor (output) && g_stat (path, &status) == 0
               ? g_open (output, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, status.st_mode & 0666)
               : -1;
  gboolean written = hl_output_write (output, HL_STRV (path), write_copy, (gpointer)path, error);

  if (fd >= 0)
    close (fd);
  if (fd >= 0 && !written)
    g_unlink (output);
  return written;
}

static gboolean
write_parts (FILE *stream, gpointer profile, GError **error)
{
  hl_write_callgrind (profile, &(HlWriteFilter)HL_WRITE_FILTER_INIT, &(HlCallgrindOptions){ 0 },
                      stream);
  return TRUE;
}

gboolean
hl_recordings_collect (const char *raw, const char *output, char **edited, GError **error)
{
  g_autoptr (GPtrArray) files = hl_recordings_list_raw (raw);
  g_autoptr (HlProfile) profile = NULL;

  for (guint i = files->len; i-- > 0;)
    if (hl_formats_classify (files->pdata[i], NULL) != HL_FILE_PROFILE)
      g_ptr_array_remove_index (files, i);
  if (files->len == 0)
    {
      g_set_error_literal (error, HL_ERROR, HL_ERROR_TOOL, _ ("Nothing was recorded."));
      return FALSE;
    }

  profile = hl_formats_read ((const char *const *)files->pdata, NULL, NULL, NULL, NULL, error);
  if (profile == NULL
      || !(files->len == 1 ? copy_recording (files->pdata[0], output, error)
                           : hl_output_write (output, NULL, write_parts, profile, error)))
    return FALSE;
  if (edited != NULL)
    *edited = hl_kept_files_add (profile, output);
  return TRUE;
}

gboolean
hl_recordings_save (const char *path, const char *destination, GError **error)
{
  return copy_recording (path, destination, error) && hl_kept_files_copy (path, destination, error);
}
