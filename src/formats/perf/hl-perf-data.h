#pragma once

#include "formats/hl-reader.h"
#include "formats/perf/hl-perf-names.h"
#include "formats/perf/hl-perf-tracks.h"

#define HL_PERF_SIDE_OPTION "binaries"

/* Makes a part of the recording INPUT. */
gboolean hl_perf_data_read (
    HlReader *reader, HlInput *input, HlPerfTracks *tracks, HlPerfNames *names, GError **error);
