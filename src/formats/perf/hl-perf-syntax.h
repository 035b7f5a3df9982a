/* The text of `perf script`: its lines. */

#pragma once

#include "base/hl-types.h"

/* The kinds of line that `perf script` prints. Results point into the line. */

typedef struct
{
  const char *start;
  gsize length;
} HlPerfText;

/* "comm [pid/]tid [cpu] time: period event: …", in which any field may be missing. */
typedef struct
{
  HlPerfText comm;
  HlPerfText event;
  HlPerfText rest;
  gint64 pid; /* -1 if unknown */
  gint64 tid;
  guint64 time; /* nanoseconds */
  guint64 period;
  gboolean has_tid;
  gboolean has_time;
  gboolean has_period;
} HlPerfHeader;

/* "name+0xOFFSET (object)" or "name+0xOFFSET (inlined)". */
typedef struct
{
  HlPerfText name;
  HlPerfText object; /* empty if unknown */
  guint64 offset;    /* HL_NO_ADDRESS if unknown */
  gboolean is_inlined;
  gboolean is_closed; /* it ends in a parenthesis of perf's */
} HlPerfSymbol;

/* "file:line", which may be followed by "(inlined)". */
typedef struct
{
  HlPerfText file; /* empty if perf found none */
  guint32 line;
  gboolean is_inlined;
} HlPerfSource;

/* Without the blanks at either end. */
HlPerfText hl_perf_text_trim (const char *start, const char *end);
gboolean hl_perf_text_equals (HlPerfText text, const char *string);
gboolean hl_perf_text_has_prefix (HlPerfText text, const char *prefix);

/* It takes a time, or else a thread and an event, to make a header. */
gboolean hl_perf_parse_header (HlPerfText line, HlPerfHeader *header);
/* A header with fewer fields than that, which almost any line fits. START is where LINE began
 * before it was trimmed. */
gboolean hl_perf_parse_short_header (HlPerfText line, const char *start, HlPerfHeader *header);
/* Whether LINE is one that perf prints on its standard error. */
gboolean hl_perf_is_complaint (HlPerfText line);
/* LINE is trimmed, and is an address and then a symbol. */
gboolean hl_perf_parse_frame (HlPerfText line, guint64 *address, HlPerfText *symbol);
/* The frame that ends the header of a sample without a call chain, after any other fields. */
gboolean hl_perf_find_frame (HlPerfText rest, guint64 *address, HlPerfText *symbol);
void hl_perf_parse_symbol (HlPerfText text, HlPerfSymbol *symbol);
gboolean hl_perf_parse_source (HlPerfText line, HlPerfSource *source);
