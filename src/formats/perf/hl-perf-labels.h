/* Names the threads, events and parts of perf's samples, whether they come as text or as recorded.
 */

#pragma once

#include "formats/common/hl-stack-log.h"

/* --off-cpu gives its sums times near the end of 64 bits. */
#define HL_PERF_FIRST_MADE_UP_TIME G_GUINT64_CONSTANT (0xfffffffe00000000)

typedef struct _HlPerfLabels HlPerfLabels;

HlPerfLabels *hl_perf_labels_new (HlStackLog *log);
void hl_perf_labels_free (HlPerfLabels *self);

/* The log's thread. PID is negative if unknown. */
guint32 hl_perf_labels_find_thread (HlPerfLabels *self,
                                    const char *command,
                                    gsize length,
                                    gboolean has_tid,
                                    gint64 tid,
                                    gint64 pid);
/* HL_NONE for samples that are only counted, or if the log has too many events. */
guint32 hl_perf_labels_add_event (HlPerfLabels *self, const char *name, gboolean has_period);
/* KEY is as `perf script --header` spells it. VALUE may be NULL. */
void hl_perf_labels_describe (HlPerfLabels *self, guint32 part, const char *key, const char *value);
/* After the last file. */
void hl_perf_labels_finish (HlPerfLabels *self);

/* Of a sample at TIME, as perf gives it. */
static inline HlLogKind
hl_perf_get_log_kind (guint64 time)
{
  return time < HL_PERF_FIRST_MADE_UP_TIME ? HL_LOG_SAMPLES : HL_LOG_TIMELESS;
}
