/* The branch stacks of perf.data. */

#pragma once

#include "formats/perf/hl-perf-names.h"

/* Counts the branches that `perf record -b` saw. */
typedef struct _HlPerfBranches HlPerfBranches;

HlPerfBranches *hl_perf_branches_new (HlPerfChains *chains);
void hl_perf_branches_free (HlPerfBranches *self);

/* BRANCHES are all that were taken, the newest first. */
void hl_perf_branches_add (HlPerfBranches *self, const HlPerfTask *task, HlPerfCursor branches);
/* After the last sample: finds in the binaries the branches that were passed without being taken.
 */
void hl_perf_branches_decode (HlPerfBranches *self, const GPtrArray *objects);
/* Then, once NAMES knows all places. */
void hl_perf_branches_build (const HlPerfBranches *self, HlPerfNames *names, HlBuilder *builder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlPerfBranches, hl_perf_branches_free)
