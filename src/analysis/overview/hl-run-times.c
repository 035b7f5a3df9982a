#include "analysis/overview/hl-run-times.h"

gboolean
hl_run_times_measure (HlRunTimes *self, const HlProjection *projection)
{
  const HlViewOptions *options = &projection->view_options;
  HlMeaning meaning = projection->event->meaning;

  *self = (HlRunTimes){ 0 };
  if (hl_profile_get_elapsed_event (projection->profile) == HL_NONE
      || options->filter.threads != NULL || hl_transforms_drops_samples (&options->transforms)
      || (!hl_meaning_is_time_taken (meaning) && meaning != HL_MEANING_WAITING))
    return FALSE;
  *self = hl_profile_sum_run_times (projection->profile, projection->kept_parts,
                                    options->filter.from, options->filter.to);
  return self->whole > 0;
}
