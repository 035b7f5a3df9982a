/* Reads one perf.data, from its header to the stack log. */

#pragma once

#include "formats/hl-reader.h"
#include "formats/perf/hl-perf-names.h"
#include "formats/perf/hl-perf-labels.h"

/* Makes a part of the recording INPUT. */
gboolean hl_perf_data_read (
    HlReader *reader, HlInput *input, HlPerfLabels *labels, HlPerfNames *names, GError **error);
