#pragma once

#include "ui/hl-view.h"

/* The function list, over the callers, callees and events of the selected function. */
#define HL_TYPE_SIDEBAR (hl_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (HlSidebar, hl_sidebar, HL, SIDEBAR, HlView)

/* Adds show-panel, and the function list's actions, to ACTIONS. */
HlSidebar *hl_sidebar_new (HlSelection *selection, GSettings *settings, GActionMap *actions);
/* Readies it for a profile that was just opened. */
void hl_sidebar_reset (HlSidebar *self);
void hl_sidebar_search (HlSidebar *self);
