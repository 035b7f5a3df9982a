#include "analysis/overview/hl-run-times.h"

typedef struct
{
  HlRunTimes *times;
  guint64 end; /* of the stretch before */
} Sum;

static void
add_stretch (guint64 start, guint64 end, const guint32 n_threads[HL_N_STATES], gpointer data)
{
  Sum *sum = data;
  HlRunTimes *self = sum->times;

  /* Each run starts anew. */
  self->whole = hl_cost_add (self->whole, end - MIN (start, sum->end));
  sum->end = end;
  self->by_state[hl_elapsed_get_sharing_state (n_threads)] += end - start;
  for (HlThreadState state = HL_STATE_RUNNING; state < HL_N_STATES; state++)
    self->of_threads[state] += (double)(end - start) * n_threads[state];
  self->most_running = MAX (self->most_running, n_threads[HL_STATE_RUNNING]);
}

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
  hl_profile_foreach_stretch (projection->profile, projection->kept_parts, options->filter.from,
                              options->filter.to, add_stretch, &(Sum){ self, G_MAXUINT64 });
  return self->whole > 0;
}
