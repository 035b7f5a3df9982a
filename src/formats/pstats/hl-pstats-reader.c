#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "formats/hl-reader.h"
#include "formats/pstats/hl-marshal.h"

#define SAMPLED_MARK "__sampled__"
#define NANOSECONDS_PER_SECOND 1e9

G_DECLARE_FINAL_TYPE (HlPstatsReader, hl_pstats_reader, HL, PSTATS_READER, HlReader)

/* Reads what Python's cProfile, profile and profiling.sampling write. */
struct _HlPstatsReader
{
  HlReader parent_instance;

  gboolean is_sampled;
};

G_DEFINE_FINAL_TYPE (HlPstatsReader, hl_pstats_reader, HL_TYPE_READER)

typedef struct
{
  HlBuilder *builder;
  HlMarshal data;
  gsize n_calls_left;  /* references could make a small file list billions */
  gboolean is_sampled; /* an entry is then a line, and counts samples instead of calls */
  gboolean shares_calls;
} File;

/* The figures of an entry. Those of a caller begin with its calls instead. */
enum
{
  CALLS = 1,
  SELF,
  TOTAL,
  CALLERS,
};

static gboolean
hl_pstats_reader_recognize (const char *head, gsize length)
{
  /* A dictionary, whose first key is a tuple of three or the sampler's mark. */
  return length >= 2 && (head[0] & 0x7f) == '{'
         && ((length == 2 && head[1] == '0') || ((head[1] & 0x7f) == ')' && head[2] == 3)
             || ((head[1] & 0x7f) == ')' && head[2] == 1 && length > 5
                 && g_str_has_prefix (head + 5, SAMPLED_MARK))
             || ((head[1] & 0x7f) == '(' && length > 6 && memcmp (head + 2, "\3\0\0\0", 4) == 0));
}

static guint64
get_number (const File *self, const HlMarshalValue *tuple, guint32 index, double scale)
{
  double number = hl_marshal_get_item (&self->data, tuple, index)->number * scale;

  return number > 0 ? hl_cost_scale (1, number) : 0;
}

static gboolean
has_text (const File *self, const HlMarshalValue *tuple, guint32 index, const char *text)
{
  const HlMarshalValue *item = hl_marshal_get_item (&self->data, tuple, index);

  return item->kind == HL_MARSHAL_TEXT && item->length == strlen (text)
         && memcmp (item->text, text, item->length) == 0;
}

/* The module "profile" lists itself as the caller of everything, without a time. */
static gboolean
is_profiler (const File *self, const HlMarshalValue *key)
{
  return has_text (self, key, 0, "profile") && has_text (self, key, 2, "profiler");
}

/* KEY is (file, line, name). HL_NONE if it is something else. */
static guint32
add_function (const File *self, const HlMarshalValue *key, HlPosition *position)
{
  const HlMarshalValue *file = hl_marshal_get_item (&self->data, key, 0);
  const HlMarshalValue *name = hl_marshal_get_item (&self->data, key, 2);
  /* "profile" names its own call of the program by the program's code, and gives built-ins no file.
   */
  gboolean is_code = name->kind == HL_MARSHAL_CODE;

  if (file->kind != HL_MARSHAL_TEXT || (name->kind != HL_MARSHAL_TEXT && !is_code))
    return HL_NONE;
  *position = (HlPosition){ HL_NO_ADDRESS,
                            file->length == 0 || is_code
                                ? hl_builder_intern (self->builder, "~", -1)
                                : hl_builder_intern (self->builder, file->text, file->length),
                            (guint32)MIN (get_number (self, key, 1, 1), G_MAXINT32) };
  return hl_builder_add_function_at (
      self->builder,
      is_code ? hl_builder_intern (self->builder, "<profile>", -1)
              : hl_builder_intern (self->builder, name->text, name->length),
      position->file, HL_NONE, self->is_sampled ? 0 : position->line, 0);
}

/* What one call or sample costs, for callers that have only a count. */
static double
get_unit_cost (File *self, guint32 callee, const HlMarshalValue *figures)
{
  const HlMarshalValue *callers = hl_marshal_get_item (&self->data, figures, CALLERS);
  double n = self->is_sampled ? hl_marshal_get_item (&self->data, figures, CALLS)->number : 0;
  guint n_callers = 0;

  for (guint32 i = 0; !self->is_sampled && i + 1 < MIN (callers->length, 2 * self->n_calls_left)
                      && callers->kind == HL_MARSHAL_DICTIONARY;
       i += 2)
    {
      const HlMarshalValue *count = hl_marshal_get_item (&self->data, callers, i + 1);
      HlPosition position;

      if (count->number > 0
          && add_function (self, hl_marshal_get_item (&self->data, callers, i), &position)
                 != callee)
        {
          n += count->number;
          n_callers++;
        }
    }
  self->shares_calls |= n_callers > 1;
  return n > 0 ? (double)get_number (self, figures, TOTAL, NANOSECONDS_PER_SECOND) / n : 0;
}

static void
add_calls (File *self, guint32 callee, const HlMarshalValue *entry)
{
  const HlMarshalValue *callers = hl_marshal_get_item (&self->data, entry, CALLERS);
  double unit_cost = get_unit_cost (self, callee, entry);

  for (guint32 i = 0;
       callers->kind == HL_MARSHAL_DICTIONARY && i + 1 < callers->length && self->n_calls_left > 0;
       i += 2)
    {
      const HlMarshalValue *key = hl_marshal_get_item (&self->data, callers, i);
      const HlMarshalValue *figures = hl_marshal_get_item (&self->data, callers, i + 1);
      gboolean is_timed = figures->kind == HL_MARSHAL_TUPLE;
      HlPosition position;
      guint32 caller = is_profiler (self, key) ? HL_NONE : add_function (self, key, &position);
      HlCost cost = is_timed ? get_number (self, figures, TOTAL, NANOSECONDS_PER_SECOND)
                    : caller != callee || self->is_sampled
                        ? get_number (self, callers, i + 1, unit_cost)
                        : 0;

      self->n_calls_left--;
      if (caller != HL_NONE)
        hl_builder_add_call (self->builder, caller, &position, callee,
                             is_timed ? get_number (self, figures, 0, 1)
                                      : get_number (self, callers, i + 1, 1),
                             &cost);
    }
}

/* FALSE if the costs are too large. */
static gboolean
add_entries (File *self, HlInput *input)
{
  for (guint32 i = 0; i + 1 < self->data.root->length; i += 2)
    {
      const HlMarshalValue *key = hl_marshal_get_item (&self->data, self->data.root, i);
      const HlMarshalValue *figures = hl_marshal_get_item (&self->data, self->data.root, i + 1);
      HlCost cost = get_number (self, figures, SELF, NANOSECONDS_PER_SECOND);
      HlPosition position;
      guint32 function;

      if (has_text (self, key, 0, SAMPLED_MARK) || (cost == 0 && is_profiler (self, key)))
        continue;
      function = add_function (self, key, &position);
      if (function == HL_NONE || figures->kind != HL_MARSHAL_TUPLE)
        {
          hl_input_count_unread (input, "function", 1);
          continue;
        }
      if (!hl_builder_add_cost (self->builder, function, &position, &cost))
        return FALSE;
      /* The totals of a function's lines overlap under recursion, so their sum is not its total. */
      if (!self->is_sampled)
        hl_builder_state_costs (self->builder, function, get_number (self, figures, CALLS, 1),
                                get_number (self, figures, TOTAL, NANOSECONDS_PER_SECOND));
      add_calls (self, function, figures);
    }
  return TRUE;
}

static gboolean
hl_pstats_reader_read (HlReader *reader, HlInput *input, GError **error)
{
  HlBuilder *builder = hl_reader_get_builder (reader);
  g_autoptr (GBytes) bytes = hl_input_map (input, error);
  guint32 event = hl_builder_add_event (builder, "time");
  g_autofree char *offset = NULL;
  File self = { builder };
  gboolean is_mixed, fits;

  if (bytes == NULL)
    return FALSE;
  self.n_calls_left = g_bytes_get_size (bytes);
  hl_marshal_init (&self.data, bytes);
  for (guint32 i = 0; i < self.data.root->length; i += 2)
    self.is_sampled
        |= has_text (&self, hl_marshal_get_item (&self.data, self.data.root, i), 0, SAMPLED_MARK);
  is_mixed = hl_builder_get_n_parts (builder) > 0
             && HL_PSTATS_READER (reader)->is_sampled != self.is_sampled;
  HL_PSTATS_READER (reader)->is_sampled = self.is_sampled;

  hl_builder_get_event (builder, event)->unit = HL_UNIT_TIME;
  hl_builder_get_event (builder, event)->meaning = HL_MEANING_ELAPSED;
  hl_builder_add_caveats (builder,
                          self.is_sampled ? HL_CAVEAT_SAMPLED_CALLS : HL_CAVEAT_FIRST_LINES);
  hl_builder_set_advice (builder, HL_HAS_BRANCHES,
                         _ ("Python’s profilers record no branches. coverage.py counts them: open "
                            "what “coverage lcov” writes after “coverage run --branch”."));
  hl_builder_begin_part (builder, hl_input_get_base_name (input));
  hl_builder_set_columns (builder, &event, 1);
  fits = add_entries (&self, input);

  offset = g_strdup_printf ("%" G_GSIZE_FORMAT, self.data.damage);
  if (self.data.damage != 0)
    hl_input_warn (input, builder,
                   _ ("the file is cut or damaged at byte %s; what came before was read"), offset);
  if (self.shares_calls)
    hl_input_remark (input, builder,
                     _ ("the file does not time a function by caller, so its total is shared among "
                        "them by their calls. cProfile measures that"));
  hl_marshal_clear (&self.data);
  if (is_mixed)
    return hl_input_fail (input, error, HL_ERROR_UNKNOWN_FORMAT,
                          _ ("a sampled Python profile and a traced one cannot be added up"));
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
