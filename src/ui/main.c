#include "base/hl-locale.h"
#include "ui/window/hl-application.h"

int
main (int argc, char **argv)
{
  g_autoptr (HlApplication) application = NULL;

  hl_locale_init ();
  application = hl_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}
