#include "ui/opening/hl-example.h"

#include <gio/gio.h>

#define RESOURCES "/io/github/heatline/Heatline/example/"

/* Sources come first: one that is newer than its profile would get a notice. */
static const char *const names[] = {
  "crew.c", "mix.h", "crew.out-01", "crew.out-02", "crew.out-03", "crew.out-04",
};

char *
hl_example_get_folder (void)
{
  return g_build_filename (g_get_user_cache_dir (), "heatline", "example", NULL);
}

static gboolean
file_holds (const char *path, GBytes *bytes)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GBytes) contents = g_file_load_bytes (file, NULL, NULL, NULL);

  return contents != NULL && g_bytes_equal (contents, bytes);
}

char *
hl_example_unpack (GError **error)
{
  g_autofree char *folder = hl_example_get_folder ();
  gboolean is_writing = FALSE;

  g_mkdir_with_parents (folder, 0700);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *resource = g_strconcat (RESOURCES, names[i], NULL);
      g_autofree char *path = g_build_filename (folder, names[i], NULL);
      g_autoptr (GBytes) bytes = g_resources_lookup_data (resource, 0, error);

      if (bytes == NULL)
        return NULL;
      is_writing = is_writing || !file_holds (path, bytes);
      if (is_writing
          && !g_file_set_contents_full (
              path, g_bytes_get_data (bytes, NULL), (gssize)g_bytes_get_size (bytes),
              G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0644, error))
        return NULL;
    }
  return g_build_filename (folder, "crew.out-01", NULL);
}
