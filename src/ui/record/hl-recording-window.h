/* Shows a recorder's output and time, and its controls. Closing only hides it, and stops the
 * program. */

#pragma once

#include <adwaita.h>

#include "record/hl-recorder.h"

#define HL_TYPE_RECORDING_WINDOW (hl_recording_window_get_type ())
G_DECLARE_FINAL_TYPE (HlRecordingWindow, hl_recording_window, HL, RECORDING_WINDOW, AdwWindow)

/* RECORDER has just been started with PLAN. */
HlRecordingWindow *
hl_recording_window_new (GtkWindow *parent, const HlRecordPlan *plan, HlRecorder *recorder);
