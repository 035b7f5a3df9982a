/* Which of the program's functions is behind each stack. */
#pragma once

#include "analysis/hl-projection.h"

/* For samples, by frame: the innermost frame of the program's own at or above it, or HL_NONE. */
guint32 *hl_projection_list_own_frames (const HlProjection *self);
/* By frame: the function of that one, or else the innermost that is not the kernel's. */
guint32 *hl_projection_list_causers (const HlProjection *self);
