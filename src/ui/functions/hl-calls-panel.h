/* The callers or the callees of the selected function, with count, cost and cost per call. */

#pragma once

#include "ui/hl-view.h"

#define HL_TYPE_CALLS_PANEL (hl_calls_panel_get_type ())
G_DECLARE_FINAL_TYPE (HlCallsPanel, hl_calls_panel, HL, CALLS_PANEL, HlView)

GtkWidget *hl_calls_panel_new (HlSelection *selection, gboolean callers);
