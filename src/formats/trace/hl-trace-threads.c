#include "formats/trace/hl-trace-threads.h"

#include <glib/gi18n.h>

#include "base/hl-parallel.h"

void
hl_trace_threads_init (HlTraceThreads *self, HlReader *reader, HlInput *input)
{
  *self = (HlTraceThreads){
    .input = input,
    .ids = hl_string_table_new (),
    .threads = g_array_new (FALSE, FALSE, sizeof (HlTraceThread)),
    .samples = hl_trace_samples_new (reader, input),
    .async_marks = g_array_new (FALSE, FALSE, sizeof (HlAsyncMark)),
    .latest = HL_TRACE_NO_TIME,
  };
  self->log = hl_stack_log_begin (reader, input);
}

void
hl_trace_threads_clear (HlTraceThreads *self)
{
  g_array_unref (self->async_marks);
  hl_trace_samples_free (self->samples);
  g_array_unref (self->threads);
  hl_index_table_clear (&self->index);
  hl_string_table_free (self->ids);
}

guint32
hl_trace_threads_find (HlTraceThreads *self, guint32 pid, guint32 tid)
{
  guint32 index = hl_index_table_intern (&self->index, pid, tid);

  if (index == self->threads->len)
    {
      HlTraceThread thread
          = { .name = HL_NONE, .logged = HL_NONE, .source_start = HL_TRACE_NO_TIME };

      hl_trace_spans_init (&thread.spans);
      g_array_append_val (self->threads, thread);
    }
  return index;
}

static const char *
find_name (const HlTraceThreads *self, guint64 pid, guint64 tid)
{
  guint32 index = hl_index_table_find (&self->index, pid, tid);

  return index != HL_NONE && hl_trace_threads_get (self, index)->name != HL_NONE
             ? hl_trace_threads_get_id (self, hl_trace_threads_get (self, index)->name)
             : NULL;
}

static guint32
add_thread (const HlTraceThreads *self, guint32 index)
{
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a thread's index is one of the table. */
  HlIndexKey key = self->index.keys[index];
  g_autofree char *id = g_strjoin ("/", hl_trace_threads_get_id (self, key.first),
                                   hl_trace_threads_get_id (self, key.second), NULL);
  guint32 thread = hl_stack_log_add_thread (self->log, find_name (self, key.first, key.second) ?: find_name (self, HL_NONE, key.second) ?: id, id);

  hl_stack_log_describe_thread (
      self->log, thread,
      find_name (self, key.first, HL_NONE) ?: hl_trace_threads_get_id (self, key.first), FALSE);
  return thread;
}

static guint32
log_thread (gconstpointer data, guint32 index)
{
  HlTraceThread *thread = hl_trace_threads_get (data, index);

  if (thread->logged == HL_NONE)
    thread->logged = add_thread (data, index);
  return thread->logged;
}

static void
order_spans (guint thread, guint worker, gpointer data)
{
  const HlTraceThreads *self = data;

  if (!g_cancellable_is_cancelled (hl_input_get_cancellable (self->input)))
    hl_trace_spans_order (&hl_trace_threads_get (self, thread)->spans);
}

static guint32
add_span_event (HlTraceThreads *self, const char *name, const char *long_name)
{
  guint32 index = hl_stack_log_add_event (self->log, name, HL_UNIT_TIME);
  HlEvent *event = hl_builder_get_event (hl_stack_log_get_builder (self->log), index);

  event->meaning = HL_MEANING_ELAPSED;
  g_free (event->long_name);
  event->long_name = g_strdup (long_name);
  return index;
}

/* Gives the earliest start. SUMS gets the latest end, and the counts. */
static gint64
order_threads (HlTraceThreads *self, HlTraceSpans *sums)
{
  gint64 start = G_MAXINT64;
  guint64 n_events = 0;

  for (guint i = 0; i < self->threads->len; i++)
    n_events += hl_trace_threads_get (self, i)->spans.spans->len
                + hl_trace_threads_get (self, i)->spans.marks->len;
  hl_parallel_for (self->threads->len, n_events, order_spans, self);
  for (guint i = 0; i < self->threads->len; i++)
    {
      const HlTraceSpans *spans = &hl_trace_threads_get (self, i)->spans;

      start = MIN (start, hl_trace_spans_get_start (spans));
      sums->latest = MAX (sums->latest, spans->latest);
      sums->n_dropped += spans->n_dropped;
      sums->n_open += spans->n_open;
    }
  return start;
}

/* Gives the earliest start. */
static gint64
place_async_marks (HlTraceThreads *self)
{
  gint64 start = G_MAXINT64;

  for (guint i = 0; i < self->async_marks->len; i++)
    {
      HlAsyncMark *mark = &g_array_index (self->async_marks, HlAsyncMark, i);

      mark->thread = log_thread (self, mark->thread);
      start = mark->is_end ? start : MIN (start, mark->time);
    }
  return start;
}

HlTraceCosts
hl_trace_threads_log (HlTraceThreads *self)
{
  HlTraceSpans sums = { .latest = self->latest }, async_sums;
  gint64 first_sample = hl_trace_samples_place (self->samples, log_thread, self);
  gint64 first_span = order_threads (self, &sums), first_async = place_async_marks (self);
  g_autofree HlTraceFrame *frames = g_new0 (HlTraceFrame, hl_string_table_get_size (self->ids));
  HlTraceOutput output = { self->log,
                           HL_NONE,
                           MIN (first_sample, MIN (first_span, first_async)),
                           self->ids,
                           frames,
                           self->input,
                           self->async_marks->len,
                           .is_sampled = self->is_sampled };

  for (guint i = 0; i < self->threads->len; i++)
    output.n_spans += hl_trace_threads_get (self, i)->spans.spans->len;
  if (first_span != G_MAXINT64)
    output.event = add_span_event (self, "time", _ ("Time"));
  for (guint i = 0; i < self->threads->len; i++)
    {
      HlTraceSpans *spans = &hl_trace_threads_get (self, i)->spans;

      if (spans->spans->len > 0)
        hl_trace_spans_log (spans, &output, log_thread (self, i));
      hl_trace_spans_clear (spans);
    }
  hl_trace_samples_log (self->samples, self->log, output.origin);
  async_sums = (HlTraceSpans){ .latest = sums.latest };
  if (first_async != G_MAXINT64)
    {
      output.event = add_span_event (self, "async_time", _ ("Time in asynchronous spans"));
      hl_trace_async_log (self->async_marks, &output, &async_sums);
    }

  /* Beside other costs, it is the rule that some asynchronous spans outlast the recording. */
  if (first_span == G_MAXINT64 && first_sample == G_MAXINT64)
    sums = async_sums;
  if (sums.n_dropped > 0)
    hl_input_remark (self->input, hl_stack_log_get_builder (self->log),
                     _ ("ends of spans that never began were left out: %u"), (guint)sums.n_dropped);
  if (sums.n_open > 0)
    hl_input_remark (self->input, hl_stack_log_get_builder (self->log),
                     _ ("spans that never end were ended with their thread: %u"),
                     (guint)sums.n_open);
  return (first_sample != G_MAXINT64 ? HL_TRACE_SAMPLES : 0)
         | (first_span != G_MAXINT64 ? HL_TRACE_SPANS : 0)
         | (first_async != G_MAXINT64 ? HL_TRACE_ASYNC_SPANS : 0);
}
