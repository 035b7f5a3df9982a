#include "report/hl-report.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/hl-digits.h"
#include "base/hl-parallel.h"
#include "base/hl-text.h"
#include "base/hl-types.h"
#include "report/hl-format.h"

/* One very long name should not push the columns after it off the screen for every row. */
#define WIDEST_PADDING 120
#define ROWS_PER_PIECE 1024
#define PIECES_AT_ONCE 16
#define STEPS_PER_ROW 32

struct _HlReport
{
  HlReportFormat format;
  HlJson json;
  const HlColumn *columns;
  guint n_columns;
  guint column;
  gboolean has_open_row;
  GString *line;
  GString *text;    /* takes the lines in place of standard output */
  GPtrArray *cells; /* of a table, which is aligned once it is complete */
};

HlReport *
hl_report_new (HlReportFormat format)
{
  HlReport *self = g_new0 (HlReport, 1);

  self->format = format;
  self->json.stream = stdout;
  self->line = g_string_new (NULL);
  self->cells = g_ptr_array_new_with_free_func (g_free);
  if (format == HL_REPORT_JSON)
    hl_json_begin_object (&self->json, NULL);
  return self;
}

HlReport *
hl_report_new_tsv (GString *text)
{
  HlReport *self = hl_report_new (HL_REPORT_TSV);

  self->text = text;
  return self;
}

void
hl_report_free (HlReport *self)
{
  if (self->format == HL_REPORT_JSON)
    hl_json_end_object (&self->json);
  g_string_free (self->line, TRUE);
  g_ptr_array_unref (self->cells);
  g_free (self);
}

HlJson *
hl_report_get_json (HlReport *self)
{
  if (self->format != HL_REPORT_JSON)
    return NULL;
  if (self->columns != NULL && !self->has_open_row)
    {
      hl_json_begin_object (&self->json, NULL);
      self->has_open_row = TRUE;
    }
  return &self->json;
}

gboolean
hl_report_is_for_people (HlReport *self)
{
  return self->format == HL_REPORT_TABLE || self->format == HL_REPORT_MARKDOWN;
}

static void
append_for_people (HlReport *self, GString *out, const char *text)
{
  gsize start = out->len;

  hl_text_append_printable (out, text);
  /* Besides markup, "@name" and "#12" would become mentions in a pull request. */
  for (gsize i = start; self->format == HL_REPORT_MARKDOWN && i < out->len; i++)
    if (strchr ("\\`*_[]<>|&~$!", out->str[i]) != NULL)
      g_string_insert_c (out, (gssize)i++, '\\');
    else if (out->str[i] == '@' || out->str[i] == '#')
      g_string_insert (out, (gssize)i + 1, "\u200b");
}

static void
print_line (HlReport *self)
{
  g_string_append_c (self->line, '\n');
  if (self->text != NULL)
    g_string_append_len (self->text, self->line->str, (gssize)self->line->len);
  else
    fwrite (self->line->str, 1, self->line->len, stdout);
  g_string_truncate (self->line, 0);
}

void
hl_report_say (HlReport *self, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list arguments;

  if (!hl_report_is_for_people (self))
    return;
  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  append_for_people (self, self->line, text);
  print_line (self);
}

static gboolean
shows (HlReport *self, const HlColumn *column)
{
  return (hl_report_is_for_people (self) ? column->title : column->key) != NULL;
}

/* The column of the next cell; NULL if this format leaves it out. */
static const HlColumn *
next_column (HlReport *self)
{
  static const HlColumn any = { "" };
  const HlColumn *column;

  if (self->columns == NULL && self->format == HL_REPORT_TSV)
    return &any;
  g_return_val_if_fail (self->columns != NULL && self->column < self->n_columns, NULL);

  column = &self->columns[self->column++];
  return shows (self, column) ? column : NULL;
}

/* For all formats but JSON. IS_TEXT is FALSE for a number of our own making. */
static void
add_cell (HlReport *self, const char *text, gboolean is_text)
{
  if (self->format == HL_REPORT_TSV)
    {
      if (self->has_open_row)
        g_string_append_c (self->line, '\t');
      self->has_open_row = TRUE;
      if (is_text)
        hl_text_append_tsv (self->line, text);
      else
        hl_string_append (self->line, text, strlen (text));
    }
  else
    {
      GString *cell = g_string_new (NULL);

      append_for_people (self, cell, text);
      g_ptr_array_add (self->cells, g_string_free (cell, FALSE));
    }
}

void
hl_report_begin_rows (HlReport *self, const char *key, const HlColumn *columns, guint n_columns)
{
  self->columns = columns;
  self->n_columns = n_columns;
  if (self->format == HL_REPORT_JSON)
    {
      hl_json_begin_array (&self->json, key);
      return;
    }

  for (guint i = 0; i < n_columns; i++)
    if (shows (self, &columns[i]))
      add_cell (self,
                self->format == HL_REPORT_TSV ? columns[i].key
                : *columns[i].title != '\0'   ? _ (columns[i].title)
                                              : "",
                TRUE);
  hl_report_end_row (self);
}

void
hl_report_end_row (HlReport *self)
{
  if (self->format == HL_REPORT_JSON)
    hl_json_end_object (hl_report_get_json (self));
  else if (self->format == HL_REPORT_TSV)
    print_line (self);
  self->has_open_row = FALSE;
  self->column = 0;
}

typedef struct
{
  HlReportRowFunc func;
  gconstpointer data;
  guint32 first;
  guint32 end;
  HlReport pieces[PIECES_AT_ONCE];
} Batch;

static void
report_piece (guint index, guint worker, gpointer data)
{
  const Batch *batch = data;
  guint32 first = batch->first + index * ROWS_PER_PIECE;
  /* On the stack, since neighbours in the array would share cache lines. */
  HlReport piece = batch->pieces[index];

  piece.json.needs_comma |= first > 0;
  for (guint32 row = first; row < MIN (first + ROWS_PER_PIECE, batch->end); row++)
    batch->func (&piece, row, batch->data);
}

void
hl_report_rows (HlReport *self, guint32 n_rows, HlReportRowFunc func, gconstpointer data)
{
  Batch batch = { func, data };

  if (self->format != HL_REPORT_JSON)
    {
      for (guint32 row = 0; row < n_rows; row++)
        func (self, row, data);
      return;
    }
  for (guint i = 0; i < PIECES_AT_ONCE; i++)
    {
      batch.pieces[i] = *self;
      batch.pieces[i].json.stream = NULL;
      batch.pieces[i].json.text = g_string_new (NULL);
    }
  for (; batch.first < n_rows; batch.first = batch.end)
    {
      batch.end = batch.first + MIN (n_rows - batch.first, PIECES_AT_ONCE * ROWS_PER_PIECE);
      hl_parallel_for (PIECES_AT_ONCE, (guint64)(batch.end - batch.first) * STEPS_PER_ROW,
                       report_piece, &batch);
      for (guint i = 0; i < PIECES_AT_ONCE; i++)
        hl_json_take_piece (&self->json, &batch.pieces[i].json);
    }
  for (guint i = 0; i < PIECES_AT_ONCE; i++)
    g_string_free (batch.pieces[i].json.text, TRUE);
}

static void
append_spaces (GString *line, gsize count)
{
  while (count-- > 0)
    g_string_append_c (line, ' ');
}

/* A width of 0 marks a column that is blank in every row, and is left out. */
static void
print_table_row (
    HlReport *self, char **cells, const gsize *widths, const gboolean *is_number, guint n_shown)
{
  for (guint i = 0; i < n_shown; i++)
    {
      gsize padding = widths[i] - MIN (hl_text_get_width (cells[i]), widths[i]);

      if (widths[i] == 0)
        continue;
      append_spaces (self->line, is_number[i] ? padding : 0);
      g_string_append (self->line, cells[i]);
      append_spaces (self->line, (is_number[i] ? 0 : padding) + 2);
    }
  g_string_truncate (self->line, strlen (g_strchomp (self->line->str)));
  print_line (self);
}

static void
print_markdown_row (
    HlReport *self, char **cells, const gsize *widths, const gboolean *is_number, guint n_shown)
{
  for (guint i = 0; i < n_shown; i++)
    if (widths[i] > 0)
      g_string_append_printf (self->line, "| %s ",
                              cells != NULL  ? cells[i]
                              : is_number[i] ? "---:"
                                             : "---");
  g_string_append_c (self->line, '|');
  print_line (self);
}

static void
print_table (HlReport *self)
{
  g_autofree gsize *widths = g_new0 (gsize, self->n_columns);
  g_autofree gboolean *is_number = g_new0 (gboolean, self->n_columns);
  char **cells = (char **)self->cells->pdata;
  guint n_shown = 0;

  for (guint i = 0; i < self->n_columns; i++)
    if (shows (self, &self->columns[i]))
      is_number[n_shown++] = self->columns[i].is_number;
  if (n_shown == 0)
    return;

  for (guint i = self->cells->len; i-- > 0;)
    if (i >= n_shown || widths[i] > 0 || self->cells->len == n_shown)
      widths[i % n_shown]
          = MAX (widths[i % n_shown], MIN (hl_text_get_width (cells[i]), WIDEST_PADDING));

  for (guint first = 0; first + n_shown <= self->cells->len; first += n_shown)
    if (self->format == HL_REPORT_TABLE)
      print_table_row (self, cells + first, widths, is_number, n_shown);
    else
      {
        print_markdown_row (self, cells + first, widths, is_number, n_shown);
        if (first == 0)
          print_markdown_row (self, NULL, widths, is_number, n_shown);
      }
}

void
hl_report_end_rows (HlReport *self)
{
  if (self->format == HL_REPORT_JSON)
    hl_json_end_array (&self->json);
  else if (hl_report_is_for_people (self))
    print_table (self);
  g_ptr_array_set_size (self->cells, 0);
  self->columns = NULL;
  self->n_columns = 0;
}

void
hl_report_text (HlReport *self, const char *text)
{
  const HlColumn *column = next_column (self);

  if (column != NULL && self->format == HL_REPORT_JSON)
    hl_json_text (hl_report_get_json (self), column->key, text);
  else if (column != NULL)
    add_cell (self, text != NULL ? text : "", TRUE);
}

void
hl_report_keys (HlReport *self, const char *keys)
{
  g_auto (GStrv) each = g_strsplit (keys, " ", -1);

  for (char **key = each; *key != NULL; key++)
    hl_report_text (self, *key);
}

void
hl_report_take_text (HlReport *self, char *text)
{
  hl_report_text (self, text);
  g_free (text);
}

typedef enum
{
  GROUPED,
  PLAIN,
  HEX,
} NumberStyle;

static void
add_number (HlReport *self, guint64 number, NumberStyle style)
{
  const HlColumn *column = next_column (self);
  g_autofree char *text = NULL;
  char digits[HL_MAX_DIGITS + 1];

  if (column == NULL)
    return;
  if (self->format == HL_REPORT_JSON)
    {
      hl_json_number (hl_report_get_json (self), column->key, number);
      return;
    }

  if (self->format == HL_REPORT_TSV || style == PLAIN)
    *hl_put_number (digits, number, 10) = '\0';
  else
    text = style == HEX ? g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", number)
                        : hl_format_count (number);
  add_cell (self, text ?: digits, FALSE);
}

void
hl_report_number (HlReport *self, guint64 number)
{
  add_number (self, number, GROUPED);
}

void
hl_report_numeral (HlReport *self, const char *text)
{
  if (next_column (self) != NULL)
    add_cell (self, text, FALSE);
}

void
hl_report_number_if (HlReport *self, gboolean is_known, guint64 number)
{
  if (is_known)
    hl_report_number (self, number);
  else
    hl_report_text (self, NULL);
}

void
hl_report_optional (HlReport *self, guint64 number, guint64 unknown)
{
  if (number == unknown)
    hl_report_text (self, NULL);
  else
    add_number (self, number, PLAIN);
}

void
hl_report_address (HlReport *self, guint64 address)
{
  if (address == HL_NO_ADDRESS)
    hl_report_text (self, NULL);
  else
    add_number (self, address, HEX);
}

void
hl_report_difference (HlReport *self, guint64 a, guint64 b)
{
  const HlColumn *column = next_column (self);
  g_autofree char *text
      = g_strdup_printf ("%s%" G_GUINT64_FORMAT, a < b ? "-" : "", MAX (a, b) - MIN (a, b));

  if (column != NULL && self->format == HL_REPORT_JSON)
    hl_json_difference (hl_report_get_json (self), column->key, a, b);
  else if (column != NULL)
    add_cell (self, text, FALSE);
}

void
hl_report_double (HlReport *self, double number)
{
  const HlColumn *column = next_column (self);
  char text[G_ASCII_DTOSTR_BUF_SIZE] = "";

  if (column != NULL && self->format == HL_REPORT_JSON)
    hl_json_double (hl_report_get_json (self), column->key, number);
  else if (column != NULL)
    {
      if (isfinite (number) && self->format == HL_REPORT_TSV)
        g_ascii_formatd (text, sizeof text, "%.15g", number);
      else if (isfinite (number))
        g_snprintf (text, sizeof text, "%.4g", number);
      add_cell (self, text, FALSE);
    }
}

void
hl_report_boolean (HlReport *self, gboolean value)
{
  const HlColumn *column = next_column (self);

  if (column != NULL && self->format == HL_REPORT_JSON)
    hl_json_boolean (hl_report_get_json (self), column->key, value);
  else if (column != NULL && self->format == HL_REPORT_TSV)
    add_cell (self, value ? "true" : "false", FALSE);
  else if (column != NULL)
    add_cell (self, value ? _ ("yes") : "", TRUE);
}

void
hl_report_numbers (HlReport *self, const guint64 *numbers, guint n_numbers)
{
  const HlColumn *column = next_column (self);
  g_autoptr (GString) text = g_string_new (NULL);

  if (column != NULL && self->format == HL_REPORT_JSON)
    {
      HlJson *json = hl_report_get_json (self);

      hl_json_begin_array (json, column->key);
      for (guint i = 0; i < n_numbers; i++)
        hl_json_number (json, NULL, numbers[i]);
      hl_json_end_array (json);
    }
  else if (column != NULL)
    {
      for (guint i = 0; i < n_numbers; i++)
        g_string_append_printf (text, "%s%" G_GUINT64_FORMAT, i > 0 ? "," : "", numbers[i]);
      add_cell (self, text->str, FALSE);
    }
}
