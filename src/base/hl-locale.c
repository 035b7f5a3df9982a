#include "base/hl-locale.h"

#include <glib/gi18n.h>
#include <locale.h>

#include "hl-config.h"

void
hl_locale_init (void)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *built = program ? g_canonicalize_filename ("../../po", program) : NULL;

  setlocale (LC_ALL, "");
  /* A program that is run from its build directory uses the translations built with it. */
  bindtextdomain (GETTEXT_PACKAGE,
                  built && g_file_test (built, G_FILE_TEST_IS_DIR) ? built : HL_LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}
