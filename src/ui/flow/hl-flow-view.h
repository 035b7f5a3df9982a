/* The control-flow graph of the selected function. */

#pragma once

#include "ui/hl-canvas-view.h"

#define HL_TYPE_FLOW_VIEW (hl_flow_view_get_type ())
G_DECLARE_FINAL_TYPE (HlFlowView, hl_flow_view, HL, FLOW_VIEW, HlCanvasView)

/* Whether blocks show their instructions, and not their source lines. */
void hl_flow_view_set_machine_code (HlFlowView *self, gboolean machine_code);
