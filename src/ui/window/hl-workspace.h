/* Holds the views of one window: the pages, the companion beside them and the dock below. A view
 * is built when it is first shown.
 *
 * Its property "page" is a view's name. */

#pragma once

#include "ui/hl-view.h"

#define HL_TYPE_WORKSPACE (hl_workspace_get_type ())
G_DECLARE_FINAL_TYPE (HlWorkspace, hl_workspace, HL, WORKSPACE, GtkWidget)

HlWorkspace *hl_workspace_new (HlSelection *selection, GSettings *settings);

/* Its toasts lie above the dock, and so leave the timeline free. */
AdwToastOverlay *hl_workspace_get_toasts (HlWorkspace *self);
/* For a view switcher. */
AdwViewStack *hl_workspace_get_stack (HlWorkspace *self);
/* Shows the page that suits the profile best, or WANTED if that is not NULL. */
void hl_workspace_choose_page (HlWorkspace *self, const char *wanted);
/* The first page sums up the whole profile: this goes on to the next that suits it. */
void hl_workspace_leave_first_page (HlWorkspace *self);
/* The view on screen that was last worked in, or else that of the page; may be NULL. */
HlView *hl_workspace_get_current_view (HlWorkspace *self);
/* The views on screen, the current one first. */
GPtrArray *hl_workspace_list_shown_views (HlWorkspace *self);
void hl_workspace_make_current (HlWorkspace *self, const char *name);
/* Adds the places of the views to PANES, in reading order. Some may be hidden. */
void hl_workspace_list_panes (HlWorkspace *self, GPtrArray *panes);
