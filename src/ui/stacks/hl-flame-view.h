/* The flame graph's view. */

#pragma once

#include "ui/hl-canvas-view.h"

#define HL_TYPE_FLAME_VIEW (hl_flame_view_get_type ())
G_DECLARE_FINAL_TYPE (HlFlameView, hl_flame_view, HL, FLAME_VIEW, HlCanvasView)
