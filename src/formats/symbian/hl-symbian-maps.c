#include "formats/symbian/hl-symbian-maps.h"

#include <string.h>

#include "formats/symbian/hl-symbian-words.h"

#define DEFAULT_RVCT_BASE 0x8000
#define RVCT_STUB_SIZE 8

typedef struct
{
  guint32 address;
  guint32 size;
  char *name; /* NULL for the end of a piece of a GNU map */
} Row;

static void
row_clear (gpointer row)
{
  g_free (((Row *)row)->name);
}

static GArray *
rows_new (void)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (Row));

  g_array_set_clear_func (rows, row_clear);
  return rows;
}

static void
add_row (GArray *rows, guint32 address, guint32 size, const char *name)
{
  Row row = { address, size, g_strdup (name) };

  g_array_append_val (rows, row);
}

static void
cut_suffix (char *name, const char *suffix)
{
  gsize length = strlen (name);

  if (length > strlen (suffix) && g_ascii_strcasecmp (name + length - strlen (suffix), suffix) == 0)
    name[length - strlen (suffix)] = '\0';
}

static void
add_binary (HlSymbianSymbols *symbols, HlInput *input, GArray *rows, guint32 base)
{
  g_autofree char *name = g_strdup (hl_input_get_base_name (input));

  cut_suffix (name, ".gz");
  cut_suffix (name, ".map");
  hl_symbian_symbols_begin_binary (symbols, name, TRUE);
  for (guint i = 0; i < rows->len; i++)
    {
      const Row *row = &g_array_index (rows, Row, i);

      if (row->name != NULL && row->address >= base)
        hl_symbian_symbols_add_row (symbols, row->address - base, row->size, row->name);
    }
}

gboolean
hl_symbian_line_starts_rvct_map (const char *line)
{
  return strncmp (line, "ARM Linker", strlen ("ARM Linker")) == 0;
}

/* LINE is "name 0xADDRESS type size origin", and a name may hold spaces and numbers. */
static void
read_rvct_row (char *line, GArray *rows, guint32 *base)
{
  const char *section = hl_symbian_cut_origin (line);

  for (char *gap = strpbrk (line, " \t"); gap != NULL; gap = strpbrk (gap + 1, " \t"))
    {
      const char *at = gap;
      const char *name = line;
      guint32 address;
      guint32 size;

      if (gap[1] != '0' || !hl_symbian_take_number (&at, "0x", 16, &address))
        continue;

      if (hl_symbian_take_word (&name, "Image$$ER_RO$$Base"))
        {
          *base = address;
          return;
        }
      if ((hl_symbian_take_word (&at, "ARM") || hl_symbian_take_word (&at, "Thumb"))
          && hl_symbian_take_word (&at, "Code") && hl_symbian_take_number (&at, "", 10, &size))
        {
          *gap = '\0';
          if (!g_str_equal (section, "ExportTable"))
            add_row (rows, address & ~1U, g_str_equal (section, "StubCode") ? RVCT_STUB_SIZE : size,
                     hl_symbian_clean_name (line));
          return;
        }
    }
}

void
hl_symbian_read_rvct_map (HlSymbianSymbols *symbols, HlInput *input)
{
  g_autoptr (GArray) rows = rows_new ();
  guint32 base = DEFAULT_RVCT_BASE;
  char *line;
  gsize length;

  while (hl_input_next_line (input, &line, &length))
    read_rvct_row (line, rows, &base);
  add_binary (symbols, input, rows, base);
}

static gboolean
take_extent (const char *at, guint32 *start, guint32 *size)
{
  return hl_symbian_take_number (&at, "0x", 16, start)
         && hl_symbian_take_number (&at, "0x", 16, size);
}

static gboolean
starts_text_block (const char *line, guint32 *base, guint32 *size)
{
  return line[0] == '.' && hl_symbian_take_word (&line, ".text") && take_extent (line, base, size);
}

gboolean
hl_symbian_line_shows_gnu_map (const char *line)
{
  guint32 base;
  guint32 size;

  /* In a large map, megabytes of archive members come before the code. */
  return starts_text_block (line, &base, &size)
         || hl_symbian_take_word (&line, "Archive member included");
}

/* As "etext=." or "PROVIDE (end, .)", but not "TDes::operator=(int)". */
static gboolean
is_assignment (const char *text)
{
  gsize name = strcspn (text, "=( \t");
  const char *rest = text;

  if (hl_symbian_take_word (&rest, "PROVIDE") || g_str_has_prefix (text, "PROVIDE("))
    return TRUE;
  return *hl_symbian_skip_blanks (text + name) == '=' && strstr (text, "operator") == NULL;
}

static void
read_gnu_row (char *line, GArray *rows)
{
  const char *at = hl_symbian_skip_blanks (line);
  guint32 address;
  guint32 size;

  /* A piece follows the name of its section, unless that was long and took a line of its own. */
  if (take_extent (at, &address, &size) || take_extent (at + strcspn (at, " \t"), &address, &size))
    add_row (rows, address + size, 0, NULL);
  else if (hl_symbian_take_number (&at, "0x", 16, &address))
    {
      at = hl_symbian_skip_blanks (at);
      g_strchomp (line);
      if ((g_ascii_isalpha (*at) || *at == '_') && !is_assignment (at))
        add_row (rows, address, 0, at);
    }
}

static int
compare_rows (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const Row *)a)->address, ((const Row *)b)->address);
}

/* A symbol ends where the next one starts or a piece ends. */
static void
measure_rows (GArray *rows, guint32 end)
{
  g_array_sort (rows, compare_rows);
  for (guint i = rows->len; i-- > 0;)
    {
      Row *row = &g_array_index (rows, Row, i);

      if (i + 1 < rows->len && row[1].address > row->address)
        end = row[1].address;
      row->size = end > row->address ? end - row->address : 0;
    }
}

void
hl_symbian_read_gnu_map (HlSymbianSymbols *symbols, HlInput *input)
{
  g_autoptr (GArray) rows = rows_new ();
  gboolean in_block = FALSE;
  guint32 base = 0;
  guint32 size = 0;
  char *line;
  gsize length;

  while (hl_input_next_line (input, &line, &length))
    {
      if (!in_block)
        in_block = starts_text_block (line, &base, &size);
      else if (*hl_symbian_skip_blanks (line) == '\0')
        break;
      else
        read_gnu_row (line, rows);
    }
  measure_rows (rows, base + size);
  add_binary (symbols, input, rows, base);
}
