#include "profile/hl-name-steps.h"

#include <string.h>

#include "profile/hl-function-names.h"

/* No label shows more, and each step reads the whole name. */
#define LONGEST_NAME 1000
#define SHORTEST_CLASS 7
/* Such as "run", "write" or "apply". */
#define LONGEST_COMMON_METHOD 6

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
  const char *sign_end = name->str;

  for (const char *at = name->str; *at != '\0'; at++)
    if (depth > 0 && length > word && at[0] == ':' && at[1] == ':' && is_word_character (at[2]))
      {
        length = word;
        at++;
      }
    else
      {
        sign_end
            = length == word ? MAX (sign_end, at + hl_name_measure_operator (at, at)) : sign_end;
        depth += *at == '<' && at >= sign_end;
        depth -= *at == '>' && depth > 0 && at >= sign_end
                 && (length == 0 || name->str[length - 1] != '-');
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
    if (hl_name_measure_operator (start, at) > 0)
      at += hl_name_measure_operator (start, at) - 1;
    else if (strchr ("<([{", *at) != NULL)
      depth++;
    else if (strchr (">)]}", *at) != NULL)
      depth -= depth > 0 && (*at != '>' || at[-1] != '-');
    else if (depth == 0 && at > start
             && (g_str_has_prefix (at, "::") || g_str_has_prefix (at, "->")))
      return at + 2;
    else if (depth == 0 && at > start && g_str_has_prefix (at, "…")
             && strchr (":-/", at[strlen ("…")]) == NULL)
      return at + strlen ("…");
    else if (depth == 0 && at > start
             && (*at == '.' || *at == '/' || (*at == '\\' && g_ascii_isupper (at[1]))))
      return at + 1;
  return NULL;
}

/* A lambda, or a compiler's copy such as "f.part.0", is known only by what precedes it. */
static gboolean
needs_scope (const char *rest)
{
  static const char *const parts[]
      = { "{", "<lambda", "func", "part.", "isra.", "constprop.", "cold", "lto_priv.", "$_" };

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

/* Where the class and the function's own name start. Both are 0 if it has no scope. */
static void
find_class (const char *name, gsize *class_start, gsize *own_start)
{
  *class_start = *own_start = 0;
  for (const char *rest = skip_scope (name); rest != NULL; rest = skip_scope (rest))
    if (!needs_scope (rest) && !is_extension (rest))
      {
        *class_start = *own_start;
        *own_start = rest - name;
      }
}

/* All at once: "util.zip.ZipFile" would name a package that does not exist. */
static gboolean
drop_package (GString *name)
{
  gsize class_start, own_start;

  find_class (name->str, &class_start, &own_start);
  return class_start > 0 && g_string_erase (name, 0, (gssize)class_start) != NULL;
}

/* The " as " of the brackets that open NAME, and not of a type in them; NULL if there is none. */
static const char *
find_trait (const char *name)
{
  gsize depth = 0;

  for (const char *at = name; *at != '\0' && (at == name || depth > 0); at++)
    if (*at == '<')
      depth++;
    else if (*at == '>' && at > name && at[-1] != '-')
      depth--;
    else if (depth == 1 && g_str_has_prefix (at, " as "))
      return at;
  return NULL;
}

/* "<Sip as Hasher>::write" becomes "Sip::write", and Go's "(*Parser).next" "Parser.next". */
static gboolean
unwrap_class (GString *name)
{
  const char *end = skip_scope (name->str), *trait = find_trait (name->str);
  gsize opening = *name->str == '<' ? 1 : g_str_has_prefix (name->str, "(*") ? 2 : 0;

  if (opening == 0 || end == NULL)
    return FALSE;
  end -= end[-1] == ':' ? 2 : 1;
  if (end[-1] != (opening == 1 ? '>' : ')'))
    return FALSE;
  if (trait == NULL || trait > end)
    trait = end - 1;
  g_string_erase (g_string_erase (name, trait - name->str, end - trait), 0, (gssize)opening);
  return TRUE;
}

/* These say nothing without their class. */
static gboolean
is_common_method (const char *name)
{
  return strchr ("<_~", *name) != NULL || strlen (name) <= LONGEST_COMMON_METHOD
         || hl_name_measure_operator (name, name) > 0;
}

/* Cuts off a quarter of the class, and at last all of it. */
static gboolean
shorten_class (GString *name, HlNameLoss loss)
{
  gsize class_start, own_start, end;
  const char *cut;
  glong length;

  find_class (name->str, &class_start, &own_start);
  if (own_start == 0 || loss == HL_NAME_KEEP_CLASS)
    return FALSE;
  /* The ellipsis stands for a dot too. */
  end = own_start
        - (strchr (":>", name->str[own_start - 1]) != NULL ? 2 : name->str[own_start - 1] == '/');
  length = g_utf8_strlen (name->str, (gssize)end);
  if (length <= SHORTEST_CLASS + 1)
    return loss == HL_NAME_DROP_CLASS && !is_common_method (name->str + own_start)
           && g_string_erase (name, 0, (gssize)own_start) != NULL;
  /* A tuple or a slice keeps its brackets. */
  if ((*name->str == '(' || *name->str == '[')
      && name->str[end - 1] == (*name->str == '(' ? ')' : ']'))
    return g_string_insert (g_string_erase (name, 1, (gssize)end - 2), 1, "..") != NULL;
  cut = g_utf8_offset_to_pointer (name->str, MAX (length * 3 / 4 - 1, SHORTEST_CLASS));
  /* Half a bracket, or a scope's colons, would be taken for structure. */
  class_start = MIN ((gsize)(cut - name->str), 1 + strcspn (name->str + 1, "<([{"));
  while (class_start > 1 && name->str[class_start - 1] == ':')
    class_start--;
  if (end - class_start <= strlen ("…") && g_str_has_prefix (name->str + class_start, "…"))
    return FALSE;
  g_string_insert (g_string_erase (name, (gssize)class_start, (gssize)(end - class_start)),
                   (gssize)class_start, "…");
  return TRUE;
}

static gboolean
drop_clone (GString *name)
{
  const char *start = strstr (name->str, " [clone ");
  const char *end = start != NULL ? strchr (start, ']') : NULL;

  return end != NULL && g_string_erase (name, start - name->str, end + 1 - start) != NULL;
}

static gboolean
drop_empty_parameters (GString *name)
{
  return name->len > 2 && g_str_has_suffix (name->str, "()")
         && !g_str_has_suffix (name->str, "operator()")
         && g_string_truncate (name, name->len - 2) != NULL;
}

gboolean
hl_name_step_down (GString *name, HlNameLoss loss)
{
  return name->len <= LONGEST_NAME
         && (g_string_replace (name, ") const", ")", 0) > 0 || drop_clone (name)
             || drop_inner_scopes (name) || drop_package (name)
             || g_string_replace (name, "(…)", "", 0) > 0 || drop_empty_parameters (name)
             || g_string_replace (name, " <…>", "", 0) > 0
             || g_string_replace (name, "<…>", "", 0) > 0
             || g_string_replace (name, "}::operator()", "}", 0) > 0 || unwrap_class (name)
             || shorten_class (name, loss));
}

static GString *
step_down_to (const char *name, glong length, HlNameLoss loss)
{
  GString *text = g_string_new (name);

  while (g_utf8_strlen (text->str, -1) > length && hl_name_step_down (text, loss))
    ;
  return text;
}

char *
hl_name_step_down_to (const char *name, glong length)
{
  return g_string_free (step_down_to (name, length, HL_NAME_KEEP_CLASS), FALSE);
}

char *
hl_name_limit (const char *name, glong length)
{
  GString *text = step_down_to (name, length, HL_NAME_DROP_CLASS);

  if (g_utf8_strlen (text->str, -1) > length)
    {
      gsize end = g_utf8_offset_to_pointer (text->str, length - 1) - text->str;
      gsize bracket = 1 + strcspn (text->str + 1, "<([{");

      g_string_append (g_string_truncate (text, MIN (end, bracket)), "…");
    }
  return g_string_free (text, FALSE);
}
