/* Asynchronous spans. Those with one id nest, and the others run side by side, on any thread. */

#pragma once

#include "formats/trace/hl-trace-spans.h"

typedef struct
{
  gint64 time;
  guint32 id;
  guint32 name;   /* HL_NONE for an end without one */
  guint32 thread; /* the log's */
  gboolean is_end;
} HlAsyncMark;

/* Each span goes to the thread on which its outermost began. Open ones end at the `latest` of SUMS,
 * to whose counts they are added. */
void hl_trace_async_log (GArray *marks, HlTraceOutput *output, HlTraceSpans *sums);
