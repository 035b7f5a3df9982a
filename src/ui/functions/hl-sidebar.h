/* The function list, over the callers, callees and events of the selected function. */

#pragma once

#include "ui/hl-view.h"

#define HL_TYPE_SIDEBAR (hl_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (HlSidebar, hl_sidebar, HL, SIDEBAR, HlView)

/* Adds show-panel, and the function list's actions, to ACTIONS. */
HlSidebar *hl_sidebar_new (HlSelection *selection, GSettings *settings, GActionMap *actions);
/* Readies it for a profile that was just opened. */
void hl_sidebar_reset (HlSidebar *self, gboolean takes_focus);
void hl_sidebar_search (HlSidebar *self);
/* Adds the list and the panel under it to PANES. */
void hl_sidebar_list_panes (HlSidebar *self, GPtrArray *panes);
