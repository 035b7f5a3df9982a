#pragma once

#include <adwaita.h>

#include "model/record/hl-recorder.h"

/* Shows a recorder's output and time, and its controls. Closing only hides it, and stops the
 * program. */
#define HL_TYPE_RUN_WINDOW (hl_run_window_get_type ())
G_DECLARE_FINAL_TYPE (HlRunWindow, hl_run_window, HL, RUN_WINDOW, AdwWindow)

HlRunWindow *hl_run_window_new (GtkWindow *parent, HlRecorder *recorder);
