#pragma once

#include "formats/hl-input.h"
#include "formats/perf/hl-perf-stacks.h"

/* `perf script` at work on a perf.data file. Freeing it or cancelling ends the process. */
typedef struct _HlPerfChild HlPerfChild;

gboolean hl_perf_data_recognize (const char *head, gsize length);

/* RECORDING is the perf.data file. STACKS learn of its objects. */
HlPerfChild *hl_perf_child_start (HlInput *recording,
                                  HlPerfStacks *stacks,
                                  GCancellable *cancellable,
                                  GError **error);
void hl_perf_child_free (HlPerfChild *self);

/* FALSE if the recording is too long to look up the source line of every frame. */
gboolean hl_perf_child_prints_lines (HlPerfChild *self);
HlInput *hl_perf_child_get_output (HlPerfChild *self);
/* After the last line of the output: passes on what perf complained of, as a warning if it printed
 * samples too and otherwise as an error. */
gboolean
hl_perf_child_finish (HlPerfChild *self, gboolean has_samples, HlBuilder *builder, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlPerfChild, hl_perf_child_free)
