/* Chooses the event that is shown until the user picks another. */

#include "profile/hl-builder-private.h"

/* Which event comes first in a recording is chance, and many only count mishaps or waiting. */
static gboolean
measures_work (HlMeaning meaning)
{
  return meaning == HL_MEANING_WORK || meaning == HL_MEANING_INSTRUCTIONS
         || meaning == HL_MEANING_ELAPSED || meaning == HL_MEANING_ALLOCATED
         || meaning == HL_MEANING_PEAK || meaning == HL_MEANING_LIVE
         || meaning == HL_MEANING_LEAKED;
}

static guint32
find_first_with_cost (const HlProfile *profile, gboolean only_work)
{
  for (guint32 i = 0; i < profile->n_recorded; i++)
    {
      /* A count of other events' samples is no measure of its own. */
      gboolean is_work
          = (i == 0 || i != profile->count_event) && measures_work (profile->events[i].meaning);

      if (profile->totals[i] > 0 && (is_work || !only_work))
        return i;
    }
  return HL_NONE;
}

static guint
count_terms (const HlProfile *profile, guint32 event)
{
  guint n_terms = 0;

  for (guint32 i = 0; i < profile->n_recorded; i++)
    n_terms += profile->events[event].weights[i] > 0;
  return n_terms;
}

static gboolean
has_cost (const HlProfile *profile, guint32 event)
{
  if (event >= profile->n_events || profile->events[event].kind == HL_EVENT_RATIO)
    return FALSE;
  for (guint32 i = 0; i < profile->n_recorded; i++)
    if (profile->events[event].weights[i] > 0 && profile->totals[i] > 0)
      return TRUE;
  return FALSE;
}

void
hl_builder_set_main_event (HlBuilder *self, const char *name)
{
  self->main_event = hl_builder_keep (self, name, -1);
}

guint32
hl_builder_choose_main_event (HlBuilder *self)
{
  const HlProfile *profile = self->profile;
  guint32 named
      = self->main_event != NULL ? hl_profile_find_event (profile, self->main_event) : HL_NONE;
  guint32 event = named, sum;

  if (!has_cost (profile, event))
    event = find_first_with_cost (profile, TRUE);
  if (event == HL_NONE)
    event = find_first_with_cost (profile, FALSE);
  if (event == HL_NONE)
    return named < profile->n_recorded ? named : 0;

  sum = profile->events[event].all_cores;
  return sum != HL_NONE && count_terms (profile, sum) > 1 ? sum : event;
}

guint32
hl_profile_get_main_event (const HlProfile *self, const HlProfile *base)
{
  const HlEvent *event;
  guint32 older;

  if (base == NULL || self->n_events == 0 || base->n_events == 0)
    return self->main_event;

  event = &self->events[self->main_event];
  older = hl_profile_find_event (self, base->events[base->main_event].name);
  if (older == self->main_event)
    return older;
  /* One run may have stayed on one kind of core, and the other not. */
  if (event->all_cores != HL_NONE
      && hl_profile_find_event (base, self->events[event->all_cores].name) != HL_NONE)
    return event->all_cores;
  return older < self->n_recorded && !has_cost (self, self->main_event) ? older : self->main_event;
}
