#include "base/hl-strv.h"

void
hl_strv_add (char ***list, const char *const *more)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GStrvBuilder) all = g_strv_builder_new ();
  const char *const *parts[] = { (const char *const *)*list, more };

  if (more == NULL || *more == NULL)
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    for (const char *const *each = parts[i]; each != NULL && *each != NULL; each++)
      if (g_hash_table_add (seen, (gpointer)*each))
        g_strv_builder_add (all, *each);
  g_strfreev (*list);
  *list = g_strv_builder_end (all);
}

gboolean
hl_strv_has_prefix_of (const char *const *prefixes, const char *text)
{
  while (*prefixes != NULL && (**prefixes != *text || !g_str_has_prefix (text, *prefixes)))
    prefixes++;
  return *prefixes != NULL;
}

void
hl_strv_remove (char ***list, const char *name)
{
  char **kept = *list;

  if (kept == NULL)
    return;
  for (char **each = *list; *each != NULL; each++)
    if (g_str_equal (*each, name))
      g_free (*each);
    else
      *kept++ = *each;
  *kept = NULL;
  if (**list == NULL)
    g_clear_pointer (list, g_strfreev);
}

gboolean
hl_strv_has_part_of (const char *const *parts, const char *text)
{
  for (; *parts != NULL; parts++)
    if (strstr (text, *parts) != NULL)
      return TRUE;
  return FALSE;
}
