/* Finds which call of a Kuroko trace made which, from the order and the durations of its lines. */

#pragma once

#include "formats/common/hl-call-paths.h"
#include "formats/common/hl-number-stack.h"

/* LINES has the duration and then the site of each line, and is used up. SITES are HlKurokoSite and
 * FUNCTIONS are HlKurokoFunction. */

/* NULL unless exactly one tree fits. */
HlCallPaths *hl_kuroko_find_paths (
    HlNumberStack *lines, GArray *sites, GArray *functions, HlBuilder *builder, guint32 event);
/* Generators and unwound frames write no line. If it is clear in which calls they ran, this adds
 * sites from those to them, with the count 0 and the time of what they called. */
void hl_kuroko_place_lost_frames (HlNumberStack *lines, GArray *sites, GArray *functions);
