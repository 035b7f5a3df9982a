#include <glib/gi18n.h>
#include <math.h>

#include "base/hl-error.h"
#include "formats/folded/hl-folded-profile.h"
#include "formats/hl-reader.h"

/* The least count with a fraction keeps this many units, if the total allows. */
#define LEAST_UNITS 1000

G_DECLARE_FINAL_TYPE (HlFoldedReader, hl_folded_reader, HL, FOLDED_READER, HlReader)

/* Reads lines of "outer;inner;innermost COUNT". */
struct _HlFoldedReader
{
  HlReader parent_instance;

  HlFoldedProfile *run;
  HlFoldedProfile *older; /* NULL unless lines have two counts */
  gboolean has_counts;
};

G_DEFINE_FINAL_TYPE (HlFoldedReader, hl_folded_reader, HL_TYPE_READER)

static gboolean
hl_folded_reader_recognize (const char *head, gsize length)
{
  return hl_folded_sniff (head, length).is_folded;
}

static gboolean
add (HlFoldedProfile *run, const HlFoldedLine *line, guint32 event, const HlFoldedValue *value)
{
  return (value->whole == 0 && value->fraction == 0 && !value->is_too_large)
         || hl_folded_profile_add (run, hl_folded_profile_add_stack (run, line), event, value);
}

static gboolean
add_memory (HlFoldedReader *self, const HlFoldedLine *line, const HlFoldedValue *change)
{
  HlBuilder *builder = hl_reader_get_builder (HL_READER (self));
  guint32 allocated = hl_builder_add_event (builder, "allocated(bytes)");
  guint32 freed = hl_builder_add_event (builder, "freed(bytes)");

  return add (self->run, line, change->is_negative ? freed : allocated, change);
}

/* Austin's value is microseconds, or bytes, or "microseconds,is_idle,bytes". */
static gboolean
add_austin_line (HlFoldedReader *self, const HlFoldedLine *line, gboolean counts_memory)
{
  HlBuilder *builder = hl_reader_get_builder (HL_READER (self));
  guint32 busy;

  if (counts_memory)
    return add_memory (self, line, line->values);
  if (!add (self->run, line, hl_builder_add_event (builder, "microseconds"), line->values))
    return FALSE;
  if (line->n_values == 1)
    return TRUE;
  busy = hl_builder_add_event (builder, "cpu(us)");
  return (line->values[1].whole > 0 || add (self->run, line, busy, line->values))
         && add_memory (self, line, &line->values[2]);
}

static gboolean
parse_line (const HlFoldedDialect *dialect,
            const char *start,
            const char *end,
            HlFoldedLine *line,
            HlFoldedLine *older)
{
  if (!hl_folded_line_parse (line, start, end)
      || (line->values->is_negative && !dialect->counts_memory)
      || (line->n_values > 1 && !dialect->is_austin))
    return FALSE;
  if (!dialect->has_two_counts)
    return TRUE;
  if (!hl_folded_line_parse (older, start, line->stack_end) || older->values->is_negative)
    return FALSE;
  line->stack_end = older->stack_end;
  return TRUE;
}

static gboolean
hl_folded_reader_read (HlReader *reader, HlInput *input, GError **error)
{
  HlFoldedReader *self = HL_FOLDED_READER (reader);
  HlBuilder *builder = hl_reader_get_builder (reader);
  gsize length;
  const char *head = hl_input_peek_text (input, &length);
  HlFoldedDialect dialect = hl_folded_sniff (head, length);
  HlStackLog *log = hl_stack_log_begin (reader, input);
  HlStackLog *base = dialect.has_two_counts ? hl_stack_log_get_base (log) : NULL;
  char *text;

  if (self->run == NULL)
    self->run = hl_folded_profile_new (log);
  if (base != NULL && self->older == NULL)
    self->older = hl_folded_profile_new (base);
  if (dialect.may_have_one_count)
    hl_input_remark (
        input, builder,
        _ ("each line ends in two numbers, which were read as the counts of an older and a "
           "newer run. If the first is part of a name, put a semicolon after it"));
  if (dialect.is_austin)
    {
      hl_builder_add_event (builder, dialect.counts_memory ? "allocated(bytes)" : "microseconds");
      hl_builder_add_caveats (builder, HL_CAVEAT_UNCOUNTED_SAMPLES);
    }
  self->has_counts |= !dialect.is_austin;

  while (hl_input_next_line (input, &text, &length))
    {
      const char *end = hl_folded_trim (text, text + length);
      HlFoldedLine line, older;

      if (hl_folded_line_is_ignored (text, end))
        continue;
      if (!parse_line (&dialect, text, end, &line, &older))
        hl_input_warn (input, builder,
                       hl_input_ended_mid_line (input)
                           ? _ ("the file ends early, in the middle of a stack")
                           : _ ("the line was skipped: it does not end in a number of samples"));
      else if (dialect.is_austin ? !add_austin_line (self, &line, dialect.counts_memory)
                                 : !add (self->run, &line, HL_NONE, line.values)
                                       || (dialect.has_two_counts
                                           && !add (self->older, &older, HL_NONE, older.values)))
        return hl_input_fail (input, error, HL_ERROR_LIMIT,
                              _ ("the samples add up to more than 64 bits can hold"));
    }
  return TRUE;
}

/* Costs are whole numbers, so fractions need a smaller unit. */
static const char *
choose_unit (const HlFoldedReader *self, guint64 *scale)
{
  static const struct
  {
    const char *event;
    guint64 scale;
  } units[] = { { "samples", 1 },
                { "microsamples", 1000000 },
                { "nanosamples", 1000000000 },
                { "picosamples", 1000000000000 } };
  double least = INFINITY, sum = 0;
  gsize i = 0;

  hl_folded_profile_measure (self->run, &least, &sum);
  if (self->older != NULL)
    hl_folded_profile_measure (self->older, &least, &sum);
  while (i + 1 < G_N_ELEMENTS (units) && sum * (double)units[i + 1].scale < 0x1p63
         && (i == 0 ? isfinite (least) : least * (double)units[i].scale < LEAST_UNITS))
    i++;
  *scale = units[i].scale;
  return self->has_counts ? units[i].event : NULL;
}

static gboolean
hl_folded_reader_finish (HlReader *reader, GError **error)
{
  HlFoldedReader *self = HL_FOLDED_READER (reader);
  HlBuilder *builder = hl_reader_get_builder (reader);
  const char *summed = _ ("Folded stacks are sums, without times. For those, open the "
                          "recording that they were made from, such as perf.data.");
  guint64 scale;
  const char *event = choose_unit (self, &scale);

  hl_folded_profile_finish (self->run, event, scale);
  if (self->older != NULL)
    hl_folded_profile_finish (self->older, event, scale);

  hl_builder_add_features (builder, HL_HAS_FOLDED_NAMES);
  hl_builder_add_caveats (builder,
                          HL_CAVEAT_SAMPLED_CALLS | (scale > 1 ? HL_CAVEAT_UNCOUNTED_SAMPLES : 0));
  hl_builder_set_advice (
      builder, HL_HAS_THREADS,
      _ ("No frame of these stacks names a thread. py-spy adds one with --threads."));
  hl_builder_set_advice (builder, HL_HAS_TIME, summed);
  hl_builder_set_advice (builder, HL_HAS_CALLS, _ ("Every stack in this file has only one frame."));
  hl_builder_set_advice (builder, HL_HAS_LINES,
                         _ ("These stacks hold only names. Heatline finds source lines in names of "
                            "the form “function (file:line)”, which py-spy writes."));
  hl_builder_set_advice (builder, HL_HAS_ADDRESSES, _ ("Folded stacks have no addresses."));
  hl_builder_set_advice (
      builder, HL_HAS_BRANCHES,
      _ ("Folded stacks do not count branches. Callgrind does, with --collect-jumps=yes."));
  return hl_stack_log_finish_reader (reader, error)
         && hl_stack_log_require_costs (hl_stack_log_get (reader),
                                        _ ("no line is a stack with samples"), error);
}

static void
hl_folded_reader_finalize (GObject *object)
{
  HlFoldedReader *self = HL_FOLDED_READER (object);

  g_clear_pointer (&self->run, hl_folded_profile_free);
  g_clear_pointer (&self->older, hl_folded_profile_free);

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
}
