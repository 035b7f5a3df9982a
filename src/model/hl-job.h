/* A slot for background work of which only the newest result matters. A zeroed one is idle. Its
 * owner must cancel it when disposed. */

#pragma once

#include <gio/gio.h>

typedef struct
{
  GCancellable *cancellable; /* NULL while idle */
} HlJob;

/* Runs on another thread, so INPUT must hold references to all that it uses. */
typedef gpointer (*HlJobWork) (gpointer input, GCancellable *cancellable, GError **error);
/* Runs on the starting thread, unless the job was cancelled. It owns RESULT, but not ERROR. */
typedef void (*HlJobDone) (gpointer owner, gpointer result, const GError *error);

typedef struct
{
  HlJobWork work;
  HlJobDone done;
  GDestroyNotify free_input;  /* may run on either thread */
  GDestroyNotify free_result; /* for a result that nobody wants any more */
} HlJobKind;

/* Cancels what the slot was running. KIND is static. OWNER is not referenced. */
void hl_job_start (HlJob *self, const HlJobKind *kind, gpointer owner, gpointer input);
void hl_job_cancel (HlJob *self);

/* Frees something large on another thread. DATA may be NULL. */
void hl_job_discard (gpointer data, GDestroyNotify free_data);
/* How many jobs of the whole process have yet to end. */
guint hl_job_count_running (void);
