/* The timeline's dragging and keys, which set the filter. */

#pragma once

#include "ui/timeline/hl-timeline-canvas.h"

/* Lets keys and drags on CANVAS choose a thread and a range. */
void hl_timeline_input_attach (HlTimelineCanvas *canvas);
