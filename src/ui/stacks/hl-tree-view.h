/* The call tree's view. */

#pragma once

#include "ui/hl-view.h"

/* The call tree. */
#define HL_TYPE_TREE_VIEW (hl_tree_view_get_type ())
G_DECLARE_FINAL_TYPE (HlTreeView, hl_tree_view, HL, TREE_VIEW, HlView)
