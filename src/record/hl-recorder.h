/* Carries out a plan on a thread of its own: the build, each run, and the saving. */

#pragma once

#include "record/hl-record-plan.h"

/* It lives at least until it has finished.
 *
 * Signals, in the default main context:
 *   announced (command, warnings)  it is about to run the program; the warnings are a GStrv
 *   answered (path, error)   a request is done; PATH is what hl_recorder_look () wrote, or NULL
 *   stalled (text)           a program does not stop, and forcing it would lose the recording
 *   finished (error)         without an error, the output is written
 */
#define HL_TYPE_RECORDER (hl_recorder_get_type ())
G_DECLARE_FINAL_TYPE (HlRecorder, hl_recorder, HL, RECORDER, GObject)

typedef enum
{
  HL_RECORDER_BUILDING,
  HL_RECORDER_RUNNING,
  HL_RECORDER_STOPPING,
  HL_RECORDER_SAVING,
  HL_RECORDER_FINISHED,
} HlRecorderState;

/* The program shares our terminal, and only a finished recording replaces OUTPUT. With NULL for
 * OUTPUT, what it prints is collected, and it becomes a new one of the window's recordings. A plan
 * without a profiler gets one once its program is built. */
HlRecorder *hl_recorder_start (const HlRecordPlan *plan, const char *output);

/* Ends the program, by force if it must, and keeps what was recorded. A process that was attached
 * to is left alone. */
void hl_recorder_stop (HlRecorder *self);
/* The terminal has sent the program SIGINT, for which it may have its own use. */
void hl_recorder_note_interrupt (HlRecorder *self);

/* Writes the counts so far to a file that lasts as long as the run, or forgets them. */
void hl_recorder_look (HlRecorder *self);
void hl_recorder_zero (HlRecorder *self);
/* Whether its profiler can do that, and whether it can now. */
gboolean hl_recorder_has_requests (HlRecorder *self);
gboolean hl_recorder_takes_requests (HlRecorder *self);

HlRecorderState hl_recorder_get_state (HlRecorder *self);
/* From 1; 0 before the first. */
guint hl_recorder_get_run_number (HlRecorder *self);
/* The end of what the program and the profiler have printed, as plain text. */
char *hl_recorder_get_printed (HlRecorder *self);

/* Once it has finished. */

const HlRecordPlan *hl_recorder_get_plan (HlRecorder *self);
const char *hl_recorder_get_output (HlRecorder *self);
/* As a shell gives it: 128 more than the signal that ended the program. */
int hl_recorder_get_exit_status (HlRecorder *self);
/* Sentences on what casts doubt on the recording; may be NULL. */
const char *const *hl_recorder_get_remarks (HlRecorder *self);
