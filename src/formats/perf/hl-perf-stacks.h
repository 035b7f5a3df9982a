/* The text of `perf script`: its stacks. */

#pragma once

#include "formats/perf/hl-perf-syntax.h"
#include "profile/hl-builder.h"

/* Turns the frames that perf prints for a sample, innermost first, into functions and a stack. */
typedef struct _HlPerfStacks HlPerfStacks;

HlPerfStacks *hl_perf_stacks_new (HlBuilder *builder);
void hl_perf_stacks_free (HlPerfStacks *self);

/* Says that perf unwound the chains of this file, and put each caller within its call already. */
void hl_perf_stacks_set_unwound (HlPerfStacks *self);
void hl_perf_stacks_end_file (HlPerfStacks *self);

/* Forgets the frames pushed so far. */
void hl_perf_stacks_reset (HlPerfStacks *self);
guint32 hl_perf_stacks_add_symbol (HlPerfStacks *self, HlPerfText text);
void hl_perf_stacks_push (HlPerfStacks *self, guint64 address, guint32 symbol);
/* Gives the last frame its source LINE. FALSE if LINE is something else. */
gboolean hl_perf_stacks_add_source (HlPerfStacks *self, HlPerfText line);
/* Whether the last frame lacks the object that others have, as when its line was cut. */
gboolean hl_perf_stacks_last_is_partial (const HlPerfStacks *self);

/* Sets GROUP's stack and address from the frames, and forgets them. */
void hl_perf_stacks_take (HlPerfStacks *self, HlSampleGroup *group);

/* After the last sample: gives functions their files and extents. */
void hl_perf_stacks_finish (HlPerfStacks *self);
