/* The window's actions that change what is shown. */

#pragma once

#include "model/hl-selection.h"

/* Adds to ACTIONS those that change SELECTION: its event, function, filter and folding. Their
 * states follow it, and they are enabled where they apply. */
void hl_selection_actions_install (HlSelection *selection, GActionMap *actions);
