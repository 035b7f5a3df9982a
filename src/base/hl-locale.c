#include "base/hl-locale.h"

#include <glib/gi18n.h>
#include <locale.h>

#include "hl-config.h"

static gboolean translates_names;

void
hl_locale_init (void)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *built = program ? g_canonicalize_filename ("../../po", program) : NULL;

  setlocale (LC_ALL, "");
  /* GLib makes its C locale for the first number that it parses. Waiting for another thread there
   * sets errno, and GLib 2.74 then calls the number invalid. */
  g_ascii_strtoull ("0", NULL, 10);
  /* A program that is run from its build directory uses the translations built with it. */
  bindtextdomain (GETTEXT_PACKAGE,
                  built && g_file_test (built, G_FILE_TEST_IS_DIR) ? built : HL_LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}

void
hl_locale_enable_names (void)
{
  translates_names = TRUE;
}

char *
hl_locale_translate_name (const char *name)
{
  /* Translators: these stand where the name of a function would. Keep the brackets. */
  static const char *const names[]
      = { N_ ("<other>"), N_ ("[unknown]"), N_ ("[waiting]"), N_ ("[top level]"), NULL };
  const char *word = translates_names && name != NULL ? g_strrstr (name, "thread ") : NULL;

  if (word != NULL && (word == name || strchr (" :", word[-1]) != NULL)
      && g_ascii_isdigit (word[strlen ("thread ")]))
    {
      /* Translators: %s is its number. */
      g_autofree char *thread = g_strdup_printf (_ ("thread %s"), word + strlen ("thread "));

      return g_strdup_printf ("%.*s%s", (int)(word - name), name, thread);
    }
  return g_strdup (translates_names && name != NULL && g_strv_contains (names, name) ? _ (name)
                                                                                     : name);
}
