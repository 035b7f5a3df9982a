/* Plans that are kept: with the recording that they made, and the last one in the settings. */

#pragma once

#include "record/hl-record-plan.h"

/* Writes it among the kept files of RECORDING, readable by its owner only, and signed with a key
 * that never leaves the user's home. */
gboolean hl_plan_store_write (const HlRecordPlan *plan, const char *recording);
/* NULL unless this user made RECORDING, so that a file from elsewhere cannot name a command. */
HlRecordPlan *hl_plan_store_read (const char *recording);

/* The settings get no environment, which may hold secrets. */
void hl_plan_store_set_last (GSettings *settings, const HlRecordPlan *plan, const char *recording);
/* NULL if there is none. RECORDING is set to what it made, or to NULL. */
HlRecordPlan *hl_plan_store_get_last (GSettings *settings, char **recording);
