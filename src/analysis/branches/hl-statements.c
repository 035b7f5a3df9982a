#include "analysis/branches/hl-statements.h"

#define MAX_NESTING 200

typedef struct
{
  GArray *tokens;
  GArray *open; /* guint32: the brackets that are not closed yet */
  gboolean is_in_comment;
} Scanner;

static char
classify_word (const char *word, gsize length)
{
  static const struct
  {
    const char *word;
    char kind;
  } keywords[] = {
    { "for", HL_TOKEN_LOOP },     { "while", HL_TOKEN_LOOP },
    { "do", HL_TOKEN_DO },        { "if", HL_TOKEN_IF },
    { "else", HL_TOKEN_ELSE },    { "switch", HL_TOKEN_SWITCH },
    { "break", HL_TOKEN_BREAK },  { "continue", HL_TOKEN_CONTINUE },
    { "return", HL_TOKEN_LEAVE }, { "co_return", HL_TOKEN_LEAVE },
    { "goto", HL_TOKEN_LEAVE },   { "throw", HL_TOKEN_LEAVE },
  };

  for (guint i = 0; i < G_N_ELEMENTS (keywords); i++)
    if (strlen (keywords[i].word) == length && memcmp (keywords[i].word, word, length) == 0)
      return keywords[i].kind;
  return HL_TOKEN_OTHER;
}

static void
add_token (Scanner *self, char kind, guint32 line)
{
  guint32 index = self->tokens->len;

  g_array_append_vals (self->tokens, &(HlToken){ kind, line, index + 1 }, 1);
  if (kind == '(' || kind == '{')
    g_array_append_val (self->open, index);
  if ((kind != ')' && kind != '}') || self->open->len == 0)
    return;
  g_array_index (self->tokens, HlToken, g_array_index (self->open, guint32, self->open->len - 1))
      .end
      = index + 1;
  g_array_set_size (self->open, self->open->len - 1);
}

static gsize
measure_token (const char *text)
{
  gsize length = 0;

  if (*text == '"' || *text == '\'')
    {
      for (length = 1; text[length] != '\0' && text[length] != *text; length++)
        length += text[length] == '\\' && text[length + 1] != '\0';
      return length + (text[length] != '\0');
    }
  while (g_ascii_isalnum (text[length]) || text[length] == '_'
         || (text[length] == '\'' && g_ascii_isdigit (*text)))
    length++;
  return g_str_has_prefix (text, "::") ? 2 : MAX (length, 1);
}

static void
scan_line (Scanner *self, const char *text, guint32 line)
{
  const char *start = text + strspn (text, " \t");

  /* A macro on a line of its own would seem to begin the next statement. */
  if (!self->is_in_comment && (*start == '#' || start[strspn (start, G_CSET_A_2_Z "_\r")] == '\0'))
    return;
  for (gsize length; *text != '\0'; text += length)
    {
      length = self->is_in_comment ? 1 : measure_token (text);
      if (g_str_has_prefix (text, self->is_in_comment ? "*/" : "/*"))
        {
          self->is_in_comment = !self->is_in_comment;
          length = 2;
        }
      else if (self->is_in_comment || g_ascii_isspace (*text))
        continue;
      else if (g_str_has_prefix (text, "//"))
        return;
      else if (length == 1 && strchr ("(){};:", *text) != NULL)
        add_token (self, *text, line);
      else
        add_token (self, classify_word (text, length), line);
    }
}

GArray *
hl_tokens_read (HlSources *sources, const char *file, guint32 first, guint32 last)
{
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (guint32));
  Scanner scanner = { NULL, open };
  const char *text;

  if (hl_sources_get_line (sources, file, last) == NULL)
    return NULL;
  scanner.tokens = g_array_new (FALSE, FALSE, sizeof (HlToken));
  add_token (&scanner, HL_TOKEN_END, 0);
  for (guint32 line = first; (line <= last || open->len > 0)
                             && (text = hl_sources_get_line (sources, file, line)) != NULL;
       line++)
    scan_line (&scanner, text, line);
  add_token (&scanner, HL_TOKEN_END, 0);
  g_array_index (scanner.tokens, HlToken, scanner.tokens->len - 1).end--;
  return scanner.tokens;
}

static guint32
skip_statement (const HlToken *tokens, guint32 at, guint depth)
{
  char kind = tokens[at].kind;

  if (kind == '{' || kind == HL_TOKEN_END || depth == MAX_NESTING)
    return tokens[at].end;
  if (kind == HL_TOKEN_DO)
    return skip_statement (tokens, skip_statement (tokens, at + 1, depth + 1), depth + 1);
  if (kind == HL_TOKEN_LOOP || kind == HL_TOKEN_IF || kind == HL_TOKEN_SWITCH)
    {
      at = skip_statement (tokens, tokens[at + 1].end, depth + 1);
      return kind == HL_TOKEN_IF && tokens[at].kind == HL_TOKEN_ELSE
                 ? skip_statement (tokens, at + 1, depth + 1)
                 : at;
    }
  /* A macro that opens a block, as for each item of a list. */
  if (tokens[at + 1].kind == '(' && tokens[tokens[at + 1].end].kind == '{')
    return tokens[tokens[at + 1].end].end;
  while (tokens[at].kind != ';' && tokens[at].kind != '}' && tokens[at].kind != HL_TOKEN_END)
    at = tokens[at].end;
  return at + (tokens[at].kind == ';');
}

guint32
hl_tokens_skip_statement (const HlToken *tokens, guint32 at)
{
  return skip_statement (tokens, at, 0);
}
