/* From the places of perf.data to the frames of a profile. */

#pragma once

#include "formats/perf/hl-perf-chains.h"

/* Gives the places and stacks of recordings their functions, lines and inlined frames. */
typedef struct _HlPerfNames HlPerfNames;

HlPerfNames *hl_perf_names_new (HlBuilder *builder);
void hl_perf_names_free (HlPerfNames *self);

/* Looks up all places of one recording, on several threads. Those below answer for the last. */
void hl_perf_names_look_up (HlPerfNames *self,
                            const HlPerfChains *chains,
                            const GPtrArray *objects,
                            GCancellable *cancellable);

/* Why a stack has no outer frames. */
typedef enum
{
  HL_PERF_START_FOUND,     /* no more were recorded or unwound */
  HL_PERF_START_ROOT,      /* it is an interrupt's, or that of Go's scheduler */
  HL_PERF_START_GO_SWITCH, /* they are on the stack of a goroutine */
} HlPerfStart;

HlPerfStart hl_perf_names_get_start (const HlPerfNames *self, guint32 stack);
/* Sets the stack and address of GROUP. */
void hl_perf_names_place_group (HlPerfNames *self, guint32 stack, HlSampleGroup *group);
/* Makes that cheaper for two stacks to come. One that is NEAR was FAR before. */
void hl_perf_names_prefetch (const HlPerfNames *self, guint32 far, guint32 near);
/* The real function at PLACE, and the POSITION there. */
guint32 hl_perf_names_get_function (HlPerfNames *self, guint32 place, HlPosition *position);
