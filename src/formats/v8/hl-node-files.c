#include "formats/v8/hl-node-files.h"

#include <string.h>

#include "base/hl-text.h"

gboolean
hl_node_file_parse_name (const char *name, guint *pid, guint *thread)
{
  g_auto (GStrv) words = g_strsplit (name, ".", 8);
  guint64 numbers[5];

  if (g_strv_length (words) < 7 || !g_str_equal (words[0], "CPU"))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    if (!g_ascii_string_to_unsigned (words[i + 1], 10, 0, G_MAXUINT, &numbers[i], NULL))
      return FALSE;
  *pid = numbers[2];
  *thread = numbers[3];
  return TRUE;
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *)a, *(char *const *)b);
}

void
hl_node_file_find_siblings (const char *path, GPtrArray *paths)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GDir) listing = NULL;
  guint own_pid, pid, thread, own, first;

  if (!hl_node_file_parse_name (hl_path_get_base (path), &own_pid, &thread))
    return;
  listing = g_dir_open (folder, 0, NULL);
  for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
    if (hl_node_file_parse_name (name, &pid, &thread) && pid == own_pid
        && g_str_has_suffix (name, ".cpuprofile"))
      g_ptr_array_add (names, g_strdup (name));
  g_ptr_array_sort (names, compare_names);
  if (!g_ptr_array_find_with_equal_func (names, hl_path_get_base (path), g_str_equal, &own))
    return;

  /* In a container every run has the same PID, so each main thread begins another. */
  for (first = own;
       first > 0 && hl_node_file_parse_name (names->pdata[first], &pid, &thread) && thread != 0;)
    first--;
  for (guint i = first; i < names->len && hl_node_file_parse_name (names->pdata[i], &pid, &thread)
                        && (i == first || thread != 0);
       i++)
    g_ptr_array_add (paths, g_build_filename (folder, names->pdata[i], NULL));
}
