/* Totals under a projection's filter: by event, by thread and by state. */

#pragma once

#include "analysis/hl-projection.h"
#include "profile/hl-thread-states.h"

/* From START up to END, in time or on another axis. */
typedef struct
{
  guint64 start;
  guint64 end;
} HlSpan;

/* For samples: the cost of a TRACK, whether it is kept or not. */
HlCost hl_projection_sum_track (const HlProjection *self, guint32 track);
/* And from its first sample to its last. It starts after its end if there is none. */
HlSpan hl_projection_find_extent (const HlProjection *self, guint32 track);

/* By event of the profile; 0 for a ratio, and for elapsed time unless it is the projection's. */
HlCost *hl_projection_sum_events (const HlProjection *self, GCancellable *cancellable);
/* By thread, in the projection's event. IS_PRESENT, if given, is set to a flag for each thread:
 * whether any part or sample of it passed the filter. */
HlCost *hl_projection_sum_threads (const HlProjection *self,
                                   guint8 **is_present,
                                   GCancellable *cancellable);
/* The present threads (guint32) by such totals: largest first, ties by name. */
GArray *hl_sort_threads (const HlProfile *profile, const HlCost *totals, const guint8 *is_present);

/* The nanoseconds that THREAD spent in each state. FALSE if none was recorded. */
gboolean
hl_projection_sum_states (const HlProjection *self, guint32 thread, guint64 times[HL_N_STATES]);
