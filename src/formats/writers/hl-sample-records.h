/* Sums samples into the self costs and calls that a file of sums has. */

#pragma once

#include "formats/writers/hl-records.h"
#include "formats/writers/hl-writers.h"

typedef struct _HlSampleRecords HlSampleRecords;

/* What is summed together. Calls need all functions. */
typedef struct
{
  const guint32 *tracks;
  guint n_tracks;
  guint32 first_function;
  guint32 end_function;
} HlSampleShare;

HlSampleRecords *hl_sample_records_new (const HlProfile *profile, const HlWriteFilter *filter);
void hl_sample_records_free (HlSampleRecords *self);

/* Replaces its sums. Any thread may call it. */
void hl_sample_records_sum (HlSampleRecords *self, const HlSampleShare *share);
/* Adds the records of the next function to RECORDS, in part 0. FALSE after the last. */
gboolean hl_sample_records_next (HlSampleRecords *self, HlRecords *records);
