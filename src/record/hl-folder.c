#include "record/hl-folder.h"

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strverscmp (*(char *const *)a, *(char *const *)b);
}

GPtrArray *
hl_folder_list (const char *folder, const char *pattern)
{
  GPtrArray *paths = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  const char *name;

  while (listing != NULL && (name = g_dir_read_name (listing)) != NULL)
    if (g_pattern_match_simple (pattern, name))
      g_ptr_array_add (paths, g_build_filename (folder, name, NULL));
  g_ptr_array_sort (paths, compare_paths);
  return paths;
}

void
hl_folder_walk (const char *folder, HlFolderFunc func, gpointer data)
{
  g_autoptr (GPtrArray) paths
      = g_file_test (folder, G_FILE_TEST_IS_SYMLINK) ? NULL : hl_folder_list (folder, "*");
  GStatBuf status;

  for (guint i = 0; paths != NULL && i < paths->len; i++)
    if (g_lstat (paths->pdata[i], &status) != 0)
      continue;
    else if (S_ISDIR (status.st_mode))
      hl_folder_walk (paths->pdata[i], func, data);
    else if (S_ISREG (status.st_mode))
      func (paths->pdata[i], &status, data);
}

static gboolean
copy_file (const char *from, const char *to, GError **error)
{
  g_autoptr (GFile) source = g_file_new_for_path (from);
  g_autoptr (GFile) target = g_file_new_for_path (to);

  /* It may be a link to a file of other recordings, which must stay as it is. */
  g_unlink (to);
  return g_file_copy (source, target, G_FILE_COPY_OVERWRITE | G_FILE_COPY_ALL_METADATA, NULL, NULL,
                      NULL, error);
}

gboolean
hl_folder_copy (const char *from, const char *to, GError **error)
{
  g_autoptr (GPtrArray) paths = hl_folder_list (from, "*");
  gboolean copied = TRUE;

  if (paths->len > 0)
    g_mkdir (to, 0700);
  for (guint i = 0; copied && i < paths->len; i++)
    {
      const char *source = paths->pdata[i];
      g_autofree char *target = g_strconcat (to, strrchr (source, '/'), NULL);

      if (!g_file_test (source, G_FILE_TEST_IS_SYMLINK))
        copied = (g_file_test (source, G_FILE_TEST_IS_DIR) ? hl_folder_copy
                                                           : copy_file) (source, target, error);
    }
  return copied;
}

void
hl_folder_remove (const char *folder)
{
  g_autoptr (GPtrArray) paths
      = g_file_test (folder, G_FILE_TEST_IS_SYMLINK) ? NULL : hl_folder_list (folder, "*");

  for (guint i = 0; paths != NULL && i < paths->len; i++)
    if (g_unlink (paths->pdata[i]) != 0)
      hl_folder_remove (paths->pdata[i]);
  g_rmdir (folder);
}
