/* The one way to run another program. ARGUMENTS never pass through a shell. */

#pragma once

#include <gio/gio.h>

/* Waits for its end, and gives what it printed. FALSE if it could not be started, or was killed
 * after the time limit. SUCCEEDED tells whether its status was 0. */
gboolean hl_child_run (const char *const *arguments,
                       guint time_limit_ms,
                       GBytes **output,
                       GBytes **messages,
                       gboolean *succeeded);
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

/* A program that takes long to start, and answers one question after another. */
typedef struct _HlChildDialog HlChildDialog;

/* A program that is not on the PATH gives G_SPAWN_ERROR_NOENT. */
HlChildDialog *hl_child_dialog_new (const char *const *arguments, GError **error);
/* Kills it. */
void hl_child_dialog_free (HlChildDialog *self);
/* Feeds it INPUT, and gives what it prints until that IS_WHOLE or the program ends. Fails when
 * cancelled, or with G_IO_ERROR_TIMED_OUT after the time limit. */
char *hl_child_dialog_ask (HlChildDialog *self,
                           const char *input,
                           gboolean (*is_whole) (const char *answer),
                           guint time_limit_ms,
                           GCancellable *cancellable,
                           GError **error);
/* The first bytes of its standard error, as valid text. */
char *hl_child_dialog_get_messages (const HlChildDialog *self, gsize most);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlChildDialog, hl_child_dialog_free)
