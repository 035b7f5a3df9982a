/* What the two profilers of Python share. */

#pragma once

#include "record/hl-profiler.h"

extern const HlRuntime hl_python_runtime;

char *hl_python_find_missing (const HlRecordPlan *plan, const HlProgram *program);

/* The folder of hooks/python.py, which this has each Python process of a run import. */
#define HL_PYTHON_HOOKS "site-packages"
void hl_python_add_hooks (HlCommand *command);
