#pragma once

#include "formats/hl-input.h"
#include "formats/perf/hl-perf-stacks.h"

/* Reads the text of `perf script`, from any number of files, into one builder. */
typedef struct _HlPerfScript HlPerfScript;

/* HEAD is followed by a NUL. */
gboolean hl_perf_script_recognize (const char *head, gsize length);

HlPerfScript *hl_perf_script_new (HlBuilder *builder);
void hl_perf_script_free (HlPerfScript *self);

HlPerfStacks *hl_perf_script_get_stacks (HlPerfScript *self);

/* Makes a part of INPUT, which comes from the file with the base name SOURCE. */
gboolean
hl_perf_script_read (HlPerfScript *self, HlInput *input, const char *source, GError **error);
/* Of all files so far. */
guint64 hl_perf_script_get_n_samples (const HlPerfScript *self);
/* After the last file. */
gboolean hl_perf_script_finish (HlPerfScript *self, GError **error);
