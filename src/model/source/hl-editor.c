#include "model/source/hl-editor.h"

static char *
expand_word (const char *word, const char *path, guint line, gboolean *has_path)
{
  GString *expanded = g_string_new (NULL);

  for (const char *at = word; *at != '\0'; at++)
    {
      if (at[0] != '%' || (at[1] != 'f' && at[1] != 'l' && at[1] != '%'))
        g_string_append_c (expanded, *at);
      else if (*++at == 'f')
        {
          g_string_append (expanded, path);
          *has_path = TRUE;
        }
      else if (*at == 'l')
        g_string_append_printf (expanded, "%u", MAX (line, 1));
      else
        g_string_append_c (expanded, '%');
    }
  return g_string_free (expanded, FALSE);
}

char **
hl_editor_expand_command (const char *command, const char *path, guint line, GError **error)
{
  /* An absolute path cannot be taken for an option. */
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);
  g_auto (GStrv) words = NULL;
  gboolean has_path = FALSE;
  GPtrArray *arguments;

  if (!g_shell_parse_argv (command, NULL, &words, error))
    return NULL;
  arguments = g_ptr_array_new ();
  for (char **word = words; *word != NULL; word++)
    g_ptr_array_add (arguments, expand_word (*word, absolute, line, &has_path));
  if (!has_path)
    g_ptr_array_add (arguments, g_steal_pointer (&absolute));
  g_ptr_array_add (arguments, NULL);
  return (char **)g_ptr_array_free (arguments, FALSE);
}
