#include "ui/opening/hl-recent.h"

#include "ui/opening/hl-example.h"
#include "base/hl-plain-text.h"

#define APPLICATION_NAME "Heatline"
#define MAX_FILES 8

static gboolean
add_when_idle (gpointer path)
{
  g_autofree char *example = hl_example_get_folder ();
  g_autofree char *uri = g_filename_to_uri (path, NULL, NULL);
  g_autofree char *type = g_content_type_guess (path, NULL, 0, NULL);
  GtkRecentData data
      = { .mime_type = type, .app_name = APPLICATION_NAME, .app_exec = "heatline %f" };

  if (uri != NULL && !g_str_has_prefix (path, example)
      && g_file_test (path, G_FILE_TEST_IS_REGULAR))
    gtk_recent_manager_add_full (gtk_recent_manager_get_default (), uri, &data);
  return G_SOURCE_REMOVE;
}

/* The desktop's list may be long, so it is read after the profile is drawn. */
void
hl_recent_add (const char *path)
{
  g_idle_add_full (G_PRIORITY_LOW, add_when_idle, g_strdup (path), g_free);
}

static int
compare_newest_first (gconstpointer a, gconstpointer b)
{
  return g_date_time_compare (gtk_recent_info_get_modified ((GtkRecentInfo *)b),
                              gtk_recent_info_get_modified ((GtkRecentInfo *)a));
}

char **
hl_recent_list (void)
{
  GList *items = g_list_sort (gtk_recent_manager_get_items (gtk_recent_manager_get_default ()),
                              compare_newest_first);
  GPtrArray *paths = g_ptr_array_new_null_terminated (MAX_FILES, NULL, TRUE);

  for (GList *item = items; item != NULL && paths->len < MAX_FILES; item = item->next)
    if (gtk_recent_info_has_application (item->data, APPLICATION_NAME)
        && gtk_recent_info_exists (item->data))
      g_ptr_array_add (paths,
                       g_filename_from_uri (gtk_recent_info_get_uri (item->data), NULL, NULL));
  g_list_free_full (items, (GDestroyNotify)gtk_recent_info_unref);
  return (char **)g_ptr_array_free (paths, FALSE);
}

void
hl_recent_fill_menu (GMenu *menu)
{
  g_auto (GStrv) paths = hl_recent_list ();

  g_menu_remove_all (menu);
  for (char **path = paths; *path != NULL; path++)
    {
      g_autofree char *name = g_filename_display_basename (*path);
      g_autofree char *label = hl_plain_menu_label (name);
      g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

      g_menu_item_set_action_and_target_value (item, "win.open-path",
                                               g_variant_new_bytestring (*path));
      g_menu_append_item (menu, item);
    }
}
