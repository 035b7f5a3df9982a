#include "formats/symbian/hl-symbian-symbol-files.h"

#include <glib/gi18n.h>
#include <string.h>

#include "base/hl-error.h"
#include "formats/symbian/hl-symbian-maps.h"
#include "formats/symbian/hl-symbian-words.h"

typedef void (*ReadFunc) (HlSymbianSymbols *symbols, HlInput *input);

/* .symbol: for each binary "From PATH", then rows of "ADDRESS SIZE name origin". */

static gboolean
take_binary (const char **cursor)
{
  return **cursor == 'F' && hl_symbian_take_word (cursor, "From");
}

static gboolean
take_row (const char **cursor, guint32 *address, guint32 *size)
{
  const char *gap;

  if (!hl_symbian_take_number (cursor, "", 16, address))
    return FALSE;
  gap = hl_symbian_skip_blanks (*cursor);
  return hl_symbian_take_number (cursor, "", 16, size) && *cursor - gap >= 4;
}

static gboolean
section_holds_code (const char *section)
{
  static const char *const others[]
      = { ".data", ".bss", ".init_array", "ExportTable", "linker$$defined$$symbols" };

  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    if (g_str_has_prefix (section, others[i]))
      return FALSE;
  return TRUE;
}

static void
read_symbol_file (HlSymbianSymbols *symbols, HlInput *input)
{
  gboolean in_binary = FALSE;
  char *line;
  gsize length;

  while (hl_input_next_line (input, &line, &length))
    {
      const char *at = line;
      guint32 address;
      guint32 size;

      if (take_binary (&at))
        {
          hl_symbian_symbols_begin_binary (symbols, g_strstrip (line + (at - line)), FALSE);
          in_binary = TRUE;
        }
      else if (in_binary && take_row (&at, &address, &size))
        {
          char *text = line + (hl_symbian_skip_blanks (at) - line);

          /* Bit 0 marks Thumb code. */
          if (*text != '\0' && section_holds_code (hl_symbian_cut_origin (text)))
            hl_symbian_symbols_add_row (symbols, address & ~1U, size, hl_symbian_clean_name (text));
        }
    }
}

/* .oby: lines of "keyword[variant]=HOST-PATH PHONE-PATH attributes". */

static char *
take_path (const char **cursor)
{
  const char *at = hl_symbian_skip_blanks (*cursor);
  gboolean is_quoted = *at == '"';
  gsize length = strcspn (at + is_quoted, is_quoted ? "\"\r\n" : " \t\r\n");

  at += is_quoted;
  *cursor = at + length + (at[length] == '"');
  return length > 0 ? g_strndup (at, length) : NULL;
}

static gboolean
take_oby_keyword (const char **cursor)
{
  static const char *const keywords[]
      = { "file", "data", "dll", "primary", "secondary", "extension", "variant", "device" };
  const char *at = hl_symbian_skip_blanks (*cursor);
  gsize length = strcspn (at, "[= \t\n");
  gboolean is_known = FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (keywords) && !is_known; i++)
    is_known = strlen (keywords[i]) == length && g_ascii_strncasecmp (at, keywords[i], length) == 0;
  if (!is_known)
    return FALSE;

  at = hl_symbian_skip_blanks (at + length);
  if (*at == '[')
    {
      at += strcspn (at, "]\n");
      at = hl_symbian_skip_blanks (at + (*at == ']'));
    }
  *cursor = at + (*at == '=');
  return TRUE;
}

static gboolean
parse_oby_line (const char *line, char **host_path, char **phone_path)
{
  return take_oby_keyword (&line) && (*host_path = take_path (&line)) != NULL
         && (*phone_path = take_path (&line)) != NULL;
}

static void
read_oby_file (HlSymbianSymbols *symbols, HlInput *input)
{
  char *line;
  gsize length;

  while (hl_input_next_line (input, &line, &length))
    {
      g_autofree char *host_path = NULL;
      g_autofree char *phone_path = NULL;

      if (parse_oby_line (line, &host_path, &phone_path))
        hl_symbian_symbols_add_alias (symbols, host_path, phone_path);
    }
}

/* Prose can start with a keyword too, but does not go on with a path that has folders. */
static gboolean
line_shows_oby (const char *line)
{
  g_autofree char *host_path = NULL;
  g_autofree char *phone_path = NULL;

  return parse_oby_line (line, &host_path, &phone_path)
         && (strchr (phone_path, '\\') != NULL
             || (strpbrk (host_path, "\\/") != NULL && strchr (phone_path, '.') != NULL));
}

static ReadFunc
choose_parser (const char *head)
{
  gboolean saw_binary = FALSE;

  if (g_str_has_prefix (head, "\xef\xbb\xbf"))
    head += 3;
  if (hl_symbian_line_starts_rvct_map (head + strspn (head, " \t\r\n")))
    return hl_symbian_read_rvct_map;

  for (const char *line = head; *line != '\0'; line += strspn (line, "\n"))
    {
      const char *at = line;
      guint32 address;
      guint32 size;

      if (take_binary (&at))
        saw_binary = TRUE;
      else if (saw_binary && take_row (&at, &address, &size))
        return read_symbol_file;
      else if (hl_symbian_line_shows_gnu_map (line))
        return hl_symbian_read_gnu_map;
      else if (line_shows_oby (line))
        return read_oby_file;
      line += strcspn (line, "\n");
    }
  return NULL;
}

gboolean
hl_symbian_symbol_file_recognize (const char *head)
{
  return choose_parser (head) != NULL;
}

gboolean
hl_symbian_symbol_file_read (const char *path,
                             HlSymbianSymbols *symbols,
                             HlBuilder *builder,
                             GCancellable *cancellable,
                             GError **error)
{
  g_autoptr (HlInput) input = hl_input_open (path, cancellable, error);
  const char *head;
  gsize length;
  ReadFunc parse;

  if (input == NULL)
    return FALSE;

  head = (const char *)hl_input_peek (input, &length);
  parse = choose_parser (head);
  if (parse != NULL)
    parse (symbols, input);
  else if (length == 0)
    hl_input_remark (input, builder, _ ("the symbol file is empty"));
  else
    return hl_input_fail (input, error, HL_ERROR_UNKNOWN_FORMAT,
                          _ ("this is not a Symbian .symbol, .map or .oby file"));

  hl_builder_add_path (builder, path);
  return hl_input_finish (input, builder, error);
}
