#include "model/hl-kept-files.h"

#include <glib/gstdio.h>

#include "base/hl-file.h"
#include "model/hl-source-file.h"
#include "profile/hl-system-code.h"

static char *
get_kept_path (const char *recording, const char *path)
{
  g_autofree char *whole = g_canonicalize_filename (path, "/");

  return g_strconcat (recording, HL_KEPT_FILES_SUFFIX, whole, NULL);
}

static gint64
get_modified (const GStatBuf *status)
{
  return status->st_mtim.tv_sec * G_USEC_PER_SEC + status->st_mtim.tv_nsec / 1000;
}

/* With its time, which tells later whether the original has changed. */
static gboolean
copy_file (const char *from, const char *to, GError **error)
{
  g_autoptr (GFile) source = g_file_new_for_path (from);
  g_autoptr (GFile) target = g_file_new_for_path (to);
  g_autofree char *folder = g_path_get_dirname (to);

  g_mkdir_with_parents (folder, 0777);
  return g_file_copy (source, target, G_FILE_COPY_OVERWRITE | G_FILE_COPY_ALL_METADATA, NULL, NULL,
                      NULL, error);
}

/* Gives when the file was changed; 0 if it is not kept. */
static gint64
keep (const char *recording, const char *path)
{
  g_autofree char *kept = get_kept_path (recording, path);
  GStatBuf status;

  return g_path_is_absolute (path) && g_stat (path, &status) == 0 && S_ISREG (status.st_mode)
                 && copy_file (path, kept, NULL)
             ? get_modified (&status)
             : 0;
}

char *
hl_kept_files_add (const HlProfile *profile, const char *recording)
{
  g_autoptr (GHashTable) objects = g_hash_table_new (NULL, NULL);
  const char *edited = NULL;
  gint64 built = 0;

  for (const HlFunction *function = profile->functions;
       function < profile->functions + profile->n_functions; function++)
    if (function->object != NULL && g_hash_table_add (objects, (gpointer)function->object)
        && !hl_object_is_system (function->object))
      {
        gint64 modified = keep (recording, function->object);

        built = MAX (built, modified);
      }
  /* Inlined code has files that are no function's. */
  for (guint32 i = 0; i < hl_string_table_get_size (profile->strings); i++)
    {
      const char *path = hl_profile_get_string (profile, i);

      if (g_path_is_absolute (path) && hl_source_file_has_source_name (path)
          && !hl_file_is_system (path) && keep (recording, path) > built && built > 0)
        edited = path;
    }
  return edited != NULL ? g_path_get_basename (edited) : NULL;
}

char *
hl_kept_files_find (const HlProfile *profile, const char *path, const char *current)
{
  for (char **recording = profile->paths; *recording != NULL; recording++)
    {
      g_autofree char *kept = get_kept_path (*recording, path);
      GStatBuf then, now;

      if (g_stat (kept, &then) != 0)
        continue;
      if (current != NULL && g_stat (current, &now) == 0 && now.st_size == then.st_size
          && get_modified (&now) == get_modified (&then))
        return NULL;
      return g_steal_pointer (&kept);
    }
  return NULL;
}

static gboolean
copy_folder (const char *from, const char *to, GError **error)
{
  g_autoptr (GDir) listing = g_dir_open (from, 0, NULL);
  gboolean copied = TRUE;
  const char *name;

  while (copied && listing != NULL && (name = g_dir_read_name (listing)) != NULL)
    {
      g_autofree char *source = g_build_filename (from, name, NULL);
      g_autofree char *target = g_build_filename (to, name, NULL);

      if (!g_file_test (source, G_FILE_TEST_IS_SYMLINK))
        copied = (g_file_test (source, G_FILE_TEST_IS_DIR) ? copy_folder
                                                           : copy_file) (source, target, error);
    }
  return copied;
}

gboolean
hl_kept_files_copy (const char *from, const char *to, GError **error)
{
  g_autofree char *source = g_strconcat (from, HL_KEPT_FILES_SUFFIX, NULL);
  g_autofree char *target = g_strconcat (to, HL_KEPT_FILES_SUFFIX, NULL);

  return copy_folder (source, target, error);
}
