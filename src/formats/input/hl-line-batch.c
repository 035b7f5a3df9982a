#include "formats/input/hl-line-batch.h"

const char *
hl_line_batch_find_start (const char *start, const char *end)
{
  return start < end ? start : NULL;
}

gpointer
hl_line_batch_read (gconstpointer plan, HlInput *input, guint64 *length)
{
  HlLineBatch *self = g_new (HlLineBatch, 1);
  char *line;
  gsize line_length;

  *self = (HlLineBatch){ hl_string_table_new (), g_array_new (FALSE, FALSE, sizeof (guint32)) };
  while (hl_input_next_line (input, &line, &line_length))
    {
      guint32 text = hl_string_table_intern (self->texts, line, line_length);

      g_array_append_val (self->lines, text);
    }
  return self;
}

void
hl_line_batch_free (gpointer batch)
{
  HlLineBatch *self = batch;

  hl_string_table_free (self->texts);
  g_array_unref (self->lines);
  g_free (self);
}
