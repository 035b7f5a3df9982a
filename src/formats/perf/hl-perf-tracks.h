#pragma once

#include "profile/hl-builder.h"

/* --off-cpu gives its sums times near the end of 64 bits. */
#define HL_PERF_FIRST_MADE_UP_TIME G_GUINT64_CONSTANT (0xfffffffe00000000)

/* The threads, events and tracks of perf's samples, whether they come as text or as recorded. */
typedef struct _HlPerfTracks HlPerfTracks;

HlPerfTracks *hl_perf_tracks_new (HlBuilder *builder);
void hl_perf_tracks_free (HlPerfTracks *self);

/* The builder's thread. PID is negative if unknown. */
guint32 hl_perf_tracks_find_thread (HlPerfTracks *self,
                                    const char *command,
                                    gsize length,
                                    gboolean has_tid,
                                    gint64 tid,
                                    gint64 pid);
/* Sets the builder's EVENT, which is HL_NONE for samples that are only counted. */
gboolean hl_perf_tracks_add_event (
    HlPerfTracks *self, const char *name, gboolean has_period, guint32 *event, GError **error);
/* The builder's track for a sample at TIME, as perf gives it. */
guint32
hl_perf_tracks_find (HlPerfTracks *self, guint32 part, guint32 thread, guint32 event, guint64 time);
/* KEY is as `perf script --header` spells it. VALUE may be NULL. */
void hl_perf_tracks_describe (HlPerfTracks *self, guint32 part, const char *key, const char *value);
/* After the last file. */
gboolean hl_perf_tracks_finish (HlPerfTracks *self, GError **error);
