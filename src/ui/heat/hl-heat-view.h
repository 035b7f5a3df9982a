/* The page with the table of threads and buckets. */

#pragma once

#include "ui/hl-view.h"

#define HL_TYPE_HEAT_VIEW (hl_heat_view_get_type ())
G_DECLARE_FINAL_TYPE (HlHeatView, hl_heat_view, HL, HEAT_VIEW, HlView)
