/* The lines of the program's own code on which a function makes its calls. */
#pragma once

#include "analysis/hl-projection.h"

typedef struct
{
  HlPlace place;
  guint32 callee;
  HlCost cost;
  guint64 count;
} HlCallSite;

/* One (HlCallSite) for each line and callee, the costliest first. None if calls have no true lines.
 */
GArray *
hl_call_sites_new (const HlProjection *projection, guint32 caller, GCancellable *cancellable);
/* The costliest that calls CALLEE, or NULL. */
const HlCallSite *hl_call_sites_find (const GArray *sites, guint32 callee);
