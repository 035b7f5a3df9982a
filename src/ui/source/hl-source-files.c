#include "ui/source/hl-source-files.h"

#include <glib/gi18n.h>

#include "base/hl-path-kinds.h"
#include "model/source/hl-editor.h"
#include "base/hl-child.h"

void
hl_source_files_remember (GSettings *settings, const char *path, const char *located)
{
  g_autoptr (GVariantIter) mappings = NULL;
  g_autofree char *new_from = NULL;
  g_autofree char *new_to = NULL;
  GVariantBuilder builder;
  const char *from, *to;

  if (!g_utf8_validate (located, -1, NULL))
    return;
  hl_resolver_learn_mapping (path, located, &new_from, &new_to);
  g_variant_builder_init (&builder, G_VARIANT_TYPE ("a(ss)"));
  g_settings_get (settings, "path-mappings", "a(ss)", &mappings);

  /* An older mapping of this very file would take precedence over the new one. */
  while (g_variant_iter_next (mappings, "(&s&s)", &from, &to))
    if (!g_str_equal (from, path) && !(g_str_equal (from, new_from) && g_str_equal (to, new_to)))
      g_variant_builder_add (&builder, "(ss)", from, to);
  g_variant_builder_add (&builder, "(ss)", new_from, new_to);
  /* Only a mapping to the very file lets its text be shown. */
  if (!hl_path_has_source_name (located) && !g_str_equal (new_to, located))
    g_variant_builder_add (&builder, "(ss)", path, located);
  g_settings_set_value (settings, "path-mappings", g_variant_builder_end (&builder));
}

static gboolean
run_command (const char *command, const char *path, guint line, GError **error)
{
  g_auto (GStrv) arguments = hl_editor_expand_command (command, path, line, error);

  return arguments != NULL && hl_child_launch ((const char *const *)arguments, error);
}

/* A profile chooses the file, so it goes to a text editor, and not to whatever handles its type. */
static gboolean
run_default_editor (GtkWidget *widget, GFile *file, GError **error)
{
  g_autoptr (GAppInfo) editor = g_app_info_get_default_for_type ("text/plain", FALSE);
  g_autoptr (GdkAppLaunchContext) context
      = gdk_display_get_app_launch_context (gtk_widget_get_display (widget));

  if (editor != NULL)
    return g_app_info_launch (editor, &(GList){ .data = file }, G_APP_LAUNCH_CONTEXT (context),
                              error);
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                       _ ("The desktop has no text editor. Name one in Preferences."));
  return FALSE;
}

void
hl_source_files_open_editor (GSettings *settings, GtkWidget *widget, const char *path, guint line)
{
  g_autofree char *command = g_strstrip (g_settings_get_string (settings, "editor-command"));
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *uri = g_file_get_uri (file);
  g_autoptr (GError) error = NULL;
  g_autofree char *message = NULL;

  if (g_file_test ("/.flatpak-info", G_FILE_TEST_EXISTS))
    gtk_show_uri (GTK_WINDOW (gtk_widget_get_root (widget)), uri, GDK_CURRENT_TIME);
  else if (*command != '\0' ? !run_command (command, path, line, &error)
                            : !run_default_editor (widget, file, &error))
    {
      message = g_strdup_printf (_ ("Could not open the editor: %s"), error->message);
      gtk_widget_activate_action (widget, "win.toast", "s", message);
    }
}
