/* Where in the program threads wait, and for what. */
#pragma once

#include "analysis/hl-projection.h"
#include "analysis/overview/hl-roles.h"

typedef struct
{
  guint32 function; /* HL_NONE if the program's own code is not on the stack */
  HlPlace place;
  HlRole role; /* of the outermost function below that is known to wait */
  HlCost cost;
} HlWaitSite;

typedef struct
{
  HlProjection *projection; /* in the event of the waits */
  GArray *sites;            /* HlWaitSite */
  guint32 *site_of;         /* by frame; HL_NONE where nothing waits */
} HlWaits;

/* Those of EVENT under PROJECTION's filter, or FILTER if it is not NULL. NULL if EVENT is HL_NONE,
 * if the profile has no stacks, or if cancelled. */
HlWaits *hl_waits_new (const HlProjection *projection,
                       guint32 event,
                       const HlFilter *filter,
                       GCancellable *cancellable);
void hl_waits_free (HlWaits *self);

/* The costliest in the program's own code, among ROLES (a bit for each); or NULL. */
const HlWaitSite *hl_waits_find (const HlWaits *self, guint roles);
/* NULL where nothing waits. */
const HlWaitSite *hl_waits_get_site (const HlWaits *self, guint32 frame);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlWaits, hl_waits_free)
