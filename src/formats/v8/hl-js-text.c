#include "formats/v8/hl-js-text.h"

#include <string.h>

#include "base/hl-strv.h"

#define NOT_ASCII '\x7f'
/* Nested functions are scanned once for each level. */
#define MOST_SCANS 64

HlJsText *
hl_js_text_new (const char *utf8, gsize length)
{
  HlJsText *self = g_new0 (HlJsText, 1);
  char *out = self->units = g_malloc (2 * length + 2);
  const guchar *in = (const guchar *)utf8, *end = in + length;

  self->lines
      = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (guint32)), &self->length, 1);
  in += length >= 3 && memcmp (in, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
  for (; in < end; in++)
    {
      gboolean ends_line = *in == '\n' || (*in == '\r' && (in + 1 == end || in[1] != '\n'))
                           || (*in == 0xe2 && end - in > 2 && in[1] == 0x80 && (in[2] | 1) == 0xa9);

      if (ends_line)
        {
          *out++ = '\n';
          g_array_append_vals (self->lines, &(guint32){ out - self->units }, 1);
        }
      else if (*in < 0x80)
        *out++ = (char)(*in ?: ' ');
      else if (*in >= 0xc0)
        for (int i = 0; i <= (*in >= 0xf0); i++)
          *out++ = NOT_ASCII;
    }
  out[0] = out[1] = '\0';
  self->length = out - self->units;
  self->budget = (guint64)MOST_SCANS * self->length + (1 << 24);
  return self;
}

void
hl_js_text_free (HlJsText *self)
{
  g_free (self->units);
  g_array_unref (self->lines);
  g_free (self);
}

guint32
hl_js_text_get_offset (const HlJsText *self, guint32 line, guint32 column)
{
  const guint32 *starts = &g_array_index (self->lines, guint32, 0);

  if (line >= self->lines->len
      || column >= (line + 1 < self->lines->len ? starts[line + 1] : self->length) - starts[line])
    return HL_NONE;
  return starts[line] + column;
}

guint32
hl_js_text_find_line (const HlJsText *self, guint32 offset)
{
  guint32 low = 0, high = self->lines->len;

  while (high - low > 1)
    {
      guint32 middle = low + (high - low) / 2;

      *(g_array_index (self->lines, guint32, middle) <= offset ? &low : &high) = middle;
    }
  return low;
}

gboolean
hl_js_text_has_code (const HlJsText *self, guint32 line)
{
  const char *at;

  if (line >= self->lines->len)
    return FALSE;
  at = self->units + g_array_index (self->lines, guint32, line);
  at += strspn (at, " \t\r");
  return *at != '\n' && *at != '\0' && (at[0] != '/' || at[1] != '/');
}

static inline gboolean
is_letter (char unit)
{
  return g_ascii_isalnum (unit) || unit == '_' || unit == '$' || unit == '#' || unit == NOT_ASCII;
}

static const char *
skip_word (const char *at)
{
  while (is_letter (*at))
    at++;
  return at;
}

static gboolean
is_word (const char *at, const char *word)
{
  return g_str_has_prefix (at, word) && !is_letter (at[strlen (word)]);
}

/* And comments. */
static const char *
skip_blanks (const char *at)
{
  while (TRUE)
    if (g_ascii_isspace (*at))
      at++;
    else if (at[0] == '/' && at[1] == '/')
      at = strchrnul (at, '\n');
    else if (at[0] == '/' && at[1] == '*')
      {
        for (at += 2; *at != '\0' && (at[0] != '*' || at[1] != '/');)
          at++;
        at += *at != '\0' ? 2 : 0;
      }
    else
      return at;
}

/* From within a string or a regular expression to after its QUOTE, or in a template after "${". */
static const char *
skip_quoted (const char *at, char quote)
{
  for (gboolean in_class = FALSE; *at != '\0'; at++)
    if (*at == '\\' && at[1] != '\0')
      at++;
    else if (quote == '/' && (*at == '[' || *at == ']'))
      in_class = *at == '[';
    else if ((*at == quote && !in_class) || (quote == '/' && *at == '\n'))
      return at + 1;
    else if (quote == '`' && at[0] == '$' && at[1] == '{')
      return at + 2;
  return at;
}

/* After such a word, a slash starts a regular expression. */
static gboolean
wants_operand (const char *word)
{
  static const char *const words[]
      = { "return", "typeof", "case",  "in",    "of", "instanceof", "void",
          "yield",  "else",   "await", "throw", "do", "new" };

  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    if (*word == *words[i] && is_word (word, words[i]))
      return TRUE;
  return FALSE;
}

/* To after the bracket that closes the one AT, or if IS_EXPRESSION to after its last token. Gives
 * the text's end if there is none. */
static const char *
skip_code (HlJsText *self, const char *at, gboolean is_expression)
{
  g_autoptr (GString) open = g_string_new (NULL);
  const char *start = at;
  gboolean has_operand = FALSE;

  if (self->budget == 0)
    return self->units + self->length;
  do
    {
      const char *token = skip_blanks (at);
      char first = *token;

      if (open->len == 0 && is_expression
          && (strchr (",;)]}", first) != NULL
              || (has_operand && is_letter (first) && memchr (at, '\n', token - at) != NULL)))
        break;
      at = token + (first != '\0');
      if (strchr (")]}", first) != NULL && open->len > 0)
        {
          if (first == '}' && open->str[open->len - 1] == '`')
            first = '`';
          g_string_truncate (open, open->len - 1);
        }
      if (first == '"' || first == '\'' || first == '`' || (first == '/' && !has_operand))
        {
          at = skip_quoted (at, first);
          has_operand = first != '`' || at[-1] != '{';
          if (!has_operand)
            g_string_append_c (open, '`');
        }
      else if (is_letter (first))
        {
          at = skip_word (at);
          has_operand = !wants_operand (token) || (token > start && token[-1] == '.');
        }
      else if ((first == '+' || first == '-') && *at == first)
        at++;
      else
        {
          has_operand = first == ')' || first == ']' || (first == '}' && open->len == 0);
          if (first == '(' || first == '[' || first == '{')
            g_string_append_c (open, first);
        }
    }
  while (*at != '\0' && (open->len > 0 || is_expression));
  self->budget -= MIN (self->budget, (guint64)(at - start));
  return at;
}

/* The start of the word that ends before AT and its blanks; AT if there is none. */
static const char *
back_over_word (const HlJsText *self, const char *at)
{
  const char *end = at, *start;

  while (end > self->units && (end[-1] == ' ' || end[-1] == '*'))
    end--;
  for (start = end; start > self->units && is_letter (start[-1]);)
    start--;
  return start < end ? start : at;
}

gboolean
hl_js_text_find_function (HlJsText *self, guint32 offset, HlJsFunction *function)
{
  const char *head = self->units + offset, *at = head, *parameters, *end;
  gboolean is_arrow;

  if (offset > 0 && is_letter (*at) && is_letter (at[-1]))
    return FALSE;
  /* Such as "static async *name". The last word may be an arrow's one parameter. */
  parameters = at;
  for (int i = 0; i < 5 && (is_letter (*at) || *at == '*'); i++)
    at = skip_blanks (skip_word ((parameters = at) + 1));
  if (*at == '(')
    at = skip_blanks (skip_code (self, parameters = at, FALSE));
  is_arrow = at[0] == '=' && at[1] == '>';
  if (at == head || (!is_arrow && (*at != '{' || *parameters != '(')))
    return FALSE;

  at = is_arrow ? skip_blanks (at + 2) : at;
  end = skip_code (self, at, *at != '{');
  if (!is_arrow && head == parameters)
    {
      head = back_over_word (self, head);
      if (is_word (back_over_word (self, head), "function"))
        head = back_over_word (self, head);
    }
  *function
      = (HlJsFunction){ head - self->units, parameters - self->units, at - self->units,
                        *end != '\0' || end[-1] == '}' || *at != '{' ? end - self->units : 0 };
  return TRUE;
}

/* Whether only what joins a name to its function, or to the next name, lies from AT to END. */
static gboolean
only_joins (const char *at, const char *end)
{
  while (at < end)
    if (is_word (at, "function") || is_word (at, "async") || is_word (at, "prototype"))
      at = skip_word (at);
    else if (strchr (" \t\r\n=:*.(", *at++) == NULL)
      return FALSE;
  return TRUE;
}

static gboolean
names_class (const HlJsText *self, const char *name)
{
  const char *next = skip_blanks (skip_word (name));

  return is_word (back_over_word (self, name), "class")
         || (*next == '=' && is_word (skip_blanks (next + 1), "class"));
}

guint32
hl_js_text_find_name (HlJsText *self, const char *name, guint32 before)
{
  const char *end = self->units + before;
  /* A constructor has the name of its class, which may stand far before it. */
  gboolean is_class = is_word (back_over_word (self, end), "constructor");
  guint64 reach = MIN (before, is_class ? self->budget : strlen (name) + 64);

  for (const char *at = end; *name != '\0' && (guint64)(end - at) < reach;)
    {
      self->budget -= is_class;
      if (*--at == *name && is_word (at, name) && (at == self->units || !is_letter (at[-1]))
          && (is_class ? names_class (self, at) : only_joins (at + strlen (name), end)))
        return at - self->units;
    }
  return HL_NONE;
}

/* Whether a name that CALLER calls is that of the function whose parameters start at PARAMETERS. */
static gboolean
calls_by_name (HlJsText *self, const HlJsFunction *caller, guint32 parameters)
{
  /* The name of its class would have to be sought far before it, for each call. */
  if (is_word (back_over_word (self, self->units + parameters), "constructor"))
    return FALSE;
  self->budget -= MIN (self->budget, caller->end - MIN (caller->end, caller->body));
  for (guint32 at = caller->body; at < caller->end && self->budget > 0; at++)
    if (self->units[at] == '(')
      {
        const char *word = back_over_word (self, self->units + at);
        g_autofree char *name = g_strndup (word, skip_word (word) - word);

        if (!g_strv_contains (
                HL_STRV ("if", "for", "while", "switch", "catch", "function", "async"), name)
            && hl_js_text_find_name (self, name, parameters) != HL_NONE)
          return TRUE;
      }
  return FALSE;
}

gboolean
hl_js_text_find_callee (HlJsText *self,
                        const HlJsFunction *caller,
                        guint32 line,
                        HlJsFunction *callee)
{
  guint32 start = hl_js_text_get_offset (self, line, 0), end;

  if (start == HL_NONE || !hl_js_text_has_code (self, line))
    return FALSE;
  end = line + 1 < self->lines->len ? g_array_index (self->lines, guint32, line + 1) : self->length;
  for (guint32 at = end; at-- > 0 && end - at < HL_JS_LONGEST_INLINED;)
    if ((self->units[at] == '('
         || (is_letter (self->units[at])
             && g_str_has_prefix (skip_blanks (skip_word (self->units + at)), "=>")))
        && hl_js_text_find_function (self, at, callee) && callee->end > start
        && callee->end - at < HL_JS_LONGEST_INLINED && calls_by_name (self, caller, at))
      return TRUE;
  return FALSE;
}

char *
hl_js_text_read_function_name (const HlJsText *self, guint32 offset)
{
  const char *at = self->units + offset;
  gboolean is_function = is_word (back_over_word (self, at), "function");
  gsize length;

  while (is_word (at, "export") || is_word (at, "default") || is_word (at, "async")
         || is_word (at, "function"))
    {
      is_function = *at == 'f';
      at = skip_word (at);
      at += strspn (at, " *");
    }
  length = skip_word (at) - at;
  return is_function && length > 0 && memchr (at, NOT_ASCII, length) == NULL
             ? g_strndup (at, length)
             : NULL;
}
