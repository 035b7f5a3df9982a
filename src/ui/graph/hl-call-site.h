/* Leads from a call in the graph to its line. */

#pragma once

#include "model/hl-job.h"
#include "model/hl-selection.h"

/* Looks for the costliest place where CALLER calls CALLEE, and then reveals it. JOB must be
 * cancelled before SELECTION goes. */
void hl_call_site_reveal (HlJob *job, HlSelection *selection, guint32 caller, guint32 callee);
