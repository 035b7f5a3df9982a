#include "profile/hl-function-names.h"

#include <string.h>

#include "profile/hl-plain-names.h"

#define ELLIPSIS "…"
#define ANONYMOUS "(anonymous namespace)::"
/* More would push the function's own name out of a list's column. */
#define MAX_PARAMETER_CHARACTERS 18

static gboolean
is_word_character (char c)
{
  return g_ascii_isalnum (c) || c == '_' || c == '$' || (guchar)c >= 0x80;
}

/* The bytes of "operator<<", "operator()" or "operator new" at P; 0 if it is something else. */
static gsize
measure_operator (const char *name, const char *p)
{
  const char *end;

  if (*p != 'o' || strncmp (p, "operator", 8) != 0 || (p > name && is_word_character (p[-1])))
    return 0;
  end = p + 8;
  if (strncmp (end, "()", 2) == 0 || strncmp (end, "[]", 2) == 0)
    return 10;
  if (*end == ' ')
    return 8 + strcspn (end, "(<'");
  end += strspn (end, "+-*/%^&|~!=<>,");
  return end == p + 8 ? 0 : (gsize)(end - p) + (strncmp (end, " <", 2) == 0);
}

/* The byte after the bracket that closes the one at P; NULL if it is never closed. */
static const char *
skip_brackets (const char *p, const char *end)
{
  char open = *p, close = open == '(' ? ')' : '>';
  gsize depth = 0;

  for (; p < end; p++)
    {
      if (*p == open)
        depth++;
      else if (*p == close && !(close == '>' && p[-1] == '-') && --depth == 0)
        return p + 1;
    }
  return NULL;
}

/* Brackets after a word are arguments. Others are a name, as in "<module>" or "(below main)". */
static gboolean
opens_arguments (const char *name, const char *p)
{
  return (*p == '(' || *p == '<') && p > name
         && (is_word_character (p[-1]) || p[-1] == '>' || p[-1] == ']');
}

/* Stands for the brackets from OPEN up to AFTER. */
static void
append_mark (
    GString *out, const char *name, const char *open, const char *after, const GArray *pieces)
{
  const char *at = open + 1;

  g_string_append_c (out, *open);
  for (guint i = 0; i < pieces->len; i++)
    {
      HlNamePiece piece = g_array_index (pieces, HlNamePiece, i);
      const char *start = name + piece.start;

      if (start < at || start + piece.length >= after)
        continue;
      g_string_append (out, start == at ? "" : start == at + 2 && *at == ',' ? ", " : ELLIPSIS);
      /* Compilers number the lambdas of a function. */
      g_string_append (out, start[-1] == '#' ? "lambda#" : "");
      g_string_append_len (out, start, piece.length);
      at = start + piece.length;
    }
  if (at < after - 1)
    g_string_append (out, ELLIPSIS);
  g_string_append_c (out, after[-1]);
}

/* The name up to END with its arguments shortened, or without PIECES dropped. *PARAMETERS is where
 * the last parameter list starts in the result, or stays as it is. */
static GString *
elide_arguments (
    const char *name, const char *end, const GArray *pieces, gsize *word_start, gsize *parameters)
{
  GString *out = g_string_new (NULL);
  gboolean after_operator = FALSE;
  gboolean is_balanced = TRUE;

  for (const char *p = name; p < end;)
    {
      gsize operator_length = MIN (measure_operator (name, p), (gsize)(end - p));
      gboolean is_bracket
          = is_balanced
            && (opens_arguments (name, p) || (after_operator && (*p == '(' || *p == '<')));
      const char *after = is_bracket ? skip_brackets (p, end) : NULL;

      after_operator = operator_length > 0;
      is_balanced &= !is_bracket || after != NULL;
      if (operator_length > 0)
        {
          g_string_append_len (out, p, (gssize)operator_length);
          p += operator_length;
        }
      else if (after != NULL)
        {
          if (*p == '(')
            *parameters = out->len;
          if (pieces != NULL)
            append_mark (out, name, p, after, pieces);
          p = after;
        }
      else if (*p == '(' && strncmp (p, ANONYMOUS, strlen (ANONYMOUS)) == 0)
        p += strlen (ANONYMOUS);
      else
        {
          if (*p == ' ' && *parameters == G_MAXSIZE)
            *word_start = out->len + 1;
          g_string_append_c (out, *p++);
        }
    }
  return out;
}

/* Without a return type, which only a name with a parameter list has. */
static GString *
shorten (const HlFunction *function, gsize length, const GArray *pieces, gsize *parameters)
{
  gsize word_start = 0;
  GString *out;

  *parameters = G_MAXSIZE;
  out = elide_arguments (function->name, function->name + length, pieces, &word_start, parameters);
  if (*parameters != G_MAXSIZE && function->name[0] != '<' && function->name[0] != '{'
      && strpbrk (function->name, "<:") != NULL && memchr (out->str, '/', word_start) == NULL)
    {
      g_string_erase (out, 0, (gssize)word_start);
      *parameters -= word_start;
    }
  return out;
}

gsize
hl_function_measure_own_name (const HlFunction *function)
{
  return MIN (hl_name_get_context_start (function->name), function->base_length);
}

const char *
hl_name_find_parameters (const char *name, gsize length, const char **end)
{
  const char *close = memrchr (name, ')', length);
  gsize depth = 0;

  for (const char *p = close; p != NULL && p > name; p--)
    if (*p == ')')
      depth++;
    else if (*p == '(' && --depth == 0)
      {
        *end = close + 1;
        return p[-1] != ' ' ? p : NULL;
      }
  return NULL;
}

/* The leading zeros of NAME, which starts with "0x": code without a symbol goes by its address. */
static gsize
count_padding (const char *name)
{
  gsize count = 0;

  while (name[2 + count] == '0' && g_ascii_isxdigit (name[3 + count]))
    count++;
  return count;
}

/* "std::vector<…> const&" becomes "vector<…> const&", and "java.lang.String" "String". */
static void
drop_scopes (GString *list)
{
  gsize length = 0, word_start = 0;

  for (const char *p = list->str; *p != '\0'; p++)
    if (length > word_start
        && (strncmp (p, "::", 2) == 0 || (*p == '.' && is_word_character (p[1]))))
      {
        length = word_start;
        p += *p == ':';
      }
    else
      {
        list->str[length++] = *p;
        if (strchr (" ,(", *p) != NULL)
          word_start = length;
      }
  g_string_truncate (list, length);
}

/* Replaces the mark at AT in the short name OUT. */
static void
restore_parameters (GString *out, gsize at, const char *name, gsize length, const GArray *none)
{
  const char *end;
  const char *open = hl_name_find_parameters (name, length, &end);
  gsize word_start = 0, nested = 0;
  g_autoptr (GString) list = NULL;

  if (open == NULL || at >= out->len || !g_str_has_prefix (out->str + at, "(" ELLIPSIS ")"))
    return;
  list = elide_arguments (open + 1, end - 1, none, &word_start, &nested);
  drop_scopes (list);
  if (g_utf8_strlen (list->str, -1) <= MAX_PARAMETER_CHARACTERS)
    g_string_insert (g_string_erase (out, (gssize)at + 1, strlen (ELLIPSIS)), (gssize)at + 1,
                     list->str);
}

char *
hl_function_elide (const HlFunction *function, const GArray *pieces, gboolean with_parameters)
{
  static const GArray none = { 0 };
  gsize length = hl_function_measure_own_name (function), parameters;
  GString *out = shorten (function, length, pieces ?: &none, &parameters);

  if (with_parameters)
    restore_parameters (out, parameters, function->name, length, &none);
  if (g_str_has_prefix (out->str, "0x"))
    g_string_erase (out, 2, (gssize)count_padding (out->str));
  return g_string_free (out, FALSE);
}

void
hl_function_append_suffix (const HlFunction *function, GString *text)
{
  gsize length = hl_function_measure_own_name (function), parameters;
  const char *rest = function->name + length;

  /* Each caller in a context is a name of its own. */
  while (*rest == '\'' && length < function->base_length)
    {
      HlFunction caller = { .name = rest + 1 };
      gsize caller_length = hl_name_get_context_start (caller.name);
      g_autoptr (GString) shortened = shorten (&caller, caller_length, NULL, &parameters);

      g_string_append (g_string_append_c (text, '\''), shortened->str);
      rest = caller.name + caller_length;
    }
  g_string_append (text, rest);
}

char *
hl_function_get_class (const HlFunction *function)
{
  static const char *const separators[] = { "->", "::", "#", ".", "\\" };
  gsize parameters;
  g_autoptr (GString) name
      = shorten (function, hl_function_measure_own_name (function), NULL, &parameters);
  const char *keyword;

  g_string_truncate (name, parameters);
  keyword = strstr (name->str, "::operator");
  if (keyword != NULL)
    return g_strndup (name->str, (gsize)(keyword - name->str));

  /* A compiler's clones, such as "f.isra.0", and names with a path have dots but no class. */
  for (gsize i = 0; i < G_N_ELEMENTS (separators); i++)
    {
      const char *last = g_strrstr (name->str, separators[i]);

      if (last == NULL || last == name->str)
        continue;
      if (*last == '.'
          && (g_ascii_isdigit (last[1]) || g_str_equal (last, ".cold")
              || strpbrk (name->str, " @") != NULL))
        return NULL;
      return g_strndup (name->str, (gsize)(last - name->str));
    }
  return NULL;
}

/* The first apostrophe or bracket from P on that is no part of an operator's name, or the end. */
static const char *
find_punctuation (const char *name, const char *p)
{
  for (;;)
    {
      const char *stop = p + strcspn (p, "'(){}<>");
      const char *symbol = stop;
      gsize length;

      while (symbol > p && g_ascii_ispunct (symbol[-1]))
        symbol--;
      length = symbol - p >= 8 ? measure_operator (name, symbol - 8) : 0;
      if (length == 0 || symbol - 8 + length <= stop)
        return stop;
      p = symbol - 8 + length;
    }
}

gsize
hl_name_get_context_start (const char *name)
{
  const char *p;
  gsize depth = 0;

  if (strchr (name, '\'') == NULL)
    return strlen (name);

  /* Within brackets, an apostrophe is a Rust lifetime or a C++ 'lambda'. */
  for (p = find_punctuation (name, name); *p != '\0'; p = find_punctuation (name, p + 1))
    if (*p == '\'' && depth == 0 && p > name && p[-1] != ' ' && p[-1] != ':')
      break;
    else if (*p == '(' || *p == '<' || *p == '{')
      depth++;
    else if (depth > 0 && (*p == ')' || *p == '}' || (*p == '>' && p[-1] != '-')))
      depth--;
  /* PHP calls evaluated source "eval()'d code", and Python quotes names: "<method 'a' of 'b'>". */
  return strncmp (p, "'d code", 7) == 0 ? strlen (name) : (gsize)(p - name);
}

gboolean
hl_function_answers_to (const HlFunction *function, const char *name)
{
  gsize length = strlen (name);
  const char *rest;

  if (g_str_has_prefix (name, "0x") && g_str_has_prefix (function->name, "0x")
      && g_str_equal (name + 2 + count_padding (name),
                      function->name + 2 + count_padding (function->name)))
    return TRUE;
  if (g_str_has_suffix (name, "(" ELLIPSIS ")"))
    length -= strlen ("(" ELLIPSIS ")");
  if (strncmp (function->name, name, length) != 0)
    return FALSE;
  rest = function->name + length;
  while (hl_name_measure_decoration (rest) > 0)
    rest += hl_name_measure_decoration (rest);
  return *rest == '\0' || *rest == '(' || function->base_length == length
         || (*rest == '\''
             && hl_name_get_context_start (function->name) == (gsize)(rest - function->name));
}

char *
hl_function_get_bare_name (const HlFunction *function)
{
  gsize parameters;

  return g_string_free (
      shorten (function, hl_function_measure_own_name (function), NULL, &parameters), FALSE);
}

/* Namespaces and folders tell least about a name. */
static gboolean
is_qualified (const char *name)
{
  const char *parameters = strchr (name, '(');

  return strstr (name, "::") != NULL || strstr (name, "->") != NULL || strpbrk (name, "/\\") != NULL
         || (parameters != NULL && memchr (name, '.', parameters - name) != NULL);
}

gboolean
hl_name_ends_best (const char *name)
{
  return name[hl_name_get_context_start (name)] == '\0' && is_qualified (name);
}

int
hl_function_compare (const HlFunction *a, const HlFunction *b)
{
  int order = strcmp (a->name, b->name);

  if (order == 0)
    order = g_strcmp0 (a->file, b->file);
  return order != 0 ? order : g_strcmp0 (a->object, b->object);
}
