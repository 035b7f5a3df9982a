#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "formats/hl-reader.h"
#include "formats/pstats/hl-marshal.h"

#define NANOSECONDS_PER_SECOND 1e9

G_DECLARE_FINAL_TYPE (HlPstatsReader, hl_pstats_reader, HL, PSTATS_READER, HlReader)

/* Reads what Python's cProfile and profile write. */
struct _HlPstatsReader
{
  HlReader parent_instance;
};

G_DEFINE_FINAL_TYPE (HlPstatsReader, hl_pstats_reader, HL_TYPE_READER)

typedef struct
{
  HlBuilder *builder;
  HlMarshal data;
  gsize n_calls_left; /* references could make a small file list billions */
} File;

static gboolean
hl_pstats_reader_recognize (const char *head, gsize length)
{
  /* A dictionary, whose first key is a tuple of three. */
  return length >= 2 && (head[0] & 0x7f) == '{'
         && ((length == 2 && head[1] == '0') || ((head[1] & 0x7f) == ')' && head[2] == 3)
             || ((head[1] & 0x7f) == '(' && length > 6 && memcmp (head + 2, "\3\0\0\0", 4) == 0));
}

static guint64
get_number (const File *self, const HlMarshalValue *tuple, guint32 index, double scale)
{
  double number = hl_marshal_get_item (&self->data, tuple, index)->number * scale;

  return number > 0 ? hl_cost_scale (1, number) : 0;
}

/* KEY is (file, line, name). HL_NONE if it is something else. */
static guint32
add_function (const File *self, const HlMarshalValue *key, HlPosition *position)
{
  const HlMarshalValue *file = hl_marshal_get_item (&self->data, key, 0);
  const HlMarshalValue *name = hl_marshal_get_item (&self->data, key, 2);

  if (file->kind != HL_MARSHAL_TEXT || name->kind != HL_MARSHAL_TEXT)
    return HL_NONE;
  *position
      = (HlPosition){ HL_NO_ADDRESS, hl_builder_intern (self->builder, file->text, file->length),
                      (guint32)MIN (get_number (self, key, 1, 1), G_MAXINT32) };
  return hl_builder_add_function_at (self->builder,
                                     hl_builder_intern (self->builder, name->text, name->length),
                                     position->file, HL_NONE, position->line, 0);
}

static void
add_calls (File *self, guint32 callee, const HlMarshalValue *callers)
{
  for (guint32 i = 0;
       callers->kind == HL_MARSHAL_DICTIONARY && i + 1 < callers->length && self->n_calls_left > 0;
       i += 2)
    {
      const HlMarshalValue *figures = hl_marshal_get_item (&self->data, callers, i + 1);
      HlCost cost = get_number (self, figures, 3, NANOSECONDS_PER_SECOND);
      HlPosition position;
      guint32 caller
          = add_function (self, hl_marshal_get_item (&self->data, callers, i), &position);

      self->n_calls_left--;
      if (caller != HL_NONE)
        hl_builder_add_call (self->builder, caller, &position, callee,
                             figures->kind == HL_MARSHAL_TUPLE
                                 ? get_number (self, figures, 0, 1)
                                 : get_number (self, callers, i + 1, 1),
                             &cost);
    }
}

static gboolean
hl_pstats_reader_read (HlReader *reader, HlInput *input, GError **error)
{
  HlBuilder *builder = hl_reader_get_builder (reader);
  g_autoptr (GBytes) bytes = hl_input_map (input, error);
  guint32 event = hl_builder_add_event (builder, "time");
  g_autofree char *offset = NULL;
  gboolean fits = TRUE;
  File self = { builder };

  if (bytes == NULL)
    return FALSE;
  self.n_calls_left = g_bytes_get_size (bytes);
  hl_marshal_init (&self.data, bytes);
  hl_builder_get_event (builder, event)->unit = HL_UNIT_TIME;
  hl_builder_add_caveats (builder, HL_CAVEAT_FIRST_LINES);
  hl_builder_begin_part (builder, hl_input_get_base_name (input));
  hl_builder_set_columns (builder, &event, 1);

  for (guint32 i = 0; i + 1 < self.data.root->length && fits; i += 2)
    {
      const HlMarshalValue *figures = hl_marshal_get_item (&self.data, self.data.root, i + 1);
      HlCost cost = get_number (&self, figures, 2, NANOSECONDS_PER_SECOND);
      HlPosition position;
      guint32 function
          = add_function (&self, hl_marshal_get_item (&self.data, self.data.root, i), &position);

      if (function == HL_NONE || figures->kind != HL_MARSHAL_TUPLE)
        {
          hl_input_warn (input, builder, _ ("entry %u is not that of a function, and was left out"),
                         i / 2 + 1);
          continue;
        }
      fits = hl_builder_add_cost (builder, function, &position, &cost);
      hl_builder_state_costs (builder, function, get_number (&self, figures, 1, 1),
                              get_number (&self, figures, 3, NANOSECONDS_PER_SECOND));
      add_calls (&self, function, hl_marshal_get_item (&self.data, figures, 4));
    }
  offset = g_strdup_printf ("%" G_GSIZE_FORMAT, self.data.damage);
  if (self.data.damage != 0)
    hl_input_warn (input, builder,
                   _ ("the file is cut or damaged at byte %s; what came before was read"), offset);
  hl_marshal_clear (&self.data);
  return fits
         || hl_input_fail (input, error, HL_ERROR_LIMIT,
                           _ ("the costs add up to more than 64 bits can hold"));
}

static void
hl_pstats_reader_class_init (HlPstatsReaderClass *klass)
{
  HlReaderClass *reader_class = HL_READER_CLASS (klass);

  reader_class->format = "pstats";
  reader_class->title = N_ ("Python profile");
  reader_class->example = (HlRecordExample){ "Python", "python3 -m cProfile -o app.prof app.py" };
  reader_class->recognize = hl_pstats_reader_recognize;
  reader_class->read = hl_pstats_reader_read;
}

static void
hl_pstats_reader_init (HlPstatsReader *self)
{
}
