#include <glib/gi18n.h>

#include "formats/common/hl-binaries.h"
#include "formats/perf/hl-perf-data.h"
#include "formats/perf/hl-perf-script.h"

G_DECLARE_FINAL_TYPE (HlPerfReader, hl_perf_reader, HL, PERF_READER, HlReader)

/* Reads perf.data, and the text of `perf script`. */
struct _HlPerfReader
{
  HlReader parent_instance;

  /* Each is NULL until it is needed. */
  HlPerfLabels *labels;
  HlPerfScript *script;
  HlPerfNames *names;
};

G_DEFINE_FINAL_TYPE (HlPerfReader, hl_perf_reader, HL_TYPE_READER)

static gboolean
hl_perf_reader_recognize (const char *head, gsize length)
{
  return hl_perf_data_recognize (head, length) || hl_perf_script_recognize (head, length);
}

static gboolean
hl_perf_reader_read (HlReader *reader, HlInput *input, GError **error)
{
  HlPerfReader *self = HL_PERF_READER (reader);
  HlBuilder *builder = hl_reader_get_builder (reader);
  gsize length;
  const char *head = hl_input_peek_text (input, &length);

  if (self->labels == NULL)
    self->labels = hl_perf_labels_new (hl_stack_log_get (reader));
  if (!hl_perf_data_recognize (head, length))
    {
      if (self->script == NULL)
        self->script = hl_perf_script_new (hl_stack_log_get (reader), self->labels);
      return hl_perf_script_read (self->script, input, error);
    }
  if (self->names == NULL)
    {
      self->names = hl_perf_names_new (builder);
      hl_builder_set_side_files (builder, hl_binaries_side_kind.option, NULL);
    }
  return hl_perf_data_read (reader, input, self->labels, self->names, error);
}

static const char *
explain_missing_lines (HlPerfReader *self)
{
  if (self->names != NULL)
    return _ ("The recorded binaries have no source lines. Build the program with -g, or install "
              "its debug files.");
  return _ ("This output has no source lines. Build the program with -g, and print the recording "
            "with “perf script -F +srcline --full-source-path”.");
}

static gboolean
hl_perf_reader_finish (HlReader *reader, GError **error)
{
  HlPerfReader *self = HL_PERF_READER (reader);
  HlBuilder *builder = hl_reader_get_builder (reader);
  const char *no_chains
      = _ ("These samples have no call chains. Record with “perf record --call-graph dwarf "
           "--user-callchains”.");

  hl_builder_set_advice (builder, HL_HAS_CALLS, no_chains);
  hl_builder_set_advice (builder, HL_HAS_FULL_STACKS, no_chains);
  hl_builder_set_advice (builder, HL_HAS_LINES, explain_missing_lines (self));
  hl_builder_set_advice (builder, HL_HAS_TIME,
                         _ ("These samples have no times. Record with “perf record --timestamp”, "
                            "and keep the time field of “perf script”."));
  hl_builder_set_advice (
      builder, HL_HAS_THREADS,
      _ ("This output names no threads. Print the recording with “perf script -F +comm,+tid”."));
  hl_builder_set_advice (
      builder, HL_HAS_ADDRESSES,
      _ ("This output has no addresses. Print the recording with “perf script -F +ip,+sym,+dso”."));
  hl_builder_set_advice (
      builder, HL_HAS_BRANCHES,
      _ ("These samples hold no branches. Record with “perf record -j any,u” if the "
         "processor can, or with Callgrind’s --collect-jumps=yes."));
  hl_builder_set_advice (
      builder, HL_HAS_INLINED_FRAMES,
      _ ("To place it, open the recording itself, and not the output of “perf script”."));
  hl_builder_set_advice (builder, HL_HAS_THREAD_STATES,
                         _ ("To see where threads wait, record with “perf record -e cpu-clock -e "
                            "context-switches/period=1/ --switch-events --call-graph dwarf "
                            "--user-callchains”, and open the perf.data."));
  if (self->script != NULL)
    hl_perf_script_finish (self->script);
  hl_perf_labels_finish (self->labels);
  return hl_stack_log_finish_reader (reader, error)
         && hl_stack_log_require_costs (
             hl_stack_log_get (reader),
             _ ("the recording has no samples. Record a longer run, or at a higher frequency (-F)"),
             error);
}

static void
hl_perf_reader_finalize (GObject *object)
{
  HlPerfReader *self = HL_PERF_READER (object);

  g_clear_pointer (&self->script, hl_perf_script_free);
  g_clear_pointer (&self->names, hl_perf_names_free);
  g_clear_pointer (&self->labels, hl_perf_labels_free);

  G_OBJECT_CLASS (hl_perf_reader_parent_class)->finalize (object);
}

static void
hl_perf_reader_class_init (HlPerfReaderClass *klass)
{
  HlReaderClass *reader_class = HL_READER_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = hl_perf_reader_finalize;

  reader_class->format = "perf-script";
  reader_class->title = N_ ("Linux perf recording");
  reader_class->recognize = hl_perf_reader_recognize;
  reader_class->read = hl_perf_reader_read;
  reader_class->side_kind = &hl_binaries_side_kind;
  reader_class->folder_head = "data";
  reader_class->finish = hl_perf_reader_finish;
}

static void
hl_perf_reader_init (HlPerfReader *self)
{
}
