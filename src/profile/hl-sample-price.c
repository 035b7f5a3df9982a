/* What a sample costs in an event, be that a sum of recorded ones or elapsed time. */

#include "profile/hl-elapsed.h"

HlSamplePrice
hl_profile_get_sample_price (const HlProfile *self, const HlTrack *track, const HlEvent *event)
{
  const HlClock *clock = event->shares_time ? hl_profile_get_clock (self, track) : NULL;

  if (clock != NULL)
    return (HlSamplePrice){ .per_sample = 1, .clock = clock };
  return (HlSamplePrice){
    .per_sample
    = self->count_event == HL_NONE || track->is_uncounted ? 0 : event->weights[self->count_event],
    .per_weight = track->event == HL_NONE ? 0 : event->weights[track->event],
  };
}
