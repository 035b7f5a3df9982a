#include <glib/gi18n.h>
#include <math.h>

#include "base/hl-error.h"
#include "base/hl-pipeline.h"
#include "formats/folded/hl-folded-profile.h"
#include "formats/hl-reader.h"

/* The least count with a fraction keeps this many units, if the total allows. */
#define LEAST_UNITS 1000
/* A shorter span, such as the line between two chunks, is not worth sending to the other thread. */
#define LEAST_SENT_BYTES (HL_CHUNK_SIZE / 4)

G_DECLARE_FINAL_TYPE (HlFoldedReader, hl_folded_reader, HL, FOLDED_READER, HlReader)

/* Reads lines of "outer;inner;innermost COUNT". */
struct _HlFoldedReader
{
  HlReader parent_instance;

  HlFoldedText text;
  GPtrArray *names; /* those of the text, for this thread */
  HlStackTable stacks;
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
add_memory (HlFoldedReader *self,
            const HlFoldedRow *row,
            guint32 stack,
            const HlFoldedValue *change)
{
  HlBuilder *builder = hl_reader_get_builder (HL_READER (self));
  guint32 allocated = hl_builder_add_event (builder, "allocated(bytes)");
  guint32 freed = hl_builder_add_event (builder, "freed(bytes)");

  return hl_folded_profile_add (self->run, row, stack, change->is_negative ? freed : allocated,
                                change);
}

/* Austin's value is microseconds, or bytes, or "microseconds,is_idle,bytes". */
static gboolean
add_austin_row (HlFoldedReader *self, const HlFoldedRow *row, guint32 stack)
{
  HlBuilder *builder = hl_reader_get_builder (HL_READER (self));
  guint32 busy;

  if (self->text.dialect.counts_memory)
    return add_memory (self, row, stack, row->values);
  if (!hl_folded_profile_add (self->run, row, stack, hl_builder_add_event (builder, "microseconds"),
                              row->values))
    return FALSE;
  if (row->n_values == 1)
    return TRUE;
  busy = hl_builder_add_event (builder, "cpu(us)");
  return (row->values[1].whole > 0
          || hl_folded_profile_add (self->run, row, stack, busy, row->values))
         && add_memory (self, row, stack, &row->values[2]);
}

static gboolean
add_row (HlFoldedReader *self, const HlFoldedRow *row, guint32 stack)
{
  if (self->text.dialect.is_austin)
    return add_austin_row (self, row, stack);
  return hl_folded_profile_add (self->run, row, stack, HL_NONE, row->values)
         && (!self->text.dialect.has_two_counts
             || hl_folded_profile_add (self->older, row, stack, HL_NONE, &row->older));
}

/* Empties BATCH. CUT_LINE is the number of a line that the file ends in, if it has ended. */
static gboolean
add_batch (
    HlFoldedReader *self, HlInput *input, HlFoldedBatch *batch, guint64 cut_line, GError **error)
{
  guint32 *stacks = (guint32 *)(gpointer)batch->stacks->data;

  g_ptr_array_extend (self->names, batch->names, NULL, NULL);
  hl_stack_table_intern_all (&self->stacks, (guint32 *)(gpointer)batch->items->data, stacks,
                             batch->stacks->len);
  for (guint i = 0; i < batch->rows->len; i++)
    {
      const HlFoldedRow *row = &g_array_index (batch->rows, HlFoldedRow, i);

      hl_input_set_line_number (input, row->number);
      if (row->n_values == 0)
        hl_input_warn (input, hl_reader_get_builder (HL_READER (self)),
                       row->number == cut_line
                           ? _ ("the file ends early, in the middle of a stack")
                           : _ ("the line was skipped: it does not end in a number of samples"));
      else if (!add_row (self, row, stacks[i]))
        return hl_input_fail (input, error, HL_ERROR_LIMIT,
                              _ ("the samples add up to more than 64 bits can hold"));
    }
  hl_folded_batch_empty (batch);
  return TRUE;
}

static void
add_span (gpointer batch, gpointer text)
{
  hl_folded_batch_add_span (batch, text);
}

/* A second thread takes the next span apart while this one adds the last. */
static gboolean
read_lines (HlFoldedReader *self, HlInput *input, GError **error)
{
  HlPipeline *pipeline = hl_pipeline_new ("folded-lines", add_span, &self->text);
  HlFoldedBatch batches[2], *next = &batches[0], *last = &batches[1];
  gboolean is_fine = TRUE;
  guint64 cut_line;

  hl_folded_batch_init (next);
  hl_folded_batch_init (last);
  while (is_fine && hl_input_next_span (input, &next->start, &next->end))
    if ((gsize)(next->end - next->start) < LEAST_SENT_BYTES)
      add_span (next, &self->text);
    else
      {
        hl_pipeline_send (pipeline, next);
        is_fine = add_batch (self, input, last, 0, error);
        next = last;
        last = hl_pipeline_receive (pipeline, NULL);
      }
  hl_pipeline_free (pipeline);
  cut_line = hl_input_ended_mid_line (input) ? self->text.n_lines : 0;
  is_fine = is_fine && add_batch (self, input, last, cut_line, error)
            && add_batch (self, input, next, cut_line, error);
  hl_input_set_line_number (input, self->text.n_lines);
  hl_folded_batch_clear (next);
  hl_folded_batch_clear (last);
  return is_fine;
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

  if (self->run == NULL)
    self->run = hl_folded_profile_new (log, &self->stacks, self->names);
  if (base != NULL && self->older == NULL)
    self->older = hl_folded_profile_new (base, &self->stacks, self->names);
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
  self->text = (HlFoldedText){ dialect, self->text.names };
  return read_lines (self, input, error);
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

  hl_stack_table_clear (&self->stacks);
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
  hl_stack_table_clear (&self->stacks);
  g_ptr_array_unref (self->names);
  hl_string_table_free (self->text.names);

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
  self->text.names = hl_string_table_new ();
  self->names = g_ptr_array_new ();
}
