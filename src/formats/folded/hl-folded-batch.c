#include "formats/folded/hl-folded-batch.h"

#include "base/hl-memory.h"
#include "base/hl-scan.h"
#include "base/hl-string-batch.h"

#define NAMES_AT_ONCE 128
#define PREFETCH_DISTANCE 4096

/* Those whose numbers are not yet among the items. */
typedef struct
{
  HlBatchedString names[NAMES_AT_ONCE + HL_SCAN_WINDOW];
  guint n;
} Waiting;

void
hl_folded_batch_init (HlFoldedBatch *self)
{
  *self = (HlFoldedBatch){ .rows = g_array_new (FALSE, FALSE, sizeof (HlFoldedRow)),
                           .items = g_array_new (FALSE, FALSE, sizeof (guint32)),
                           .stacks = g_array_new (FALSE, FALSE, sizeof (guint32)),
                           .names = g_ptr_array_new () };
}

void
hl_folded_batch_clear (HlFoldedBatch *self)
{
  g_array_unref (self->rows);
  g_array_unref (self->items);
  g_array_unref (self->stacks);
  g_ptr_array_unref (self->names);
}

void
hl_folded_batch_empty (HlFoldedBatch *self)
{
  self->rows->len = self->items->len = self->stacks->len = 0;
  g_ptr_array_set_size (self->names, 0);
}

static void
number_names (HlFoldedBatch *self, HlFoldedText *text, Waiting *waiting)
{
  guint first = self->items->len;

  hl_string_table_intern_all (text->names, waiting->names, waiting->n);
  g_array_set_size (self->items, first + waiting->n);
  for (guint i = 0; i < waiting->n; i++)
    g_array_index (self->items, guint32, first + i) = waiting->names[i].index;
  waiting->n = 0;
}

static inline void
add_name (Waiting *waiting, const char *start, const char *end)
{
  if (G_UNLIKELY (start == end || (guchar)*start <= ' ' || (guchar)end[-1] <= ' '))
    for (end = hl_folded_trim (start, end); start < end && g_ascii_isspace (*start);)
      start++;
  waiting->names[waiting->n].bytes = start;
  waiting->names[waiting->n].length = end - start;
  waiting->n += start < end;
}

static void
add_frames (
    HlFoldedBatch *self, HlFoldedText *text, Waiting *waiting, const char *name, const char *end)
{
  for (const char *window = name; window <= end; window += HL_SCAN_WINDOW)
    {
      guint64 ends = hl_find_bytes (window, ';', 0);

      __builtin_prefetch (window + PREFETCH_DISTANCE);
      if (end - window < HL_SCAN_WINDOW)
        ends = (ends & hl_low_bits (end - window)) | G_GUINT64_CONSTANT (1) << (end - window);
      for (; ends != 0; ends &= ends - 1)
        {
          add_name (waiting, name, window + __builtin_ctzll (ends));
          name = window + __builtin_ctzll (ends) + 1;
        }
      if (waiting->n >= NAMES_AT_ONCE)
        number_names (self, text, waiting);
    }
}

static gboolean
parse_line (const HlFoldedDialect *dialect,
            const char *start,
            const char *end,
            HlFoldedLine *line,
            HlFoldedValue *count)
{
  HlFoldedLine older;

  if (!hl_folded_line_parse (line, start, end)
      || (line->values->is_negative && !dialect->counts_memory)
      || (line->n_values > 1 && !dialect->is_austin))
    return FALSE;
  if (!dialect->has_two_counts)
    return TRUE;
  if (!hl_folded_line_parse (&older, start, line->stack_end) || older.values->is_negative)
    return FALSE;
  line->stack_end = older.stack_end;
  *count = older.values[0];
  return TRUE;
}

/* The thread keeps the frames that name it, so that they can be written back. Gives their end. */
static const char *
find_owner (HlFoldedText *text, const HlFoldedLine *line, HlFoldedRow *row)
{
  const char *process, *thread;
  const char *rest = hl_folded_skip_owner (line->stack, line->stack_end, &process, &thread);

  if (rest > line->stack)
    {
      const char *start = process ?: thread, *end = rest - (rest[-1] == ';');

      row->owner = hl_string_table_intern (text->names, start, end - start);
      row->process_length = process != NULL ? (thread != NULL ? thread - 1 : end) - process : 0;
    }
  return rest;
}

void
hl_folded_batch_add_span (HlFoldedBatch *self, HlFoldedText *text)
{
  guint32 n_names = hl_string_table_get_size (text->names);
  Waiting waiting;

  waiting.n = 0;
  for (const char *start = self->start, *next; start < self->end; start = next + 1)
    {
      const char *end = hl_folded_trim (start, next = rawmemchr (start, '\n'));
      HlFoldedRow row = { ++text->n_lines, .owner = HL_NONE };
      HlFoldedLine line;

      if (hl_folded_line_is_ignored (start, end))
        continue;
      if (parse_line (&text->dialect, start, end, &line, &row.older))
        {
          row.n_values = line.n_values;
          memcpy (row.values, line.values, sizeof row.values);
          add_frames (self, text, &waiting, find_owner (text, &line, &row), line.stack_end);
        }
      *hl_array_push (self->rows, HlFoldedRow) = row;
      *hl_array_push (self->stacks, guint32) = self->items->len + waiting.n;
    }
  number_names (self, text, &waiting);
  while (n_names < hl_string_table_get_size (text->names))
    g_ptr_array_add (self->names, (gpointer)hl_string_table_get (text->names, n_names++, NULL));
}
