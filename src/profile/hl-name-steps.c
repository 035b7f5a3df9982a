#include "profile/hl-name-steps.h"

#include <string.h>

/* No label shows more, and each step reads the whole name. */
#define LONGEST_NAME 1000

static gboolean
is_word_character (char c)
{
  return g_ascii_isalnum (c) || c == '_' || c == '$';
}

/* "core::fmt::Write" becomes "Write" wherever it stands in angle brackets. */
static gboolean
drop_inner_scopes (GString *name)
{
  gsize length = 0, word = 0, depth = 0, before = name->len;

  for (const char *at = name->str; *at != '\0'; at++)
    if (depth > 0 && length > word && at[0] == ':' && at[1] == ':' && is_word_character (at[2]))
      {
        length = word;
        at++;
      }
    else
      {
        depth += *at == '<';
        depth -= *at == '>' && depth > 0;
        name->str[length++] = *at;
        if (!is_word_character (*at))
          word = length;
      }
  return g_string_truncate (name, length)->len < before;
}

/* What follows the first scope from AT on, outside all brackets; NULL if there is none. */
static const char *
skip_scope (const char *at)
{
  const char *start = at;
  gsize depth = 0;

  for (; *at != '\0' && (depth > 0 || strchr (" '", *at) == NULL); at++)
    if (strchr ("<([{", *at) != NULL)
      depth++;
    else if (strchr (">)]}", *at) != NULL)
      depth -= depth > 0;
    else if (depth == 0 && at > start && at[0] == ':' && at[1] == ':')
      return at + 2;
    else if (depth == 0 && at > start
             && (*at == '.' || *at == '/' || (*at == '\\' && g_ascii_isupper (at[1]))))
      return at + 1;
  return NULL;
}

/* A lambda, or a compiler's copy such as "f.part.0", is known only by what precedes it. */
static gboolean
needs_scope (const char *rest)
{
  static const char *const parts[] = { "{",     "operator",   "<lambda", "func",      "part.",
                                       "isra.", "constprop.", "cold",    "lto_priv.", "$_" };

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    if (g_str_has_prefix (rest, parts[i]))
      return TRUE;
  return g_ascii_isdigit (*rest) || *rest == '\0';
}

/* Of a script that stands for its top-level code. */
static gboolean
is_extension (const char *rest)
{
  static const char *const extensions[] = { "php", "py", "js", "mjs", "rb", "krk", "so", NULL };

  return rest[-1] == '.' && g_strv_contains (extensions, rest);
}

/* Unless fewer than LEAST_PARTS would be left. */
static gboolean
drop_outer_scope (GString *name, guint least_parts)
{
  const char *rest = skip_scope (name->str);
  const char *last = rest != NULL && least_parts > 1 ? skip_scope (rest) : rest;

  if (last == NULL || needs_scope (rest) || is_extension (last))
    return FALSE;
  g_string_erase (name, 0, rest - name->str);
  return TRUE;
}

static gboolean
drop_clone (GString *name)
{
  const char *start = strstr (name->str, " [clone ");
  const char *end = start != NULL ? strchr (start, ']') : NULL;

  return end != NULL && g_string_erase (name, start - name->str, end + 1 - start) != NULL;
}

gboolean
hl_name_step_down (GString *name)
{
  return name->len <= LONGEST_NAME
         && (g_string_replace (name, ") const", ")", 0) > 0 || drop_clone (name)
             || drop_inner_scopes (name) || drop_outer_scope (name, 2)
             || g_string_replace (name, "(…)", "", 0) > 0
             || g_string_replace (name, "<…>", "", 0) > 0
             || g_string_replace (name, "}::operator()", "}", 0) > 0 || drop_outer_scope (name, 1));
}

char *
hl_name_step_down_to (const char *name, glong length)
{
  GString *text = g_string_new (name);

  while (g_utf8_strlen (text->str, -1) > length && hl_name_step_down (text))
    ;
  return g_string_free (text, FALSE);
}

char *
hl_name_limit (const char *name, glong length)
{
  g_autofree char *stepped = hl_name_step_down_to (name, length);
  GString *text = g_string_new (stepped);

  if (g_utf8_strlen (text->str, -1) > length)
    {
      gsize end = g_utf8_offset_to_pointer (text->str, length - 1) - text->str;
      gsize bracket = 1 + strcspn (text->str + 1, "<([{");

      g_string_append (g_string_truncate (text, MIN (end, bracket)), "…");
    }
  return g_string_free (text, FALSE);
}
