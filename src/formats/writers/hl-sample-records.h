/* Turns samples into the sums that a Callgrind file holds. */

#pragma once

#include "formats/writers/hl-records.h"
#include "formats/writers/hl-writers.h"

/* Turns the samples of some TRACKS, within the filter's time, into self costs and calls. A call's
 * count is of samples. */
void hl_records_add_samples (HlRecords *self,
                             const HlProfile *profile,
                             const guint32 *tracks,
                             guint n_tracks,
                             const HlWriteFilter *filter);
