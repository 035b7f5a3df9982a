/* The text of `perf script`: its samples. */

#pragma once

#include "formats/input/hl-input.h"
#include "formats/perf/hl-perf-labels.h"

/* Reads the text of `perf script`, from any number of files, into one builder. */
typedef struct _HlPerfScript HlPerfScript;

/* HEAD is followed by a NUL. */
gboolean hl_perf_script_recognize (const char *head, gsize length);

HlPerfScript *hl_perf_script_new (HlStackLog *log, HlPerfLabels *labels);
void hl_perf_script_free (HlPerfScript *self);

/* Makes a part of INPUT. */
gboolean hl_perf_script_read (HlPerfScript *self, HlInput *input, GError **error);
/* After the last file. */
void hl_perf_script_finish (HlPerfScript *self);
