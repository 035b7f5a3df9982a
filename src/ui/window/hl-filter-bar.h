/* Says what the numbers are: the event, what 100 % is, and a chip to remove for each filter. */

#pragma once

#include "ui/hl-view.h"

#define HL_TYPE_FILTER_BAR (hl_filter_bar_get_type ())
G_DECLARE_FINAL_TYPE (HlFilterBar, hl_filter_bar, HL, FILTER_BAR, HlView)
