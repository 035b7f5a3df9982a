/* One execution of a plan's program under its profiler, or of its build command. All functions are
 * for one thread, and may block. */

#pragma once

#include "base/hl-child.h"
#include "formats/common/hl-run-notes.h"
#include "record/hl-program.h"

typedef struct
{
  const HlRecordPlan *plan;
  const HlProgram *program;
  char *folder;   /* the profiler's to write into; NULL for a build */
  gpointer state; /* the profiler's */
  HlRunNotes notes;
  GPid pid; /* of the process that was started, which may be the profiler's; 0 once it has ended */

  /*< private >*/
  GSubprocess *child;
  char *mark; /* the setting by which its processes are known */
  int folder_fd;
  gint64 ended;
  gint64 next_kill; /* 0 unless it was stopped */
  guint n_kills;
} HlRun;

/* PLAN and PROGRAM must outlive it. It makes its FOLDER. */
HlRun *hl_run_start (const HlRecordPlan *plan,
                     const HlProgram *program,
                     const char *folder,
                     guint number,
                     const HlChildStreams *streams,
                     GError **error);
HlRun *hl_run_start_build (const HlRecordPlan *plan, const HlChildStreams *streams, GError **error);
void hl_run_free (HlRun *self);

/* Call it often. FALSE once all that is worth waiting for has ended. */
gboolean hl_run_poll (HlRun *self);
/* Asks the program to end, and later makes it. A second call does that at once. */
void hl_run_stop (HlRun *self);
/* The terminal has sent the program SIGINT. */
void hl_run_note_interrupt (HlRun *self);
/* Completes the notes, once it is over. */
gboolean hl_run_end (HlRun *self, GError **error);

/* Of HlProcess. */
GPtrArray *hl_run_list_processes (const HlRun *self);
/* The paths of what the profiler has recorded. None is no error. */
GPtrArray *hl_run_gather (HlRun *self, GError **error);
/* Notes the process NAME as lost if a file matches the glob PATTERN, which the profiler has only
 * while it has costs to write. */
void hl_run_note_unsaved (HlRun *self, const char *pattern, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlRun, hl_run_free)
