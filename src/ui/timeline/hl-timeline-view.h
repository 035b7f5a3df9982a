/* The timeline below the views. */

#pragma once

#include "ui/hl-view.h"

/* The dock with a heat strip for each thread, over time or dumps. */
#define HL_TYPE_TIMELINE_VIEW (hl_timeline_view_get_type ())
G_DECLARE_FINAL_TYPE (HlTimelineView, hl_timeline_view, HL, TIMELINE_VIEW, HlView)
