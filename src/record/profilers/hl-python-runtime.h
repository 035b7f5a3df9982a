/* What the two profilers of Python share. */

#pragma once

#include "record/hl-profiler.h"

extern const HlRuntime hl_python_runtime;

char *hl_python_find_missing (const HlRecordPlan *plan, const HlProgram *program);
