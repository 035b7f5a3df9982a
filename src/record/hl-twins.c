#include "record/hl-twins.h"

#include <unistd.h>

#include "base/hl-file.h"
#include "record/hl-folder.h"
#include "record/hl-keeper.h"
#include "record/hl-recordings.h"

typedef struct
{
  GStatBuf status;
  char *path;
} File;

typedef struct
{
  GArray *files; /* of the new recording */
  GHashTable
      *twins; /* by size: a GArray of the files, each content once, that one may be linked to */
} Search;

static void
clear_file (gpointer file)
{
  g_free (((File *)file)->path);
}

static GArray *
new_files (void)
{
  GArray *files = g_array_new (FALSE, FALSE, sizeof (File));

  g_array_set_clear_func (files, clear_file);
  return files;
}

static GArray *
get_twins (const Search *self, const GStatBuf *status)
{
  return g_hash_table_lookup (self->twins, GSIZE_TO_POINTER (status->st_size));
}

/* The plan is no copy, and is written again. */
static gboolean
is_copy (const char *path, const GStatBuf *status)
{
  return status->st_uid == geteuid () && !g_str_has_suffix (path, "/" HL_KEPT_PLAN);
}

static void
add_new (const char *path, const GStatBuf *status, gpointer data)
{
  Search *self = data;

  if (!is_copy (path, status))
    return;
  g_array_append_vals (self->files, &(File){ *status, g_strdup (path) }, 1);
  g_hash_table_insert (self->twins, GSIZE_TO_POINTER (status->st_size), new_files ());
}

static void
add_twin (const char *path, const GStatBuf *status, gpointer self)
{
  GArray *twins = is_copy (path, status) ? get_twins (self, status) : NULL;

  for (guint i = 0; twins != NULL && i < twins->len; i++)
    if (g_array_index (twins, File, i).status.st_ino == status->st_ino)
      return;
  if (twins != NULL)
    g_array_append_vals (twins, &(File){ *status, g_strdup (path) }, 1);
}

/* They will have one time, and a later one would say that the file is newer than the recording. */
static gboolean
can_stand_for (const File *twin, const File *file)
{
  g_autoptr (GMappedFile) one = NULL, other = NULL;

  return twin->status.st_mode == file->status.st_mode
         && twin->status.st_mtime <= file->status.st_mtime && file->status.st_size > 0
         && (one = g_mapped_file_new (twin->path, FALSE, NULL)) != NULL
         && (other = g_mapped_file_new (file->path, FALSE, NULL)) != NULL
         && g_mapped_file_get_length (one) == g_mapped_file_get_length (other)
         && memcmp (g_mapped_file_get_contents (one), g_mapped_file_get_contents (other),
                    g_mapped_file_get_length (one))
                == 0;
}

/* Where links cannot be made, the copy stays. */
static gboolean
link_to_twin (const Search *self, const File *file)
{
  const GArray *twins = get_twins (self, &file->status);
  g_autofree char *beside = g_strconcat (file->path, ".twin", NULL);

  for (guint i = twins->len; i-- > 0;)
    if (can_stand_for (&g_array_index (twins, File, i), file)
        && link (g_array_index (twins, File, i).path, beside) == 0)
      {
        g_rename (beside, file->path);
        g_unlink (beside);
        return TRUE;
      }
  return FALSE;
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const File *)a)->status.st_mtime, ((const File *)b)->status.st_mtime);
}

void
hl_twins_link (const char *recording, const char *usual)
{
  g_autofree char *whole = g_canonicalize_filename (recording, NULL);
  g_autofree char *kept = g_strconcat (whole, HL_KEPT_FILES_SUFFIX, NULL);
  g_autofree char *folder = g_path_get_dirname (whole);
  g_autoptr (GPtrArray) others = hl_folder_list (folder, "*" HL_KEPT_FILES_SUFFIX);
  g_autoptr (GArray) files = new_files ();
  g_autoptr (GHashTable) twins
      = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
  Search self = { files, twins };

  hl_folder_walk (kept, add_new, &self);
  for (guint i = 0; i < others->len; i++)
    {
      g_autofree char *plan = g_build_filename (others->pdata[i], HL_KEPT_PLAN, NULL);

      /* Elsewhere, a folder without a plan may hold files that the user edits. */
      if (!g_str_equal (others->pdata[i], kept)
          && (g_str_equal (folder, usual) || g_file_test (plan, G_FILE_TEST_EXISTS)))
        hl_folder_walk (others->pdata[i], add_twin, &self);
    }
  g_array_sort (files, compare_times);
  for (guint i = 0; i < files->len; i++)
    {
      const File *file = &g_array_index (files, File, i);

      if (!link_to_twin (&self, file))
        add_twin (file->path, &file->status, &self);
    }
}
