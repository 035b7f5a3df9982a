#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "formats/hl-reader.h"
#include "formats/symbian/hl-symbian-container.h"
#include "formats/symbian/hl-symbian-itt.h"
#include "formats/symbian/hl-symbian-stream.h"
#include "formats/symbian/hl-symbian-symbol-files.h"

/* A container's streams are decoded in slices, to notice a cancellation between them. */
#define SLICE_LENGTH (1U << 18)

G_DECLARE_FINAL_TYPE (HlSymbianReader, hl_symbian_reader, HL, SYMBIAN_READER, HlReader)

/* Reads the kernel profiler's traces, PIProfiler's containers and the GPP streams cut from them. */
struct _HlSymbianReader
{
  HlReader parent_instance;

  /* NULL until the first file */
  HlSymbianSymbols *symbols;
  HlSymbianThreads *threads;
  HlSymbianRecorder *recorder;

  gboolean has_symbols;
  gboolean has_callers;
};

G_DEFINE_FINAL_TYPE (HlSymbianReader, hl_symbian_reader, HL_TYPE_READER)

static gboolean
prepare (HlSymbianReader *self, GError **error)
{
  HlReader *reader = HL_READER (self);
  HlBuilder *builder = hl_reader_get_builder (reader);
  g_auto (GStrv) paths = hl_reader_list_side_files (reader);

  self->symbols = hl_symbian_symbols_new ();
  for (char **path = paths; *path != NULL; path++)
    {
      if (!hl_symbian_symbol_file_read (*path, self->symbols, builder,
                                        hl_reader_get_cancellable (reader), error))
        return FALSE;
      self->has_symbols = TRUE;
    }
  hl_symbian_symbols_finish (self->symbols);

  hl_builder_set_count_event (builder, hl_builder_add_event (builder, "samples"));
  self->threads = hl_symbian_threads_new (builder);
  self->recorder = hl_symbian_recorder_new (builder, self->symbols);
  return TRUE;
}

static HlSymbianStream *
begin_stream (HlSymbianReader *self,
              HlInput *input,
              const HlSymbianHeader *header,
              const GArray *itt,
              HlSymbianGfc *gfc)
{
  hl_symbian_recorder_begin (self->recorder, header->period_ms, itt, gfc);
  return hl_symbian_stream_new (header, self->recorder, self->threads, input,
                                hl_reader_get_builder (HL_READER (self)));
}

static gboolean
read_bare_stream (HlSymbianReader *self, HlInput *input, GError **error)
{
  g_autoptr (HlSymbianStream) stream = NULL;
  g_autoptr (GError) fault = NULL;
  HlSymbianHeader header;
  gsize length;
  const guint8 *bytes = hl_input_peek (input, &length);

  if (!hl_symbian_header_parse (&header, bytes, length, &fault))
    return hl_input_fail (input, error, fault->code, "%s", fault->message);

  stream = begin_stream (self, input, &header, NULL, NULL);
  while (hl_input_next_bytes (input, &bytes, &length))
    if (!hl_symbian_stream_feed (stream, bytes, length))
      break;
  hl_symbian_stream_finish (stream);
  return TRUE;
}

static gboolean
read_cpu (HlSymbianReader *self,
          HlInput *input,
          const HlSymbianContainer *container,
          const GArray *itt,
          guint cpu,
          GError **error)
{
  HlBuilder *builder = hl_reader_get_builder (HL_READER (self));
  GCancellable *cancellable = hl_reader_get_cancellable (HL_READER (self));
  const GByteArray *gpp = container->gpp[cpu];
  g_autoptr (HlSymbianStream) stream = NULL;
  HlSymbianHeader header;
  HlSymbianGfc gfc;
  gboolean has_callers;

  if (!hl_symbian_header_parse (&header, gpp->data, gpp->len, error))
    return FALSE;

  has_callers
      = cpu == 0 && hl_symbian_gfc_init (&gfc, container->gfc, header.period_ms, input, builder);
  stream = begin_stream (self, input, &header, itt, has_callers ? &gfc : NULL);
  for (guint at = 0; at < gpp->len && !g_cancellable_is_cancelled (cancellable); at += SLICE_LENGTH)
    if (!hl_symbian_stream_feed (stream, gpp->data + at, MIN (gpp->len - at, SLICE_LENGTH)))
      break;
  hl_symbian_stream_finish (stream);

  if (has_callers)
    hl_symbian_gfc_finish (&gfc, input, builder);
  self->has_callers |= has_callers;
  return TRUE;
}

static gboolean
read_container (HlSymbianReader *self, HlInput *input, GError **error)
{
  HlBuilder *builder = hl_reader_get_builder (HL_READER (self));
  g_auto (HlSymbianContainer) container = { { NULL } };
  g_autoptr (GArray) itt = NULL;
  g_autoptr (GError) last_fault = NULL;
  gboolean has_samples = FALSE;

  if (!hl_symbian_container_read (&container, input, builder, error))
    return FALSE;

  itt = hl_symbian_itt_parse (container.itt, input, builder);
  for (guint cpu = 0; cpu < HL_SYMBIAN_MAX_CPUS; cpu++)
    {
      if (container.gpp[cpu]->len == 0)
        continue;

      g_clear_error (&last_fault);
      if (read_cpu (self, input, &container, itt, cpu, &last_fault))
        has_samples = TRUE;
      else
        hl_input_warn (input, builder, _ ("the samples of CPU %u were skipped: %s"), cpu,
                       last_fault->message);
    }

  if (g_cancellable_set_error_if_cancelled (hl_reader_get_cancellable (HL_READER (self)), error))
    return FALSE;
  if (has_samples)
    return TRUE;
  if (last_fault != NULL)
    return hl_input_fail (input, error, last_fault->code, "%s", last_fault->message);
  return hl_input_fail (input, error, HL_ERROR_NO_DATA,
                        _ ("this PIProfiler file has no samples: it lacks a GPP stream"));
}

static gboolean
hl_symbian_reader_recognize (const char *head, gsize length)
{
  return hl_symbian_header_recognize ((const guint8 *)head, length)
         || hl_symbian_container_recognize ((const guint8 *)head, length);
}

static gboolean
recognize_symbols (const char *path, const char *head, gsize length)
{
  return head != NULL && hl_symbian_symbol_file_recognize (head);
}

static const HlSideKind symbol_files = {
  .option = "symbols",
  .argument = N_ ("FILE"),
  .help = N_ ("A .symbol, .map or .oby file; repeatable"),
  .not_a_profile
  = N_ ("this holds symbols, not a profile; give it with --symbols beside the trace"),
  .choosers = { { "add-symbols", N_ ("Add S_ymbols…"), N_ ("Add Symbols") } },
  .recognize = recognize_symbols,
};

static gboolean
hl_symbian_reader_read (HlReader *reader, HlInput *input, GError **error)
{
  HlSymbianReader *self = HL_SYMBIAN_READER (reader);
  gsize length;
  const guint8 *head = hl_input_peek (input, &length);

  if (self->symbols == NULL && !prepare (self, error))
    return FALSE;
  return hl_symbian_header_recognize (head, length) ? read_bare_stream (self, input, error)
                                                    : read_container (self, input, error);
}

static const char *
explain_missing_calls (HlSymbianReader *self)
{
  if (!self->has_callers)
    return _ ("This trace holds only the interrupted address of each sample. To see callers, "
              "record with PIProfiler and turn on its function call sampler (GFC).");
  if (!self->has_symbols)
    return _ ("The trace has callers, but they cannot be told apart without symbols. Add the ROM’s "
              ".symbol file.");
  return _ ("No sample has a caller in another known function. Check that the symbols belong to "
            "this ROM.");
}

static gboolean
hl_symbian_reader_finish (HlReader *reader, GError **error)
{
  HlSymbianReader *self = HL_SYMBIAN_READER (reader);
  HlBuilder *builder = hl_reader_get_builder (reader);

  if (self->threads != NULL)
    hl_symbian_threads_tell_apart (self->threads);

  hl_builder_add_features (builder, HL_HAS_FLAT_ADDRESSES);
  if (self->has_callers)
    hl_builder_add_caveats (builder, HL_CAVEAT_SAMPLED_CALLS | HL_CAVEAT_SHALLOW_CALLS);
  if (!self->has_symbols)
    hl_builder_add_caveats (builder, HL_CAVEAT_UNNAMED_CODE);
  hl_builder_set_side_files (builder, symbol_files.option,
                             self->has_symbols
                                 ? NULL
                                 : _ ("Without symbols, costs have addresses but no function "
                                      "names. Symbol files can also be dropped here."));

  hl_builder_set_advice (builder, HL_HAS_CALLS, explain_missing_calls (self));
  hl_builder_set_advice (builder, HL_HAS_FULL_STACKS,
                         _ ("Symbian’s profilers record no stacks. PIProfiler’s function call "
                            "sampler (GFC) adds one caller to a sample."));
  hl_builder_set_advice (builder, HL_HAS_LINES,
                         _ ("Symbian’s traces and symbol files have no source lines. The heat "
                            "table can show the hot addresses instead."));
  hl_builder_set_advice (builder, HL_HAS_BRANCHES,
                         _ ("Symbian’s profilers take samples, and do not count branches."));
  return TRUE;
}

static void
hl_symbian_reader_finalize (GObject *object)
{
  HlSymbianReader *self = HL_SYMBIAN_READER (object);

  g_clear_pointer (&self->recorder, hl_symbian_recorder_free);
  g_clear_pointer (&self->threads, hl_symbian_threads_free);
  g_clear_pointer (&self->symbols, hl_symbian_symbols_free);

  G_OBJECT_CLASS (hl_symbian_reader_parent_class)->finalize (object);
}

static void
hl_symbian_reader_class_init (HlSymbianReaderClass *klass)
{
  HlReaderClass *reader_class = HL_READER_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = hl_symbian_reader_finalize;

  reader_class->format = "symbian-trace";
  reader_class->title = N_ ("Symbian sampling trace");
  reader_class->recognize = hl_symbian_reader_recognize;
  reader_class->side_kind = &symbol_files;
  reader_class->read = hl_symbian_reader_read;
  reader_class->finish = hl_symbian_reader_finish;
}

static void
hl_symbian_reader_init (HlSymbianReader *self)
{
}
