/* Asks what to record. It runs nothing itself. */

#pragma once

#include <adwaita.h>

#include "record/hl-record-plan.h"

#define HL_TYPE_RECORD_DIALOG (hl_record_dialog_get_type ())
G_DECLARE_FINAL_TYPE (HlRecordDialog, hl_record_dialog, HL, RECORD_DIALOG, AdwWindow)

typedef void (*HlPlanFunc) (GtkWindow *parent, const HlRecordPlan *plan);

/* It starts from LAST, or from PROGRAM if that is another; both may be NULL. CHOSEN is not called
 * if the user cancels. */
void hl_record_dialog_show (GtkWindow *parent,
                            const HlRecordPlan *last,
                            const char *program,
                            HlPlanFunc chosen);
