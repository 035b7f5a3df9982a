#include "profile/hl-function-names.h"

#include <string.h>

#include "base/hl-strv.h"
#include "profile/hl-plain-names.h"

#define ELLIPSIS "…"
#define ANONYMOUS "(anonymous namespace)::"
/* More would push the function's own name out of a list's column. */
#define MAX_PARAMETER_CHARACTERS 18
#define LONGEST_SYMBOL_SHOWN 80

static gboolean
is_word_character (char c)
{
  return g_ascii_isalnum (c) || c == '_' || c == '$' || (guchar)c >= 0x80;
}

/* Template arguments follow without a space, so "operator<<T>" is "operator<". */
static gsize
measure_sign (const char *text)
{
  static const char *const longer[]
      = { "<=>", "<<=", ">>=", "->*", "()", "[]", "->", "<<", ">>", "&&", "||", "++", "--" };

  for (gsize i = 0; i < G_N_ELEMENTS (longer); i++)
    if (g_str_has_prefix (text, longer[i])
        && !(text[0] == '<' && text[1] == '<' && is_word_character (text[2])))
      return strlen (longer[i]);
  if (*text == '\0' || strchr ("+-*/%^&|~!=<>,", *text) == NULL)
    return 0;
  return text[1] == '=' ? 2 : 1;
}

gsize
hl_name_measure_operator (const char *name, const char *p)
{
  const char *sign;
  gsize length;

  if (*p != 'o' || strncmp (p, "operator", 8) != 0 || (p > name && is_word_character (p[-1])))
    return 0;
  sign = p + 8;
  if (*sign == '"')
    return sign[1] == '"' ? 10 + (sign[2] == ' ') : 0;
  if (*sign == ' ')
    return 8 + strcspn (sign, "(<'");
  length = measure_sign (sign);
  return length > 0 ? 8 + length + (strncmp (sign + length, " <", 2) == 0) : 0;
}

/* The bytes at P that only look like angle brackets: an arrow, or a comparison among template
 * arguments, whose operands demanglers put in parentheses. */
static gsize
measure_false_brackets (const char *p)
{
  if ((*p == '-' && p[1] == '>') || ((*p == '<' || *p == '>') && p[1] == '='))
    return 2;
  return *p == '<' && p[-1] == ')' ? strspn (p, "<") : 0;
}

/* The byte after the bracket that closes the one at OPEN in NAME; NULL if it is never closed. */
static const char *
skip_brackets (const char *name, const char *open, const char *end)
{
  gsize n_round = *open == '(', n_angle = *open == '<';

  for (const char *p = open + 1; p < end; p++)
    {
      /* The type of a conversion is like any other. */
      gsize skipped = *p == 'o' && g_str_has_prefix (p, "operator ") ? 0 : hl_name_measure_operator (name, p) ?: measure_false_brackets (p);

      /* What follows an operator's "()" are its template arguments. */
      n_angle += skipped == 10 && p[8] == '(' && p[10] == '<' && n_round == 0;
      if (skipped > 0)
        p += skipped - 1;
      else if (*p == '(' || *p == ')')
        n_round += *p == '(' ? 1 : n_round > 0 ? -1 : 0;
      else if (n_round == 0 && (*p == '<' || *p == '>'))
        n_angle += *p == '<' ? 1 : -1;
      if (n_round + n_angle == 0)
        return p + 1;
    }
  return NULL;
}

/* Brackets after a word are arguments. Others are a name, as in "<module>" or "(below main)". */
static gboolean
opens_arguments (const char *name, const char *p)
{
  return (*p == '(' || *p == '<') && p > name
         && (is_word_character (p[-1]) || p[-1] == '>' || p[-1] == ']' || p[-1] == '\'');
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

/* Copies a name, with its arguments shortened or, without PIECES, dropped. */
typedef struct
{
  const char *name;
  const char *end;
  const GArray *pieces;
  GString *out;
  gsize word_start;     /* in `out`: of the name, after any return type */
  gsize parameters;     /* where its last list of them starts; G_MAXSIZE if it has none */
  gsize last_word;      /* that may yet turn out to be the name */
  gsize depth;          /* of the brackets that are part of the name */
  gboolean in_operator; /* until its parameters */
  gboolean in_scope;    /* the last parameters were those of a function around a type */
  gboolean is_unbalanced;
} Elider;

static void
append_operator (Elider *self, const char *p, gsize length)
{
  const char *after = p + length;

  self->in_operator |= self->depth == 0;
  g_string_append_len (self->out, p, (gssize)length - (after[-1] == ' ' && *after == '<'));
  if (self->pieces != NULL && *after == '<' && strchr (" <>", after[-1]) != NULL)
    g_string_append_c (self->out, ' ');
}

/* Each of these takes a piece at P, and gives its end; NULL if there is none of its kind. */

static const char *
close_brackets (Elider *self, const char *open)
{
  const char *after = !self->is_unbalanced ? skip_brackets (self->name, open, self->end) : NULL;

  self->is_unbalanced = after == NULL;
  if (after != NULL && self->pieces != NULL)
    append_mark (self->out, self->name, open, after, self->pieces);
  return after;
}

static const char *
take_arguments (Elider *self, const char *p)
{
  gsize start = self->out->len;
  const char *after;

  /* Rust's "f::<T>" has arguments, and its "m::<impl T>" a scope. */
  if (*p == ':' && p > self->name && g_str_has_prefix (p, "::<") && p + 2 < self->end
      && !g_str_has_prefix (p, "::<impl ") && !g_str_has_prefix (p, "::<lambda")
      && !g_str_has_prefix (p, "::<unnamed"))
    return close_brackets (self, p + 2);
  if (!opens_arguments (self->name, p) && !(self->in_operator && (*p == '(' || *p == '<')))
    return NULL;
  after = close_brackets (self, p);
  if (after != NULL && *p == '(' && self->depth == 0)
    {
      self->parameters = start;
      self->word_start = self->last_word;
      self->in_operator = FALSE;
      self->in_scope = hl_strv_has_prefix_of (HL_STRV ("::", " const::"), after);
    }
  return after;
}

/* Brackets of a return type: "decltype (a + b) f(…)", and those around the name in "R (*f(…))(…)".
 */
static const char *
take_return_type (Elider *self, const char *p)
{
  const char *member, *inner, *after;

  if (*p == 'd' && (p == self->name || p[-1] == ' ')
      && hl_strv_has_prefix_of (HL_STRV ("decltype(", "decltype ("), p)
      && strchr (p, '(') < self->end && !self->is_unbalanced)
    {
      g_string_append (self->out, "decltype");
      return close_brackets (self, strchr (p, '(')) ?: p + strlen ("decltype");
    }
  if (*p != '(' || p == self->name || p[-1] != ' ' || self->depth > 0 || self->in_operator
      || self->is_unbalanced || self->parameters != G_MAXSIZE)
    return NULL;
  member = g_strstr_len (p, 1 + (gssize)strcspn (p + 1, "()"), "::*");
  inner = p[1] == '*' || p[1] == '&' ? p + 1 : member != NULL ? member + 2 : NULL;
  if (inner == NULL)
    return NULL;
  inner += strspn (inner, "*&");
  after = skip_brackets (self->name, p, self->end);
  self->is_unbalanced = after == NULL;
  if (after == NULL || inner >= after || memchr (inner, '(', after - inner) == NULL)
    return NULL;
  self->end = after - 1;
  return inner;
}

static const char *
take_character (Elider *self, const char *p)
{
  if (*p == '(' && g_str_has_prefix (p, ANONYMOUS))
    return p + strlen (ANONYMOUS);
  if (*p == '<' || *p == '{')
    self->depth++;
  else if (self->depth > 0 && (*p == '}' || (*p == '>' && p[-1] != '-')))
    self->depth--;
  else if (*p == ' ' && self->depth == 0 && !self->in_operator
           && (self->parameters == G_MAXSIZE
               || (self->in_scope && !g_str_has_prefix (p, " const::"))))
    self->last_word = self->out->len + 1;
  g_string_append_c (self->out, *p);
  return p + 1;
}

static Elider
elide_arguments (const char *name, const char *end, const GArray *pieces)
{
  Elider self = { name, end, pieces, g_string_new (NULL), 0, G_MAXSIZE };

  for (const char *p = name; p < self.end;)
    {
      gsize length = MIN (hl_name_measure_operator (name, p), (gsize)(self.end - p));

      if (length > 0)
        {
          append_operator (&self, p, length);
          p += length;
        }
      else
        p = take_return_type (&self, p) ?: take_arguments (&self, p) ?: take_character (&self, p);
    }
  return self;
}

/* Without a return type, which only a name with a parameter list has. */
static GString *
shorten (const HlFunction *function, gsize length, const GArray *pieces, gsize *parameters)
{
  Elider done = elide_arguments (function->name, function->name + length, pieces);

  *parameters = done.parameters;
  if (*parameters != G_MAXSIZE && function->name[0] != '<' && function->name[0] != '{'
      && strpbrk (function->name, "<:") != NULL
      && memchr (done.out->str, '/', done.word_start) == NULL)
    {
      g_string_erase (done.out, 0, (gssize)done.word_start);
      *parameters -= done.word_start;
    }
  return done.out;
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
  g_autoptr (GString) list = NULL;

  if (open == NULL || at >= out->len || !g_str_has_prefix (out->str + at, "(" ELLIPSIS ")"))
    return;
  list = elide_arguments (open + 1, end - 1, none).out;
  drop_scopes (list);
  if (g_utf8_strlen (list->str, -1) <= MAX_PARAMETER_CHARACTERS)
    g_string_insert (g_string_erase (out, (gssize)at + 1, strlen (ELLIPSIS)), (gssize)at + 1,
                     list->str);
}

/* Demanglers give up on the longest symbols of C++. Their first scopes are still plain to read. */
static char *
outline_symbol (const char *name)
{
  const char *p = name + strlen ("_ZN");
  g_autoptr (GString) out = g_string_new (NULL);
  gsize length;
  char *word;

  p += strspn (p, "KVRO");
  if (g_str_has_prefix (p, "St"))
    {
      g_string_append (out, "std");
      p += 2;
    }
  for (; g_ascii_isdigit (*p); p = word + length)
    {
      length = g_ascii_strtoull (p, &word, 10);
      length = strnlen (word, MIN (length, LONGEST_SYMBOL_SHOWN));
      g_string_append_len (g_string_append (out, out->len > 0 ? "::" : ""), word, (gssize)length);
    }
  return out->len > 0 && g_str_is_ascii (out->str)
             ? g_strconcat (out->str, *p == 'I' ? "<" ELLIPSIS ">" : "", ELLIPSIS, NULL)
             : g_strdup (name);
}

char *
hl_function_elide (const HlFunction *function, const GArray *pieces, gboolean with_parameters)
{
  static const GArray none = { 0 };
  gsize length = hl_function_measure_own_name (function), parameters;
  GString *out;

  if (length > LONGEST_SYMBOL_SHOWN && g_str_has_prefix (function->name, "_ZN"))
    return outline_symbol (function->name);
  out = shorten (function, length, pieces ?: &none, &parameters);
  if (hl_strv_has_prefix_of (HL_STRV ("non-virtual thunk ", "virtual thunk ", "covariant return "),
                             function->name)
      && strstr (out->str, " thunk ") == NULL)
    g_string_append (out, " [thunk]");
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
  if (keyword != NULL
      && (keyword[10] == '\0' || hl_name_measure_operator (name->str, keyword + 2) > 0))
    return g_strndup (name->str, (gsize)(keyword - name->str));

  /* A compiler's clones, such as "f.isra.0", and names with a path have dots but no class. */
  for (gsize i = 0; i < G_N_ELEMENTS (separators); i++)
    {
      const char *last = g_strrstr (name->str, separators[i]);

      if (last == NULL || last == name->str || last[-1] == ' ')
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
      length = symbol - p >= 8 ? hl_name_measure_operator (name, symbol - 8) : 0;
      if (length == 0 || symbol - 8 + length <= stop)
        return stop;
      p = symbol - 8 + length;
    }
}

/* As LLVM writes "f()::'lambda0'(int)". */
static gboolean
is_quoted_word (const char *p)
{
  do
    p++;
  while (is_word_character (*p));
  return *p == '\'';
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
    else if (*p == '\'' && p > name && p[-1] == ':' && is_quoted_word (p))
      p = strchr (p + 1, '\'');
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
