/* The one way to run another program. ARGUMENTS never pass through a shell. */

#pragma once

#include <gio/gio.h>

/* Feeds it INPUT, waits for its end, and gives what it printed. It is killed when cancelled, or
 * with G_IO_ERROR_TIMED_OUT after the time limit. A program that is not on the PATH gives
 * G_SPAWN_ERROR_NOENT. A status other than 0 is no error: SUCCEEDED, which may be NULL, tells. */
gboolean hl_child_run (const char *const *arguments,
                       const char *input,
                       guint time_limit_ms,
                       GBytes **output,
                       GBytes **messages,
                       gboolean *succeeded,
                       GCancellable *cancellable,
                       GError **error);
/* Starts a program of the user's, which goes on by itself. */
gboolean hl_child_launch (const char *const *arguments, GError **error);

/* Where a watched program reads and prints. Each descriptor is copied, and -1 means ours. */
typedef struct
{
  int input;
  int output;
  int errors;
  gboolean is_detached; /* from our terminal and our other descriptors */
} HlChildStreams;

/* Starts a program to be watched, in FOLDER, which may be NULL, and with ENVIRONMENT. It gets
 * SIGTERM when this thread ends. */
GSubprocess *hl_child_start (const char *const *arguments,
                             const char *folder,
                             char **environment,
                             const HlChildStreams *streams,
                             GError **error);
