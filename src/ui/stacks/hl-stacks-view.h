/* The page that holds the flame graph, the tree and time order. */

#pragma once

#include "ui/hl-view.h"

/* The page that shows stacks: as a flame graph, as a call tree or in the order of time. */
#define HL_TYPE_STACKS_VIEW (hl_stacks_view_get_type ())
G_DECLARE_FINAL_TYPE (HlStacksView, hl_stacks_view, HL, STACKS_VIEW, HlView)
