#include "ui/window/hl-style.h"

#include <adwaita.h>

#define RESOURCES "/io/github/heatline/Heatline/"

void
hl_style_load (void)
{
  g_auto (GStrv) folders = g_resources_enumerate_children (RESOURCES, 0, NULL);

  for (char **folder = folders; folder != NULL && *folder != NULL; folder++)
    {
      g_autofree char *path = g_strconcat (RESOURCES, *folder, "style.css", NULL);
      g_autoptr (GtkCssProvider) provider = NULL;

      if (!g_resources_get_info (path, 0, NULL, NULL, NULL))
        continue;
      provider = gtk_css_provider_new ();
      gtk_css_provider_load_from_resource (provider, path);
      gtk_style_context_add_provider_for_display (gdk_display_get_default (),
                                                  GTK_STYLE_PROVIDER (provider),
                                                  GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
    }
}

static void
apply_color_scheme (GSettings *settings)
{
  g_autofree char *scheme = g_settings_get_string (settings, "color-scheme");

  adw_style_manager_set_color_scheme (adw_style_manager_get_default (),
                                      g_str_equal (scheme, "dark")    ? ADW_COLOR_SCHEME_FORCE_DARK
                                      : g_str_equal (scheme, "light") ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                                                      : ADW_COLOR_SCHEME_DEFAULT);
}

void
hl_style_follow_settings (GSettings *settings)
{
  g_signal_connect (settings, "changed::color-scheme", G_CALLBACK (apply_color_scheme), NULL);
  apply_color_scheme (settings);
}
