/* The view of stacks in the order of time. */

#pragma once

#include "ui/hl-canvas-view.h"

/* Each thread's stacks in the order of time. */
#define HL_TYPE_TIME_VIEW (hl_time_view_get_type ())
G_DECLARE_FINAL_TYPE (HlTimeView, hl_time_view, HL, TIME_VIEW, HlCanvasView)
