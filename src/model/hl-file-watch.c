#include "model/hl-file-watch.h"

#include <glib/gstdio.h>
#include <stdlib.h>

struct _HlFileWatch
{
  GObject parent_instance;

  GHashTable *paths;    /* to their GStatBuf when the watch began */
  GHashTable *monitors; /* by directory, since a profile may have thousands of files */
  gboolean has_changed;
};

G_DEFINE_FINAL_TYPE (HlFileWatch, hl_file_watch, G_TYPE_OBJECT)

static guint changed_signal;

/* A monitor of the same folder may still hold events from before the watch began. */
static gboolean
differs (HlFileWatch *self, const char *path)
{
  const GStatBuf *was = g_hash_table_lookup (self->paths, path);
  GStatBuf is;

  return was != NULL && g_stat (path, &is) == 0
         && (is.st_ino != was->st_ino || is.st_size != was->st_size
             || memcmp (&is.st_ctim, &was->st_ctim, sizeof is.st_ctim) != 0);
}

static void
on_directory_changed (HlFileWatch *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  if (!self->has_changed
      && (event == G_FILE_MONITOR_EVENT_CHANGED || event == G_FILE_MONITOR_EVENT_CREATED)
      && differs (self, g_file_peek_path (file)))
    {
      self->has_changed = TRUE;
      g_signal_emit (self, changed_signal, 0);
    }
}

static void
watch_path (HlFileWatch *self, const char *given)
{
  char *path = realpath (given, NULL);
  g_autofree char *parent = NULL;
  g_autoptr (GFile) directory = NULL;
  GFileMonitor *monitor;
  GStatBuf status = { 0 };

  if (path == NULL)
    return;
  parent = g_path_get_dirname (path);
  g_stat (path, &status);
  g_hash_table_insert (self->paths, path, g_memdup2 (&status, sizeof status));
  if (g_hash_table_contains (self->monitors, parent))
    return;

  directory = g_file_new_for_path (parent);
  monitor = g_file_monitor_directory (directory, G_FILE_MONITOR_NONE, NULL, NULL);
  if (monitor == NULL)
    return;
  g_signal_connect_object (monitor, "changed", G_CALLBACK (on_directory_changed), self,
                           G_CONNECT_SWAPPED);
  g_hash_table_insert (self->monitors, g_steal_pointer (&parent), monitor);
}

static void
end_monitor (gpointer monitor)
{
  g_file_monitor_cancel (monitor);
  g_object_unref (monitor);
}

static void
hl_file_watch_finalize (GObject *object)
{
  g_hash_table_unref (HL_FILE_WATCH (object)->monitors);
  g_hash_table_unref (HL_FILE_WATCH (object)->paths);
  G_OBJECT_CLASS (hl_file_watch_parent_class)->finalize (object);
}

static void
hl_file_watch_class_init (HlFileWatchClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = hl_file_watch_finalize;
  changed_signal = g_signal_new ("changed", HL_TYPE_FILE_WATCH, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
hl_file_watch_init (HlFileWatch *self)
{
  self->paths = g_hash_table_new_full (g_str_hash, g_str_equal, free, g_free);
  self->monitors = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, end_monitor);
}

HlFileWatch *
hl_file_watch_new (const HlRecipe *recipe)
{
  HlFileWatch *self = g_object_new (HL_TYPE_FILE_WATCH, NULL);
  g_auto (GStrv) side_files = hl_side_files_get_paths (recipe->options.side_files, NULL);
  char **lists[] = { recipe->paths, side_files };

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    for (char **path = lists[i]; path != NULL && *path != NULL; path++)
      watch_path (self, *path);
  return self;
}

gboolean
hl_file_watch_has_changed (HlFileWatch *self)
{
  return self->has_changed;
}
