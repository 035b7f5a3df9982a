#include "formats/common/hl-symbol-names.h"

#include "binary/hl-demangle.h"
#include "profile/hl-function-names.h"

/* Quick, because a profile can have megabytes of names that were demangled long ago. */
static gboolean
may_be_mangled (const char *name)
{
  if (strstr (name, "_Z") != NULL || strstr (name, "_R") != NULL || strstr (name, "]::") != NULL)
    return TRUE;
  for (const char *hash = strstr (name, "::h"); hash != NULL; hash = strstr (hash + 1, "::h"))
    if (strspn (hash + strlen ("::h"), "0123456789abcdef") == 16)
      return TRUE;
  return FALSE;
}

char *
hl_symbol_name_demangle (const char *name)
{
  g_autoptr (GString) result = NULL;

  if (!may_be_mangled (name))
    return NULL;

  result = g_string_new (NULL);
  for (const char *piece = name;; piece++)
    {
      g_autofree char *symbol = g_strndup (piece, hl_name_get_context_start (piece));
      g_autofree char *demangled = hl_demangle (symbol);

      g_string_append (result, demangled ?: symbol);
      piece += strlen (symbol);
      if (*piece == '\0')
        break;
      g_string_append_c (result, *piece);
    }
  return g_str_equal (result->str, name) ? NULL : g_strdup (result->str);
}
