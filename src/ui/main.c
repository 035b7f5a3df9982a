#include "base/hl-locale.h"
#include "base/hl-memory.h"
#include "model/hl-settings.h"
#include "ui/window/hl-application.h"

int
main (int argc, char **argv)
{
  g_autoptr (HlApplication) application = NULL;
  g_autoptr (GError) error = NULL;

  hl_memory_init ();
  hl_memory_avoid_pauses ();
  hl_locale_init ();
  /* A profile is being read by the time that GTK starts. */
  gtk_disable_setlocale ();
  hl_locale_enable_names ();
  if (!hl_settings_check_schema (&error))
    {
      g_printerr ("heatline: %s\n", error->message);
      return EXIT_FAILURE;
    }
  application = hl_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}
