/* The spans of one thread, which come in any order and nest by time. */

#pragma once

#include "formats/common/hl-stack-log.h"

/* A name is one of the output's `names`. */
typedef struct
{
  GArray *spans;
  GArray *marks;
  gint64 *overlaps;  /* by span: the time that its children have twice or outside it; may be NULL */
  gint64 latest;     /* where open spans end, at the least */
  guint64 n_dropped; /* ends without a beginning */
  guint64 n_open;    /* and the reverse */
} HlTraceSpans;

/* Logging them takes about this share of the time for a file. */
#define HL_TRACE_LOGGING_SHARE 0.25

typedef struct
{
  guint32 function; /* the builder's plus 1, or 0 until it is needed */
  guint32 line;
} HlTraceFrame;

/* Where the spans of one file go. */
typedef struct
{
  HlStackLog *log;
  guint32 event;
  gint64 origin;
  const HlStringTable *names;
  HlTraceFrame *frames; /* by name */
  HlInput *input;       /* is told the progress */
  guint64 n_spans;
  guint64 n_logged;
  gboolean is_sampled; /* names have places, and a span is no call */
} HlTraceOutput;

void hl_trace_spans_init (HlTraceSpans *self);
void hl_trace_spans_clear (HlTraceSpans *self);

void hl_trace_spans_add (HlTraceSpans *self, guint32 name, gint64 start, gint64 end);
/* Of the INDEXth that was added so. */
void hl_trace_spans_set_name (HlTraceSpans *self, guint index, guint32 name);
/* An end may have the name HL_NONE. */
void hl_trace_spans_mark (HlTraceSpans *self, guint32 name, gint64 time, gboolean is_end);

/* Pairs the marks, and sorts. Any thread may call it. */
void hl_trace_spans_order (HlTraceSpans *self);
/* After that. G_MAXINT64 if there is no span. */
gint64 hl_trace_spans_get_start (const HlTraceSpans *self);
/* It stops early once reading is cancelled. */
void hl_trace_spans_log (const HlTraceSpans *self, HlTraceOutput *output, guint32 thread);
