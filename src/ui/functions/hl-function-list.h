/* Every function of the projection: sorted, searched and grouped in the background. */

#pragma once

#include "ui/hl-view.h"

#define HL_TYPE_FUNCTION_LIST (hl_function_list_get_type ())
G_DECLARE_FINAL_TYPE (HlFunctionList, hl_function_list, HL, FUNCTION_LIST, HlView)

/* Adds group-by, sort-by, sort-reversed, ratio-column and total-change to its window's actions. */
void hl_function_list_add_actions (HlFunctionList *self, GActionMap *actions);
/* Empties the search and restores the usual order, as another profile needs. */
void hl_function_list_reset (HlFunctionList *self, gboolean takes_focus);
void hl_function_list_search (HlFunctionList *self);
