/* The samples in a trace: V8's profiles, whole or in chunks, and a list with its `stackFrames`. */

#pragma once

#include "formats/v8/hl-v8-profile.h"

typedef struct _HlTraceSamples HlTraceSamples;

typedef struct
{
  HlV8Profile *profile;
  guint64 key; /* its process and id; G_MAXUINT64 for a whole profile */
  gint64 time;
  guint32 thread; /* the caller's own index */
  gboolean is_first;
} HlTraceChunk;

/* Gives the log's thread for one of the caller's. */
typedef guint32 (*HlTraceThreadFunc) (gconstpointer data, guint32 thread);

HlTraceSamples *hl_trace_samples_new (HlReader *reader, HlInput *input);
void hl_trace_samples_free (HlTraceSamples *self);

/* An empty one, to read a chunk into. */
HlV8Profile *hl_trace_samples_new_profile (HlTraceSamples *self);
/* Takes its profile. */
void hl_trace_samples_add_chunk (HlTraceSamples *self, HlTraceChunk chunk);
/* ID, of one of the stack frames, must outlive SELF. */
void hl_trace_samples_add (HlTraceSamples *self, const char *id, gint64 time, guint32 thread);
void hl_trace_samples_read_frames (HlTraceSamples *self, HlJsonIn *json);

/* Once all is read. Gives the earliest time, or G_MAXINT64 if there is no sample. */
gint64
hl_trace_samples_place (HlTraceSamples *self, HlTraceThreadFunc find_thread, gconstpointer data);
void hl_trace_samples_log (HlTraceSamples *self, HlStackLog *log, gint64 origin);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlTraceSamples, hl_trace_samples_free)
