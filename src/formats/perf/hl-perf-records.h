/* Puts the records of perf.data in order. */

#pragma once

#include "formats/input/hl-input.h"
#include "formats/perf/hl-perf-header.h"

typedef void (*HlPerfRecordFunc) (const HlPerfRecord *record, gpointer data);

/* Gives the kernel's records of a recording in the order of time, and perf's own to HEADER, which
 * was read from BYTES. It undoes -z and merges a directory's files. Damage becomes a warning. */
void hl_perf_records_foreach (HlInput *input,
                              GBytes *bytes,
                              HlPerfFileHeader *header,
                              HlBuilder *builder,
                              GCancellable *cancellable,
                              HlPerfRecordFunc func,
                              gpointer data);
