/* The choice among the profilers that suit a program, each with its switches.
 *
 * Signals:
 *   changed ()   the user has chosen another, or changed a switch
 */

#pragma once

#include <adwaita.h>

#include "record/hl-record-plan.h"

#define HL_TYPE_PROFILER_LIST (hl_profiler_list_get_type ())
G_DECLARE_FINAL_TYPE (HlProfilerList, hl_profiler_list, HL, PROFILER_LIST, AdwBin)

/* Shows only the profilers OFFERED, of which CHOSEN is one. */
void
hl_profiler_list_offer (HlProfilerList *self, const GPtrArray *offered, const HlProfiler *chosen);
const HlProfiler *hl_profiler_list_get_chosen (HlProfilerList *self);
/* Of all profilers, also those that are not chosen. */
HlRecordOptions hl_profiler_list_get_switches (HlProfilerList *self);
void hl_profiler_list_set_switches (HlProfilerList *self, HlRecordOptions on);
