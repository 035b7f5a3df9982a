#include "ui/settings/hl-dialogs.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "hl-config.h"
#include "ui/settings/hl-preferences.h"
#include "formats/hl-formats.h"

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

static void
copy_command (GtkWidget *button, gpointer command)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (button), command);
}

static GtkWidget *
create_example_row (const HlReaderClass *format)
{
  g_autofree char *title
      = g_markup_printf_escaped ("<b>%s</b> · %s", format->example.languages, _ (format->title));
  g_autofree char *command = g_markup_printf_escaped ("<tt>%s</tt>", format->example.command);
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", command, NULL);
  GtkWidget *copy
      = g_object_new (GTK_TYPE_BUTTON, "icon-name", "edit-copy-symbolic", "has-frame", FALSE,
                      "valign", GTK_ALIGN_CENTER, "tooltip-text", _ ("Copy the Command"), NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (copy), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Copy the Command"), -1);
  g_signal_connect (copy, "clicked", G_CALLBACK (copy_command), (gpointer)format->example.command);
  adw_action_row_add_suffix (row, copy);
  return GTK_WIDGET (row);
}

void
hl_show_how_to_record (GtkWindow *parent)
{
  g_autoptr (GPtrArray) formats = hl_formats_list_examples ();
  AdwPreferencesWindow *window
      = g_object_new (ADW_TYPE_PREFERENCES_WINDOW, "title", _ ("How to Record"), "search-enabled",
                      FALSE, "default-width", 720, NULL);
  AdwPreferencesPage *page = g_object_new (ADW_TYPE_PREFERENCES_PAGE, NULL);
  AdwPreferencesGroup *group
      = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "description",
                      _ ("Heatline records compiled programs itself. For other languages and for "
                         "coverage, run one of these commands, and open the file that it writes."),
                      NULL);

  for (guint i = 0; i < formats->len; i++)
    adw_preferences_group_add (group, create_example_row (formats->pdata[i]));
  adw_preferences_page_add (page, group);
  adw_preferences_window_add (window, page);
  present_over (GTK_WINDOW (window), parent);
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
