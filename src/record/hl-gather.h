/* Makes the one file of a recording from what the profiler wrote in its runs. */

#pragma once

#include "record/hl-run.h"

/* That of the file for PLAN, without its dot. */
const char *hl_gather_get_extension (const HlRecordPlan *plan);

/* Writes PATH, a new file on the file system of RUNS, whose files it may use up. It fails with
 * HL_ERROR_NO_DATA if a run has none. It blocks. */
gboolean hl_gather (const GPtrArray *runs, const char *path, GError **error);
