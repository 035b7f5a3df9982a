#include "analysis/overview/hl-evidence.h"

#include "analysis/source/hl-line-table.h"

/* Beside sampled times, a profile may count its samples in an event of their own. */
static guint32
find_counter (const HlProfile *profile)
{
  if (profile->count_event != HL_NONE)
    return hl_profile_has_caveat (profile, HL_CAVEAT_UNCOUNTED_SAMPLES) ? HL_NONE
                                                                        : profile->count_event;
  for (guint32 i = 0; i < profile->n_recorded; i++)
    if (profile->events[i].meaning == HL_MEANING_WORK && profile->events[i].unit == HL_UNIT_COUNT)
      return i;
  return HL_NONE;
}

static gboolean
has_spans (const HlProfile *profile, guint32 event)
{
  for (guint32 i = 0; i < profile->n_tracks; i++)
    if (profile->tracks[i].event == event && profile->tracks[i].period > 0)
      return TRUE;
  return FALSE;
}

gboolean
hl_projection_count_samples (const HlProjection *self, double *n_samples)
{
  const HlProfile *profile = self->profile;
  guint32 event = self->view_options.event, counter = find_counter (profile);
  double n_counted;

  if (!hl_profile_is_sampled (profile) || !hl_meaning_is_time_taken (self->event->meaning))
    return FALSE;
  if (self->event->shares_time)
    {
      g_autoptr (HlProjection) sampled
          = hl_projection_derive (self, profile->main_event, NULL, NULL);

      return hl_projection_count_samples (sampled, n_samples);
    }

  *n_samples = (double)self->n_samples;
  if (self->counts_samples)
    return TRUE;
  if (counter == HL_NONE || event >= profile->n_recorded)
    return FALSE;
  n_counted = (double)profile->totals[counter] * hl_share (self->total, profile->totals[event]);
  /* So few are told to the user, and quickly counted. */
  if (n_counted < 2 * HL_ENOUGH_SAMPLES && has_spans (profile, event))
    {
      g_autoptr (HlProjection) counted = hl_projection_derive (self, counter, NULL, NULL);

      n_counted = (double)counted->total;
    }
  /* Each weight came from at least one sample, though perhaps of a kind that is not counted. */
  *n_samples = MAX (n_counted, has_spans (profile, event) ? 0 : *n_samples);
  return TRUE;
}

gboolean
hl_projection_has_enough_samples (const HlProjection *self)
{
  double n_samples;

  return !hl_projection_count_samples (self, &n_samples) || n_samples >= HL_ENOUGH_SAMPLES;
}

guint32
hl_profile_find_cycle_estimate (const HlProfile *self)
{
  guint32 instructions = hl_profile_find_meaning (self, HL_MEANING_INSTRUCTIONS);

  for (guint32 i = self->n_recorded; i < self->n_events && instructions < self->n_recorded; i++)
    if (self->events[i].kind == HL_EVENT_DERIVED && self->events[i].meaning == HL_MEANING_WORK
        && self->events[i].long_name != NULL && self->events[i].weights[instructions] == 1)
      return i;
  return HL_NONE;
}

HlCost
hl_projection_sum_line (const HlProjection *self, const HlPlace *place, GCancellable *cancellable)
{
  g_autoptr (GArray) lines = hl_line_table_new (self, HL_NONE, cancellable);

  for (guint i = 0; i < lines->len; i++)
    {
      const HlLineCost *line = &g_array_index (lines, HlLineCost, i);

      if (line->file == place->file && line->line == place->line)
        return line->self;
    }
  return 0;
}
