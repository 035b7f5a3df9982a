#include <glib/gi18n.h>

#include "formats/hl-reader.h"
#include "formats/perf/hl-perf-child.h"
#include "formats/perf/hl-perf-script.h"

G_DECLARE_FINAL_TYPE (HlPerfReader, hl_perf_reader, HL, PERF_READER, HlReader)

/* Reads the text of `perf script`, and perf.data by having perf print that text. */
struct _HlPerfReader
{
  HlReader parent_instance;

  HlPerfScript *script; /* NULL until it is needed */
  gboolean asked_for_lines;
  gboolean skipped_lines;
};

G_DEFINE_FINAL_TYPE (HlPerfReader, hl_perf_reader, HL_TYPE_READER)

static HlPerfScript *
get_script (HlPerfReader *self)
{
  if (self->script == NULL)
    self->script = hl_perf_script_new (hl_reader_get_builder (HL_READER (self)));
  return self->script;
}

static gboolean
read_recording (HlPerfReader *self, HlInput *input, GError **error)
{
  HlPerfScript *script = get_script (self);
  guint64 n_before = hl_perf_script_get_n_samples (script);
  g_autoptr (HlPerfChild) child
      = hl_perf_child_start (input, hl_perf_script_get_stacks (script),
                             hl_reader_get_cancellable (HL_READER (self)), error);

  if (child == NULL)
    return FALSE;

  hl_perf_stacks_use_binaries (hl_perf_script_get_stacks (script),
                               hl_reader_get_cancellable (HL_READER (self)));
  if (hl_perf_child_prints_lines (child))
    self->asked_for_lines = TRUE;
  else
    self->skipped_lines = TRUE;
  return hl_perf_script_read (script, hl_perf_child_get_output (child),
                              hl_input_get_base_name (input), error)
         && hl_perf_child_finish (child, hl_perf_script_get_n_samples (script) > n_before,
                                  hl_reader_get_builder (HL_READER (self)), error);
}

static gboolean
hl_perf_reader_recognize (const char *head, gsize length)
{
  return hl_perf_data_recognize (head, length) || hl_perf_script_recognize (head, length);
}

static gboolean
hl_perf_reader_read (HlReader *reader, HlInput *input, GError **error)
{
  HlPerfReader *self = HL_PERF_READER (reader);
  gsize length;
  const char *head = (const char *)hl_input_peek (input, &length);

  if (hl_perf_data_recognize (head, length))
    return read_recording (self, input, error);
  return hl_perf_script_read (get_script (self), input, hl_input_get_base_name (input), error);
}

static const char *
explain_missing_lines (HlPerfReader *self)
{
  if (self->skipped_lines)
    return _ ("Source lines were not looked up, because perf is slow at that on a recording this "
              "long. Run “perf script -F +pid,+srcline --full-source-path > perf.txt” once, and "
              "open perf.txt.");
  if (self->asked_for_lines)
    return _ ("perf found no source lines. Build the program with -g, and record it again.");
  return _ ("This output has no source lines. Build the program with -g, and print the recording "
            "with “perf script -F +srcline --full-source-path”.");
}

static gboolean
hl_perf_reader_finish (HlReader *reader, GError **error)
{
  HlPerfReader *self = HL_PERF_READER (reader);
  HlBuilder *builder = hl_reader_get_builder (reader);
  const char *no_chains
      = _ ("These samples have no call chains. Record with “perf record -g”, or with “perf record "
           "--call-graph=dwarf” if the program has no frame pointers.");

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
  hl_builder_set_advice (builder, HL_HAS_BRANCHES,
                         _ ("Samples do not tell how often a branch is taken. Callgrind does, with "
                            "--collect-jumps=yes."));
  return hl_perf_script_finish (get_script (self), error);
}

static void
hl_perf_reader_finalize (GObject *object)
{
  g_clear_pointer (&HL_PERF_READER (object)->script, hl_perf_script_free);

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
  reader_class->finish = hl_perf_reader_finish;
}

static void
hl_perf_reader_init (HlPerfReader *self)
{
}
