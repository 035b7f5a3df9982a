#include "ui/window/hl-export.h"

#include <glib/gi18n.h>

#include "model/hl-job.h"
#include "ui/hl-view.h"

typedef struct
{
  HlJob job;
  GWeakRef window;
  HlSession *session;
  GtkApplication *application;
  HlChart *chart;
  const HlPalette *palette;
  char *path; /* NULL for the clipboard */
  double scale;
  GdkTexture *texture;
} Export;

static GdkTexture *
render_texture (const Export *self, GError **error)
{
  cairo_surface_t *image = hl_chart_render (self->chart, self->palette, self->scale, error);
  g_autoptr (GBytes) pixels = NULL;
  int height, stride;

  if (image == NULL)
    return NULL;
  cairo_surface_flush (image);
  height = cairo_image_surface_get_height (image);
  stride = cairo_image_surface_get_stride (image);
  pixels = g_bytes_new_with_free_func (cairo_image_surface_get_data (image), (gsize)height * stride,
                                       (GDestroyNotify)cairo_surface_destroy, image);
  return gdk_memory_texture_new (cairo_image_surface_get_width (image), height, GDK_MEMORY_DEFAULT,
                                 pixels, stride);
}

static gpointer
paint (gpointer input, GCancellable *cancellable, GError **error)
{
  Export *self = input;

  if (self->path != NULL)
    return hl_chart_export (self->chart, self->path, self->palette, self->scale, error) ? self
                                                                                        : NULL;
  self->texture = render_texture (self, error);
  return self->texture != NULL ? self : NULL;
}

static void
report (const Export *self, GtkWindow *window, const GError *error)
{
  g_autofree char *name = NULL;
  g_autofree char *text = NULL;

  if (error != NULL)
    hl_session_set_error (self->session, error);
  else if (self->path == NULL)
    {
      gdk_clipboard_set_texture (gtk_widget_get_clipboard (GTK_WIDGET (window)), self->texture);
      gtk_widget_activate_action (GTK_WIDGET (window), "win.toast", "s", _ ("Image copied"));
    }
  else
    {
      name = g_filename_display_basename (self->path);
      text = g_strdup_printf (_ ("Exported to %s"), name);
      gtk_widget_activate_action (GTK_WIDGET (window), "win.toast", "s", text);
    }
}

static void
finish (gpointer owner, gpointer result, const GError *error)
{
  Export *self = owner;
  g_autoptr (GtkWindow) window = g_weak_ref_get (&self->window);

  if (window != NULL)
    report (self, window, error);
  g_application_release (G_APPLICATION (self->application));
  g_object_unref (self->application);
  g_weak_ref_clear (&self->window);
  g_clear_object (&self->texture);
  g_object_unref (self->session);
  g_object_unref (self->chart);
  g_free (self->path);
  g_free (self);
}

/* The job is never cancelled, so finish () always runs and frees all. */
static void
leave_to_finish (gpointer self)
{
}

void
hl_export_to_file (
    GtkWidget *widget, HlSession *session, HlChart *chart, const char *path, double scale)
{
  static const HlJobKind kind = { paint, finish, leave_to_finish, leave_to_finish };
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (widget));
  Export *self = g_new0 (Export, 1);

  g_weak_ref_init (&self->window, window);
  self->application = g_object_ref (gtk_window_get_application (window));
  self->session = g_object_ref (session);
  self->chart = g_object_ref (chart);
  self->palette = hl_theme_get_palette ();
  self->path = g_strdup (path);
  self->scale = scale;
  g_application_hold (G_APPLICATION (self->application));
  hl_job_start (&self->job, &kind, self, self);
}

void
hl_export_to_clipboard (GtkWidget *widget, HlSession *session, HlChart *chart, double scale)
{
  hl_export_to_file (widget, session, chart, NULL, scale);
}
