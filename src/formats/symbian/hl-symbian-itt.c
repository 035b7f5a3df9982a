#include "formats/symbian/hl-symbian-itt.h"

#include <glib/gi18n.h>

#include "formats/symbian/hl-symbian-cursor.h"

static void
record_clear (gpointer record)
{
  g_free (((HlSymbianIttRecord *)record)->path);
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const HlSymbianIttRecord *)a)->time_ms,
                     ((const HlSymbianIttRecord *)b)->time_ms);
}

/* A record is a text that holds a path and then two or three numbers. */
static void
read_records (HlSymbianCursor *cursor, gboolean has_times, GArray *records)
{
  gsize numbers_length = has_times ? 12 : 8;

  while (hl_symbian_cursor_left (cursor) > 0)
    {
      HlSymbianText text = hl_symbian_read_text (cursor);
      HlSymbianCursor fields = hl_symbian_cursor (text.bytes, text.length);
      HlSymbianIttRecord record;

      if (text.length < numbers_length)
        {
          hl_symbian_cursor_fail (cursor, HL_SYMBIAN_DAMAGED);
          return;
        }
      record.path
          = hl_symbian_text_to_utf8 (hl_symbian_read_bytes (&fields, text.length - numbers_length));
      record.address = hl_symbian_read_fixed (&fields, 4);
      record.size = hl_symbian_read_fixed (&fields, 4);
      record.time_ms = has_times ? hl_symbian_read_fixed (&fields, 4) : 0;
      g_array_append_val (records, record);
    }
}

GArray *
hl_symbian_itt_parse (const GByteArray *stream, HlInput *input, HlBuilder *builder)
{
  GArray *records = g_array_new (FALSE, FALSE, sizeof (HlSymbianIttRecord));
  HlSymbianCursor cursor = hl_symbian_cursor (stream->data, stream->len);
  g_autofree char *title = hl_symbian_text_to_utf8 (hl_symbian_read_text (&cursor));

  g_array_set_clear_func (records, record_clear);
  if (stream->len == 0)
    return records;

  if (g_str_equal (title, "Bappea_ITT_V1.22"))
    read_records (&cursor, FALSE, records);
  else if (g_str_equal (title, "Bappea_ITT_V2.00") || g_str_equal (title, "Bappea_ITT_V2.01"))
    read_records (&cursor, TRUE, records);
  else if (cursor.state == HL_SYMBIAN_SOUND)
    hl_input_remark (
        input, builder,
        _ ("the list of loaded binaries has the unknown version “%s” and was skipped, so "
           "code outside the ROM has no names"),
        title);

  if (cursor.state != HL_SYMBIAN_SOUND)
    hl_input_remark (input, builder,
                     _ ("the list of loaded binaries (ITT) is cut short or damaged, so some code "
                        "outside the ROM may have no name"));
  g_array_sort (records, compare_times);
  return records;
}
