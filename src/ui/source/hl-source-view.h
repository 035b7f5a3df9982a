/* The selected function's source or machine code, with its costs, calls and branches. */

#pragma once

#include "ui/hl-view.h"

#define HL_TYPE_SOURCE_VIEW (hl_source_view_get_type ())
G_DECLARE_FINAL_TYPE (HlSourceView, hl_source_view, HL, SOURCE_VIEW, HlView)
