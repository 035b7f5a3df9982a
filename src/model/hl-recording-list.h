/* The recordings that the window has kept. Its functions block, and change no recording. */

#pragma once

#include <gio/gio.h>

typedef struct
{
  char *path;
  char *program;
  gint64 modified; /* in microseconds */
  guint64 size;    /* with its share of the kept files */
  char *total;     /* for people; NULL until hl_recording_read_total () has been asked once */
} HlRecording;

/* HlRecording, the newest first. */
GPtrArray *hl_recording_list_new (void);
/* Reads the recording at PATH, and remembers the result. NULL only if it is cancelled. */
char *hl_recording_read_total (const char *path, GCancellable *cancellable);
