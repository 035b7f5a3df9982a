/* What the selected function costs in every event, with the ratios between them. */

#pragma once

#include "ui/hl-view.h"

#define HL_TYPE_EVENTS_PANEL (hl_events_panel_get_type ())
G_DECLARE_FINAL_TYPE (HlEventsPanel, hl_events_panel, HL, EVENTS_PANEL, HlView)
