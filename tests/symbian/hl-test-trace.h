#pragma once

#include <glib.h>

/* Encodes a Symbian sample stream as the phone does. */
typedef struct
{
  GByteArray *bytes;
  guint32 address;
} HlTestTrace;

HlTestTrace *hl_test_trace_new_profile (guint32 version);
/* TITLE follows "Bappea_GPP_V". A PERIOD_MS of 0 writes none. */
HlTestTrace *hl_test_trace_new_gpp (const char *title, guint32 period_ms);
void hl_test_trace_free (HlTestTrace *self);

/* Each of these is one sample. PROCESS is NULL if its id was written before. */
void hl_test_trace_start_thread (HlTestTrace *self,
                                 guint32 address,
                                 guint32 id,
                                 guint32 process_id,
                                 const char *process,
                                 const char *name);
void hl_test_trace_switch (HlTestTrace *self, guint32 address, guint32 id);
void hl_test_trace_sample (HlTestTrace *self, guint32 address);

void hl_test_trace_repeat (HlTestTrace *self, guint32 count);
void hl_test_trace_load (HlTestTrace *self, guint32 address, guint32 size, const char *path);
void hl_test_trace_unload (HlTestTrace *self, guint32 address);
void hl_test_trace_report (HlTestTrace *self,
                           guint32 lost_samples,
                           guint32 lost_segments,
                           guint32 flags);

void hl_test_put_text (GByteArray *bytes, const char *text);
/* Little-endian. */
void hl_test_put_fixed (GByteArray *bytes, guint32 value, guint n_bytes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlTestTrace, hl_test_trace_free)
