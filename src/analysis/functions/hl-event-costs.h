/* The costs of functions in every event of a projection's profile. Each event takes a projection
 * of its own to compute, so the costs of as many functions are kept as fit in a fixed budget. */

#pragma once

#include "analysis/hl-projection.h"

typedef struct
{
  HlCost self;
  HlCost inclusive;
  HlFunctionFlags flags;
} HlEventCost;

typedef struct _HlEventCosts HlEventCosts;

/* It covers at least FUNCTION. NULL if cancelled. */
HlEventCosts *
hl_event_costs_new (HlProjection *projection, guint32 function, GCancellable *cancellable);
void hl_event_costs_free (HlEventCosts *self);

/* Whether it holds FUNCTION's costs under PROJECTION's filter and folding. */
gboolean
hl_event_costs_cover (const HlEventCosts *self, const HlProjection *projection, guint32 function);
const HlProfile *hl_event_costs_get_profile (const HlEventCosts *self);
/* These are zero for a ratio event. */
const HlEventCost *hl_event_costs_get (const HlEventCosts *self, guint32 function, guint32 event);
HlCost hl_event_costs_get_total (const HlEventCosts *self, guint32 event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlEventCosts, hl_event_costs_free)
