#include "formats/trace/hl-trace-async.h"

static int
compare_marks (gconstpointer first, gconstpointer second)
{
  const HlAsyncMark *a = first, *b = second;

  return HL_COMPARE (a->id, b->id) ?: HL_COMPARE (a->time, b->time);
}

void
hl_trace_async_log (GArray *marks, HlTraceOutput *output, HlTraceSpans *sums)
{
  g_array_sort (marks, compare_marks);
  for (guint i = 0; i < marks->len;)
    {
      const HlAsyncMark *first = &g_array_index (marks, HlAsyncMark, i), *mark = first;
      HlTraceSpans spans;
      gint64 depth = 0;

      hl_trace_spans_init (&spans);
      spans.latest = sums->latest;
      /* An id is often an address, which is used again once its spans have ended. */
      do
        {
          hl_trace_spans_mark (&spans, mark->name, mark->time, mark->is_end);
          depth = mark->is_end ? MAX (depth - 1, 0) : depth + 1;
          mark++;
        }
      while (++i < marks->len && mark->id == first->id && (depth > 0 || mark->time == first->time));
      hl_trace_spans_order (&spans);
      hl_trace_spans_log (&spans, output, first->thread);
      sums->n_dropped += spans.n_dropped;
      sums->n_open += spans.n_open;
      hl_trace_spans_clear (&spans);
    }
}
