/* What a trace's events have told of its threads. They come in any order, so it is logged last. */

#pragma once

#include "base/hl-index-table.h"
#include "formats/trace/hl-trace-async.h"
#include "formats/trace/hl-trace-samples.h"

#define HL_TRACE_NO_TIME G_MININT64

typedef struct
{
  HlTraceSpans spans;
  guint32 name;        /* in `ids`, or HL_NONE */
  guint32 logged;      /* the log's thread, or HL_NONE */
  gint64 source_start; /* of Clang's last "b" event */
  guint32 source_name;
} HlTraceThread;

typedef struct
{
  HlStackLog *log;
  HlInput *input;
  HlStringTable *ids; /* of names, processes, threads and so on, which may be any text */
  HlIndexTable index; /* (process, thread); either may be HL_NONE to hold only a name */
  GArray *threads;
  HlTraceSamples *samples;
  GArray *async_marks; /* with indexes into `threads`, until they are logged */
  gint64 latest;       /* of those */
  gboolean is_sampled; /* its spans are frames that a sampler saw */
} HlTraceThreads;

typedef enum
{
  HL_TRACE_SAMPLES = 1 << 0,
  HL_TRACE_SPANS = 1 << 1,
  HL_TRACE_ASYNC_SPANS = 1 << 2,
} HlTraceCosts;

/* Begins a part for INPUT. */
void hl_trace_threads_init (HlTraceThreads *self, HlReader *reader, HlInput *input);
/* The log stays. */
void hl_trace_threads_clear (HlTraceThreads *self);

/* The index of a thread, which is added if it is new. */
guint32 hl_trace_threads_find (HlTraceThreads *self, guint32 pid, guint32 tid);
/* Once all is read. Gives the kinds of cost that there were. */
HlTraceCosts hl_trace_threads_log (HlTraceThreads *self);

static inline HlTraceThread *
hl_trace_threads_get (const HlTraceThreads *self, guint32 index)
{
  return &g_array_index (self->threads, HlTraceThread, index);
}

static inline const char *
hl_trace_threads_get_id (const HlTraceThreads *self, guint32 id)
{
  return id != HL_NONE ? hl_string_table_get (self->ids, id, NULL) : "0";
}
