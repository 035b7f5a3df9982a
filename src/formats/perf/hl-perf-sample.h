/* Parses the samples of perf.data. */

#pragma once

#include "formats/perf/hl-perf-header.h"

#define HL_PERF_BRANCH_SIZE 24

/* The fields of a sample. Those that it lacks are 0 or empty. */
typedef struct
{
  guint32 event;
  guint32 pid; /* HL_NONE, as the tid is, if it names no thread */
  guint32 tid;
  guint64 time;
  guint64 period;
  guint64 address; /* HL_NO_ADDRESS if it has none */
  gboolean is_kernel;
  gboolean is_guest;
  HlPerfCursor counters; /* see hl_perf_sample_next_counter () */
  HlPerfCursor chain;
  HlPerfCursor branches;
  gboolean has_branch_calls; /* the branches are the calls on the stack */
  guint64 register_abi;
  HlPerfCursor registers;
  HlPerfCursor stack;
} HlPerfSample;

/* Sets only the event, thread and time, for any record of the kernel's. FALSE if the event is
 * unknown. */
gboolean hl_perf_sample_identify (const HlPerfFileHeader *header,
                                  const HlPerfRecord *record,
                                  HlPerfSample *sample);
/* FALSE if the event is unknown, or the record is shorter than its fields. */
gboolean hl_perf_sample_parse (const HlPerfFileHeader *header,
                               const HlPerfRecord *record,
                               HlPerfSample *sample);
/* Takes one of the counters that a sample of EVENT has read. */
gboolean hl_perf_sample_next_counter (HlPerfSample *self,
                                      const HlPerfEvent *event,
                                      guint64 *id,
                                      guint64 *value);
