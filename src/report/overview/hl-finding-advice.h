/* What to try about cost that lies in a library, by what the library does there. */
#pragma once

#include "analysis/overview/hl-roles.h"
#include "analysis/overview/hl-waits.h"
#include "report/overview/hl-findings.h"

/* NULL for a role that suggests nothing. */
const char *hl_role_get_advice (HlRole role);
/* For the library functions at the end of CHAIN and those that have most of their cost, or else for
 * the projection's event, or else OTHERWISE. */
const char *
hl_finding_advise (const HlProjection *projection, const GArray *chain, const char *otherwise);
/* For the library code that was inlined on the line of FINDING and has half of its cost, which
 * makes that `is_library_work`. NULL if there is none. */
const char *hl_finding_advise_on_inlined_code (const HlProjection *projection,
                                               HlFinding *finding,
                                               GCancellable *cancellable);
/* Makes SITE the place of FINDING, with the advice for what it waits in, if there is any. */
void hl_finding_name_wait (HlFinding *finding, const HlWaits *waits, const HlWaitSite *site);
