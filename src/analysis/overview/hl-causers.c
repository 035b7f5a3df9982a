#include "analysis/overview/hl-causers.h"

#include "profile/hl-system-code.h"

/* ORIGINS remembers, by function and plus 1. */
static HlOrigin
get_origin (const HlProjection *self, guint8 *origins, guint32 function)
{
  if (origins[function] == 0)
    origins[function] = (guint8)(hl_function_get_origin (&self->functions[function]) + 1);
  return (HlOrigin)(origins[function] - 1);
}

guint32 *
hl_projection_list_own_frames (const HlProjection *self)
{
  g_autofree guint8 *origins = g_new0 (guint8, (gsize)self->n_functions + 1);
  guint32 *frames = g_new0 (guint32, (gsize)self->profile->n_frames + 1);

  for (guint32 i = 0; i < self->profile->n_frames; i++)
    {
      HlPlace place;
      guint32 caller = hl_projection_get_caller (self, i);

      if (get_origin (self, origins, hl_projection_place_frame (self, i, &place)) == HL_ORIGIN_OWN)
        frames[i] = i;
      else
        frames[i] = caller != HL_NONE ? frames[caller] : HL_NONE;
    }
  return frames;
}

guint32 *
hl_projection_list_causers (const HlProjection *self)
{
  g_autofree guint8 *origins = g_new0 (guint8, (gsize)self->n_functions + 1);
  g_autofree guint32 *own_frames = hl_projection_list_own_frames (self);
  guint32 *causers = g_new0 (guint32, (gsize)self->profile->n_frames + 1);

  for (guint32 i = 0; i < self->profile->n_frames; i++)
    {
      HlPlace place;
      guint32 caller = hl_projection_get_caller (self, i);

      causers[i] = hl_projection_place_frame (self, MIN (own_frames[i], i), &place);
      if (caller != HL_NONE && get_origin (self, origins, causers[i]) == HL_ORIGIN_KERNEL
          && get_origin (self, origins, causers[caller]) != HL_ORIGIN_KERNEL)
        causers[i] = causers[caller];
    }
  return causers;
}
