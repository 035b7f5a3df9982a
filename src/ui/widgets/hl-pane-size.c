#include "ui/widgets/hl-pane-size.h"

typedef struct
{
  GSettings *settings;
  const char *key;
  double max_share;

  /* The paned as it was last seen. If only the position differs, the user has moved it. */
  int size;
  int lowest;
  int highest;
  int position;
} PaneSize;

static void
pane_size_free (PaneSize *self)
{
  g_object_unref (self->settings);
  g_free (self);
}

static void
on_handle_moved (GtkPaned *paned, GParamSpec *pspec, PaneSize *self)
{
  GtkOrientation orientation = gtk_orientable_get_orientation (GTK_ORIENTABLE (paned));
  int size = gtk_widget_get_size (GTK_WIDGET (paned), orientation);
  gboolean is_end = gtk_paned_get_resize_start_child (paned);
  int lowest, highest;

  if (size == 0)
    return;

  g_object_get (paned, "min-position", &lowest, "max-position", &highest, NULL);
  if (size != self->size || lowest != self->lowest || highest != self->highest)
    {
      int wanted = MIN (g_settings_get_int (self->settings, self->key), size * self->max_share);

      self->size = size;
      self->lowest = lowest;
      self->highest = highest;
      self->position = CLAMP (is_end ? size - wanted : wanted, lowest, highest);
      gtk_paned_set_position (paned, self->position);
    }
  else if (gtk_paned_get_position (paned) != self->position)
    {
      self->position = gtk_paned_get_position (paned);
      self->max_share = 1;
      g_settings_set_int (self->settings, self->key,
                          is_end ? size - self->position : self->position);
    }
}

void
hl_pane_size_bind (GtkPaned *paned, GSettings *settings, const char *key, double max_share)
{
  PaneSize *self = g_new0 (PaneSize, 1);

  self->settings = g_object_ref (settings);
  self->key = key;
  self->max_share = max_share;
  g_object_set_data_full (G_OBJECT (paned), "hl-pane-size", self, (GDestroyNotify)pane_size_free);
  g_signal_connect (paned, "notify::min-position", G_CALLBACK (on_handle_moved), self);
  g_signal_connect (paned, "notify::max-position", G_CALLBACK (on_handle_moved), self);
  g_signal_connect (paned, "notify::position", G_CALLBACK (on_handle_moved), self);
}
