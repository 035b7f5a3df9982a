/* Every branch, or every loop, of the program in one table. */

#pragma once

#include "ui/hl-view.h"

#define HL_TYPE_BRANCHES_VIEW (hl_branches_view_get_type ())
G_DECLARE_FINAL_TYPE (HlBranchesView, hl_branches_view, HL, BRANCHES_VIEW, HlView)
