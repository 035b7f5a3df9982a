#include <glib/gi18n.h>
#include <string.h>

#include "base/hl-error.h"
#include "formats/hl-reader.h"

#define LINES_TO_RECOGNIZE 50

G_DECLARE_FINAL_TYPE (HlFoldedReader, hl_folded_reader, HL, FOLDED_READER, HlReader)

/* Reads lines of "outer;inner;innermost COUNT". */
struct _HlFoldedReader
{
  HlReader parent_instance;

  HlStringTable *names;
  GArray *places; /* by name */
};

G_DEFINE_FINAL_TYPE (HlFoldedReader, hl_folded_reader, HL_TYPE_READER)

typedef struct
{
  guint32 function;
  guint32 line;
} Place;

typedef struct
{
  const char *stack;
  const char *stack_end;
  guint64 count;
  gboolean is_rounded;
  gboolean is_too_large;
} Record;

static const char *
trim_end (const char *start, const char *end)
{
  while (end > start && g_ascii_isspace (end[-1]))
    end--;
  return end;
}

static const char *
skip_digits_back (const char *start, const char *end)
{
  while (end > start && g_ascii_isdigit (end[-1]))
    end--;
  return end;
}

static gboolean
parse_record (const char *line, const char *end, Record *record)
{
  const char *digits = skip_digits_back (line, end);
  guint64 whole = 0;

  *record = (Record){ line };
  if (digits < end && digits > line && digits[-1] == '.')
    {
      record->is_rounded = digits + strspn (digits, "0") < end;
      record->count = *digits >= '5';
      end = digits - 1;
      digits = skip_digits_back (line, end);
    }
  if (digits == end || digits == line || !g_ascii_isspace (digits[-1]))
    return FALSE;

  record->stack_end = trim_end (line, digits);
  for (; digits < end; digits++)
    record->is_too_large |= !g_uint64_checked_mul (&whole, whole, 10)
                            || !g_uint64_checked_add (&whole, whole, *digits - '0');
  record->count = hl_cost_add (record->count, whole);
  return TRUE;
}

/* A name may start with # too, so only what is no stack of several frames can be a comment. */
static gboolean
is_ignored (const char *line, const char *end)
{
  Record record;

  return line == end
         || (*line == '#'
             && (!parse_record (line, end, &record)
                 || (line[1] == ' ' && memchr (line, ';', end - line) == NULL)));
}

static gboolean
hl_folded_reader_recognize (const char *head, gsize length)
{
  const char *head_end = head + length;
  gboolean has_stack = FALSE;
  guint n_good = 0;
  guint n_bad = 0;

  for (const char *line = head; line < head_end && n_good + n_bad < LINES_TO_RECOGNIZE;)
    {
      const char *next = line + strcspn (line, "\n");
      const char *end = trim_end (line, next);
      Record record;

      /* Lines that end in a lone CR would pass for one long stack. */
      if ((next < head_end && *next == '\0') || memchr (line, '\r', end - line) != NULL)
        return FALSE;
      if (!is_ignored (line, end))
        {
          if (parse_record (line, end, &record))
            {
              n_good++;
              has_stack |= memchr (line, ';', end - line) != NULL;
            }
          else if (next < head_end)
            n_bad++;
        }
      line = next + 1;
    }

  /* Much text ends its lines in numbers, so without a semicolon every line must. */
  return has_stack ? n_good > n_bad : n_good > 0 && n_bad == 0;
}

/* py-spy names a frame "function (file:line)". Gives that file, or HL_NONE. */
static guint32
find_source (HlBuilder *builder, const char *name, gsize length, guint32 *line)
{
  const char *end = name + length - 1;
  const char *digits = skip_digits_back (name, end);
  const char *file = g_strstr_len (name, length, " (");

  if (*end != ')' || file == NULL || digits == end || end - digits > 9 || digits - file < 4
      || digits[-1] != ':')
    return HL_NONE;

  *line = g_ascii_strtoull (digits, NULL, 10);
  return hl_builder_intern (builder, file + 2, digits - 1 - (file + 2));
}

static guint32
add_frame (HlFoldedReader *self, HlBuilder *builder, guint32 caller, const char *name, gsize length)
{
  guint32 index = hl_string_table_intern (self->names, name, length);
  const Place *place;

  if (index == self->places->len)
    {
      Place new_place = { 0 };
      guint32 file = find_source (builder, name, length, &new_place.line);

      new_place.function = hl_builder_add_function (
          builder, hl_builder_intern (builder, name, length), file, HL_NONE, 0);
      if (g_str_equal (hl_string_table_get (self->names, index, NULL), "[unknown]"))
        hl_builder_set_function_other (builder, new_place.function);
      g_array_append_val (self->places, new_place);
    }

  place = &g_array_index (self->places, Place, index);
  return hl_builder_add_frame (builder, caller, place->function, HL_NONE, place->line, FALSE);
}

static guint32
add_stack (HlFoldedReader *self, HlBuilder *builder, const Record *record)
{
  guint32 frame = HL_NONE;

  for (const char *name = record->stack; name < record->stack_end;)
    {
      const char *next = memchr (name, ';', record->stack_end - name);
      const char *end;

      if (next == NULL)
        next = record->stack_end;
      end = trim_end (name, next);
      while (name < end && g_ascii_isspace (*name))
        name++;
      if (name < end)
        frame = add_frame (self, builder, frame, name, end - name);
      name = next + 1;
    }

  /* py-spy writes an empty stack for samples outside Python code. */
  return frame != HL_NONE ? frame
                          : add_frame (self, builder, HL_NONE, "[unknown]", strlen ("[unknown]"));
}

static gboolean
hl_folded_reader_read (HlReader *reader, HlInput *input, GError **error)
{
  HlFoldedReader *self = HL_FOLDED_READER (reader);
  HlBuilder *builder = hl_reader_get_builder (reader);
  guint32 part = hl_builder_begin_part (builder, hl_input_get_base_name (input));
  gboolean has_rounded = FALSE;
  gboolean has_two_counts = TRUE;
  guint64 n_records = 0;
  guint32 track;
  char *line;
  gsize length;

  hl_builder_set_count_event (builder, hl_builder_add_event (builder, "samples"));
  track = hl_builder_add_track (builder, part, HL_NONE, HL_NONE, 0);

  while (hl_input_next_line (input, &line, &length))
    {
      const char *end = trim_end (line, line + length);
      HlRun run = { .address = HL_NO_ADDRESS };
      Record record;
      Record before;

      if (is_ignored (line, end))
        continue;
      if (!parse_record (line, end, &record))
        {
          hl_input_warn (input, builder,
                         hl_input_ended_mid_line (input)
                             ? _ ("the file ends early, in the middle of a stack")
                             : _ ("the line was skipped: it does not end in a number of samples"));
          continue;
        }

      if (record.is_rounded && !has_rounded)
        hl_input_warn (input, builder, _ ("fractions of a sample are rounded, from here on"));
      has_rounded |= record.is_rounded;
      has_two_counts = has_two_counts && parse_record (line, record.stack_end, &before);
      n_records++;
      if (record.count == 0 && !record.is_too_large)
        continue;

      run.count = record.count;
      run.stack = add_stack (self, builder, &record);
      if (record.is_too_large || !hl_builder_add_run (builder, track, &run))
        return hl_input_fail (input, error, HL_ERROR_LIMIT,
                              _ ("the samples add up to more than 64 bits can hold"));
    }

  if (has_two_counts && n_records > 2)
    hl_builder_warn (
        builder,
        _ ("%s: every line ends in two numbers. The last was taken as its samples, and the other "
           "as part of a name; to compare two runs, open each run’s own file"),
        hl_input_get_name (input));
  return TRUE;
}

static gboolean
hl_folded_reader_finish (HlReader *reader, GError **error)
{
  HlBuilder *builder = hl_reader_get_builder (reader);
  const char *summed = _ ("Folded stacks are sums, without threads or times. For those, open the "
                          "recording that they were made from, such as perf.data.");

  hl_builder_add_features (builder, HL_HAS_FULL_STACKS | HL_HAS_SAMPLED_CALLS);
  hl_builder_set_advice (builder, HL_HAS_THREADS, summed);
  hl_builder_set_advice (builder, HL_HAS_TIME, summed);
  hl_builder_set_advice (builder, HL_HAS_CALLS, _ ("Every stack in this file has only one frame."));
  hl_builder_set_advice (builder, HL_HAS_LINES,
                         _ ("These stacks hold only names. Heatline finds source lines in names of "
                            "the form “function (file:line)”, which py-spy writes."));
  hl_builder_set_advice (builder, HL_HAS_ADDRESSES, _ ("Folded stacks have no addresses."));
  hl_builder_set_advice (
      builder, HL_HAS_BRANCHES,
      _ ("Folded stacks do not count branches. Callgrind does, with --collect-jumps=yes."));
  return TRUE;
}

static void
hl_folded_reader_finalize (GObject *object)
{
  HlFoldedReader *self = HL_FOLDED_READER (object);

  hl_string_table_free (self->names);
  g_array_unref (self->places);

  G_OBJECT_CLASS (hl_folded_reader_parent_class)->finalize (object);
}

static void
hl_folded_reader_class_init (HlFoldedReaderClass *klass)
{
  HlReaderClass *reader_class = HL_READER_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = hl_folded_reader_finalize;

  reader_class->format = "folded-stacks";
  reader_class->title = N_ ("Folded stacks");
  reader_class->recognize = hl_folded_reader_recognize;
  reader_class->read = hl_folded_reader_read;
  reader_class->finish = hl_folded_reader_finish;
}

static void
hl_folded_reader_init (HlFoldedReader *self)
{
  self->names = hl_string_table_new ();
  self->places = g_array_new (FALSE, FALSE, sizeof (Place));
}
