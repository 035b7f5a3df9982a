/* How a run's time divides between running and waiting. */
#pragma once

#include "analysis/hl-projection.h"
#include "profile/hl-elapsed.h"

/* FALSE unless the profile has elapsed time, and the projection is about time and keeps every
 * thread and stack. */
gboolean hl_run_times_measure (HlRunTimes *self, const HlProjection *projection);
