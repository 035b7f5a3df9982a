/* What can be said of a plan before it runs. These block, and need its profiler to be set. */

#pragma once

#include "record/hl-program.h"

/* Whether it can start. The error says what to do about it. A plan with a build command may lack
 * its program unless it IS_BUILT. */
gboolean hl_plan_check (const HlRecordPlan *plan,
                        const HlProgram *program,
                        gboolean is_built,
                        GError **error);
/* Sentences on what the recording will lack. */
char **hl_plan_list_warnings (const HlRecordPlan *plan, const HlProgram *program);
