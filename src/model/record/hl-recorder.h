#pragma once

#include "model/record/hl-record-plan.h"

/* One run of a program under a profiler. It lives at least until it has finished.
 *
 * Signals:
 *   answered (path, error)   a request is done; PATH is what hl_recorder_look () wrote, or NULL
 *   finished (error)         without an error, the output is written
 */
#define HL_TYPE_RECORDER (hl_recorder_get_type ())
G_DECLARE_FINAL_TYPE (HlRecorder, hl_recorder, HL, RECORDER, GObject)

/* The program shares our terminal, and only a finished recording replaces OUTPUT. With NULL for
 * OUTPUT, what it prints is collected, and it becomes a new one of the window's recordings. */
HlRecorder *hl_recorder_start (const HlRecordPlan *plan, const char *output, GError **error);

/* Ends the program, by force if it must, and keeps what was recorded. */
void hl_recorder_stop (HlRecorder *self);

/* With Callgrind: writes the counts so far to a file that lasts as long as the run, or forgets
 * them. */
void hl_recorder_look (HlRecorder *self);
void hl_recorder_zero (HlRecorder *self);
/* Whether those can be called now. */
gboolean hl_recorder_takes_requests (HlRecorder *self);

/* Whether the program has yet to end. */
gboolean hl_recorder_is_running (HlRecorder *self);
const HlRecordPlan *hl_recorder_get_plan (HlRecorder *self);
const char *hl_recorder_get_output (HlRecorder *self);
/* In microseconds. */
gint64 hl_recorder_get_elapsed (HlRecorder *self);
/* The end of what the program and the profiler have printed, as plain text. */
char *hl_recorder_get_printed (HlRecorder *self);

/* Once it has finished. */

/* As a shell gives it: 128 more than the signal that ended the program. */
int hl_recorder_get_exit_status (HlRecorder *self);
/* Sentences on what casts doubt on the recording, one a line. */
char *hl_recorder_get_remarks (HlRecorder *self);
