#include "analysis/functions/hl-event-costs.h"

#define MAX_COSTS (1 << 20)

struct _HlEventCosts
{
  HlProjection *projection;
  guint32 first; /* function */
  guint32 count;
  HlCost *totals;
  HlEventCost *costs; /* `count` for each event */
};

HlEventCosts *
hl_event_costs_new (HlProjection *projection, guint32 function, GCancellable *cancellable)
{
  const HlProfile *profile = projection->profile;
  g_autoptr (HlEventCosts) self = g_new0 (HlEventCosts, 1);
  guint32 room = MAX_COSTS / profile->n_events;

  self->projection = hl_projection_ref (projection);
  self->first = function - function % room;
  self->count = MIN (room, projection->n_functions - self->first);
  self->totals = g_new0 (HlCost, profile->n_events);
  self->costs = g_new0 (HlEventCost, (gsize)self->count * profile->n_events);

  for (guint32 event = 0; event < profile->n_events; event++)
    {
      g_autoptr (HlProjection) derived = NULL;

      if (profile->events[event].kind == HL_EVENT_RATIO)
        continue;
      derived = event == projection->view_options.event
                    ? hl_projection_ref (projection)
                    : hl_projection_derive (projection, event, NULL, cancellable);
      if (derived == NULL)
        return NULL;
      self->totals[event] = derived->total;
      for (guint32 i = 0, f = self->first; i < self->count; i++, f++)
        self->costs[(gsize)event * self->count + i]
            = (HlEventCost){ derived->self[f], derived->inclusive[f], derived->flags[f] };
    }
  return g_steal_pointer (&self);
}

void
hl_event_costs_free (HlEventCosts *self)
{
  hl_projection_unref (self->projection);
  g_free (self->totals);
  g_free (self->costs);
  g_free (self);
}

gboolean
hl_event_costs_cover (const HlEventCosts *self, const HlProjection *projection, guint32 function)
{
  return self->projection->profile == projection->profile
         && self->projection->functions == projection->functions
         && hl_filter_equal (&self->projection->view_options.filter,
                             &projection->view_options.filter)
         && hl_transforms_equal (&self->projection->view_options.transforms,
                                 &projection->view_options.transforms)
         && function >= self->first && function - self->first < self->count;
}

const HlProfile *
hl_event_costs_get_profile (const HlEventCosts *self)
{
  return self->projection->profile;
}

const HlEventCost *
hl_event_costs_get (const HlEventCosts *self, guint32 function, guint32 event)
{
  return &self->costs[(gsize)event * self->count + (function - self->first)];
}

HlCost
hl_event_costs_get_total (const HlEventCosts *self, guint32 event)
{
  return self->totals[event];
}
