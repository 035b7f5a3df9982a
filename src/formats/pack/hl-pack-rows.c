#include "formats/pack/hl-pack-rows.h"

#include <string.h>

#include "base/hl-digits.h"

#define FLUSH_SIZE (256 << 10)
/* An empty cell is no text at all. */
#define EMPTY_TEXT "\\0"

G_ALWAYS_INLINE static inline void
append_unless (GString *text, guint64 number, guint64 nothing, guint base)
{
  if (number != nothing)
    hl_string_append_number (text, number, base);
}

static const char special[] = "\t\n\r\\", escapes[] = "tnr\\";

static void
append_text (GString *text, const char *value)
{
  if (value != NULL && *value == '\0')
    g_string_append (text, EMPTY_TEXT);
  while (value != NULL && *value != '\0')
    {
      gsize plain = strcspn (value, special);

      g_string_append_len (text, value, (gssize)plain);
      value += plain;
      if (*value != '\0')
        g_string_append_c (g_string_append_c (text, '\\'),
                           escapes[strchr (special, *value++) - special]);
    }
}

static gboolean
append_word (GString *text, const HlPackWord *words, guint32 value)
{
  const HlPackWord *word = words;

  while (word->word != NULL && word->value != value)
    word++;
  if (word->word != NULL && word > words)
    g_string_append (text, word->word);
  return word->word != NULL;
}

static gboolean
append_words (GString *text, const HlPackWord *words, guint32 flags)
{
  for (gsize start = text->len; words->word != NULL; flags &= ~words++->value)
    if (flags & words->value)
      g_string_append (g_string_append (text, text->len > start ? " " : ""), words->word);
  return flags == 0;
}

static void
append_signed (GString *text, guint64 step)
{
  if (step > G_MAXINT64)
    g_string_append_c (text, '-');
  append_unless (text, step > G_MAXINT64 ? -step : step, 0, 10);
}

static void
append_list (GString *text, const HlPackList *list)
{
  for (guint32 i = 0; i < list->length; i++)
    hl_string_append_number (i > 0 ? g_string_append_c (text, ' ') : text, list->numbers[i], 10);
}

static gboolean
append_cell (GString *text, const HlPackColumn *column, gconstpointer field, guint64 *above)
{
  switch (column->cell)
    {
    case HL_CELL_TEXT:
      append_text (text, *(const char *const *)field);
      break;
    case HL_CELL_FLAG:
      append_unless (text, *(const gboolean *)field != FALSE, 0, 10);
      break;
    case HL_CELL_SMALL:
      append_unless (text, *(const guint32 *)field, 0, 10);
      break;
    case HL_CELL_NUMBER:
      append_unless (text, *(const guint64 *)field, 0, 10);
      break;
    case HL_CELL_INDEX:
      append_unless (text, *(const guint32 *)field, HL_NONE, 10);
      break;
    case HL_CELL_ADDRESS:
      append_unless (text, *(const guint64 *)field, HL_NO_ADDRESS, 16);
      break;
    case HL_CELL_SIGNED:
      append_signed (text, *(const guint64 *)field);
      break;
    case HL_CELL_STEP:
      append_signed (text, *(const guint64 *)field - *above);
      *above = *(const guint64 *)field;
      break;
    case HL_CELL_WORD:
      return append_word (text, column->words, *(const guint32 *)field);
    case HL_CELL_WORDS:
      return append_words (text, column->words, *(const guint32 *)field);
    case HL_CELL_LIST:
      append_list (text, field);
      break;
    }
  return TRUE;
}

void
hl_pack_out_row (HlPackOut *self, const HlPackTable *table, gconstpointer row)
{
  GString *text = self->text;
  gsize start;

  if (table != self->table)
    {
      self->table = table;
      memset (self->above, 0, sizeof self->above);
      g_string_append (text, table->name);
      for (const HlPackColumn *column = table->columns; column->name != NULL; column++)
        g_string_append (g_string_append_c (text, '\t'), column->name);
      g_string_append_c (text, '\n');
    }

  start = text->len;
  for (guint i = 0; table->columns[i].name != NULL; i++)
    if (!append_cell (g_string_append_c (text, '\t'), &table->columns[i],
                      (const char *)row + table->columns[i].offset, &self->above[i]))
      self->wordless = self->wordless ?: &table->columns[i];
  while (text->len > start + 1 && text->str[text->len - 1] == '\t')
    text->len--;
  g_string_append_c (text, '\n');
  if (text->len >= FLUSH_SIZE)
    hl_pack_out_flush (self);
}

void
hl_pack_out_flush (HlPackOut *self)
{
  self->sink (self->text->str, self->text->len, self->data);
  g_string_truncate (self->text, 0);
}

gboolean
hl_pack_in_heading (HlPackIn *self, const HlPackTable *table, char *cells)
{
  self->table = table;
  self->n_columns = 0;
  memset (self->above, 0, sizeof self->above);
  while (cells != NULL)
    {
      const char *name = strsep (&cells, "\t");
      const HlPackColumn *column = table->columns;

      while (column->name != NULL && !g_str_equal (column->name, name))
        column++;
      if (column->name == NULL || self->n_columns == HL_PACK_MAX_COLUMNS)
        return FALSE;
      self->columns[self->n_columns++] = column;
    }
  return TRUE;
}

/* An empty CELL gives NOTHING. */
static gboolean
parse_number (const char *cell, guint base, guint64 nothing, guint64 *number)
{
  *number = *cell != '\0' ? 0 : nothing;
  for (; *cell != '\0'; cell++)
    {
      guint digit = *cell >= 'a'   ? (guint)*cell - 'a' + 10
                    : *cell <= '9' ? (guint)*cell - '0'
                                   : base;

      if (digit >= base || !g_uint64_checked_mul (number, *number, base)
          || !g_uint64_checked_add (number, *number, digit))
        return FALSE;
    }
  return TRUE;
}

static gboolean
parse_small (const char *cell, guint32 nothing, guint32 *small)
{
  guint64 number;
  gboolean is_number = parse_number (cell, 10, nothing, &number);

  *small = (guint32)number;
  return is_number && number <= G_MAXUINT32;
}

static gboolean
parse_signed (const char *cell, guint64 *number)
{
  gboolean is_number = parse_number (cell + (*cell == '-'), 10, 0, number);

  *number = *cell == '-' ? -*number : *number;
  return is_number;
}

static gboolean
parse_text (char *cell, const char **text)
{
  char *out = strchr (cell, '\\');

  *text = *cell == '\0' ? NULL : g_str_equal (cell, EMPTY_TEXT) ? "" : cell;
  if (out == NULL || *text != cell)
    return TRUE;
  for (const char *in = out; *in != '\0'; in++)
    if (*in != '\\')
      *out++ = *in;
    else if (*++in != '\0' && strchr (escapes, *in) != NULL)
      *out++ = special[strchr (escapes, *in) - escapes];
    else
      return FALSE;
  *out = '\0';
  return TRUE;
}

/* Adds the value of NAME to VALUE. */
static gboolean
parse_word (const char *name, const HlPackWord *word, guint32 *value)
{
  while (word->word != NULL && !g_str_equal (word->word, name))
    word++;
  *value |= word->value;
  return word->word != NULL;
}

static gboolean
parse_words (char *cell, const HlPackWord *words, guint32 *flags)
{
  for (*flags = 0; cell != NULL && *cell != '\0';)
    if (!parse_word (strsep (&cell, " "), words, flags))
      return FALSE;
  return TRUE;
}

static gboolean
parse_list (char *cell, guint64 *numbers, HlPackList *list)
{
  for (*list = (HlPackList){ 0, numbers }; cell != NULL && *cell != '\0';)
    if (list->length == HL_MAX_EVENTS
        || !parse_number (strsep (&cell, " "), 10, 0, &numbers[list->length++]))
      return FALSE;
  return TRUE;
}

static gboolean
parse_cell (HlPackIn *self, const HlPackColumn *column, char *cell, gpointer row)
{
  gpointer field = (char *)row + column->offset;
  guint64 *above = &self->above[column - self->table->columns];
  guint64 step;

  switch (column->cell)
    {
    case HL_CELL_TEXT:
      return parse_text (cell, field);
    case HL_CELL_FLAG:
      return parse_small (cell, 0, field) && *(guint32 *)field <= 1;
    case HL_CELL_SMALL:
      return parse_small (cell, 0, field);
    case HL_CELL_NUMBER:
      return parse_number (cell, 10, 0, field);
    case HL_CELL_INDEX:
      return parse_small (cell, HL_NONE, field);
    case HL_CELL_ADDRESS:
      return parse_number (cell, 16, HL_NO_ADDRESS, field);
    case HL_CELL_SIGNED:
      return parse_signed (cell, field);
    case HL_CELL_STEP:
      if (!parse_signed (cell, &step))
        return FALSE;
      *(guint64 *)field = *above += step;
      return TRUE;
    case HL_CELL_WORD:
      *(guint32 *)field = 0;
      return parse_word (*cell != '\0' ? cell : column->words->word, column->words, field);
    case HL_CELL_WORDS:
      return parse_words (cell, column->words, field);
    case HL_CELL_LIST:
      return parse_list (cell, self->numbers, field);
    }
  return FALSE;
}

gboolean
hl_pack_in_row (HlPackIn *self, char *cells, gpointer row)
{
  const HlPackColumn *columns = self->table->columns;
  char empty[] = "";
  guint32 filled = 0;

  for (guint i = 0; cells != NULL; i++)
    {
      char *cell = strsep (&cells, "\t");

      if (i == self->n_columns ? *cell != '\0' || cells != NULL
                               : !parse_cell (self, self->columns[i], cell, row))
        return FALSE;
      if (i < self->n_columns)
        filled |= 1U << (self->columns[i] - columns);
    }
  for (guint i = 0; columns[i].name != NULL; i++)
    if (!(filled & 1U << i))
      parse_cell (self, &columns[i], empty, row);
  return TRUE;
}
