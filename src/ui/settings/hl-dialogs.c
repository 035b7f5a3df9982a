#include "ui/settings/hl-dialogs.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "hl-config.h"
#include "ui/settings/hl-preferences.h"

static void
present_over (GtkWindow *dialog, GtkWindow *parent)
{
  gtk_window_set_transient_for (dialog, parent);
  gtk_window_set_destroy_with_parent (dialog, TRUE);
  gtk_window_present (dialog);
}

void
hl_show_preferences (GtkWindow *parent)
{
  present_over (g_object_new (HL_TYPE_PREFERENCES, NULL), parent);
}

void
hl_show_event_preferences (GtkWindow *parent)
{
  HlPreferences *window = g_object_new (HL_TYPE_PREFERENCES, NULL);

  present_over (GTK_WINDOW (window), parent);
  hl_preferences_start_event (window);
}

void
hl_show_shortcuts (GtkWindow *parent)
{
  g_autoptr (GtkBuilder) builder
      = gtk_builder_new_from_resource ("/io/github/heatline/Heatline/settings/shortcuts.ui");

  present_over (GTK_WINDOW (gtk_builder_get_object (builder, "shortcuts")), parent);
}

void
hl_show_about (GtkWindow *parent)
{
  AdwAboutWindow *about = ADW_ABOUT_WINDOW (adw_about_window_new ());

  adw_about_window_set_application_name (about, "Heatline");
  adw_about_window_set_application_icon (about, HL_APP_ID);
  adw_about_window_set_version (about, HL_VERSION);
  adw_about_window_set_developer_name (about, _ ("See where a program spends its time"));
  adw_about_window_set_license_type (about, GTK_LICENSE_MIT_X11);
  /* Translators: say here who or what made the translation. */
  adw_about_window_set_translator_credits (about, _ ("translator-credits"));
  present_over (GTK_WINDOW (about), parent);
}
