/* Runs heaptrack's two halves without its script, which would print among the program's output and
 * open its own window: a library in the program writes into a pipe, and an interpreter names and
 * numbers what comes through. */

#pragma once

#include <gio/gio.h>

#define HL_HEAPTRACK_PIPE_NAME "pipe"

typedef struct _HlHeaptrackPipe HlHeaptrackPipe;

/* The library to preload; NULL unless heaptrack is installed. */
char *hl_heaptrack_find_library (void);

/* Makes the pipe in FOLDER, and then the recording. */
HlHeaptrackPipe *hl_heaptrack_pipe_new (const char *folder, GError **error);
/* Waits for the recording. If a process IS_LEFT that may hold the pipe, that is cut short. */
gboolean hl_heaptrack_pipe_close (HlHeaptrackPipe *self, gboolean is_left, GError **error);
void hl_heaptrack_pipe_free (HlHeaptrackPipe *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlHeaptrackPipe, hl_heaptrack_pipe_free)
