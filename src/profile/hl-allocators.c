#include "profile/hl-allocators.h"

#include "profile/hl-function-names.h"

/* Anything may stand before "malloc". Before "alloc", a noun such as "node" tells what is made, and
 * so that function is worth naming. */
#define PATTERN                                                                                    \
  "^(?!(.*::)?(test|bench))("                                                                      \
  "(.*([_:]|(?-i:(?=[A-Z]))))?[a-z]?(malloc|calloc|realloc|reallocate|zalloc|strn?dup|memdup)"     \
  "|(.*::)?_*((?!do)[a-z]{0,2}|(.*_)?(mem|memory|heap|safe|checked|raw|sys|aligned))_?alloc(ate)?" \
  ")([_0-9]|n|array|aligned|zero|or_die|safe|impl)*$"

gboolean
hl_function_is_allocator (const HlFunction *function)
{
  static GRegex *regex;
  g_autofree char *name = NULL;

  if (function->verdict == HL_OWNER_USER
      || (strcasestr (function->name, "alloc") == NULL
          && strcasestr (function->name, "dup") == NULL))
    return FALSE;
  if (g_once_init_enter (&regex))
    g_once_init_leave (&regex, g_regex_new (PATTERN, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL));
  name = hl_function_get_bare_name (function);
  /* A compiler's copies, such as "xmalloc.part.0" */
  name[strcspn (name, ".")] = '\0';
  return g_regex_match (regex, name, 0, NULL);
}
