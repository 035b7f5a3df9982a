#include "analysis/overview/hl-waits.h"

#include "analysis/overview/hl-causers.h"
#include "base/hl-index-table.h"

typedef struct
{
  HlWaits *waits;
  guint32 *own_frames;
  guint8 *roles; /* by function of the profile, plus 1 */
  HlIndexTable lines;
  HlIndexTable index;
  HlSamplePrice price;
} Collector;

static HlRole
find_role (const Collector *self, guint32 frame)
{
  const HlProfile *profile = self->waits->projection->profile;
  HlRole outermost = HL_ROLE_NONE;

  /* A library's lock may be inlined into the program's function, and so count as its frame. */
  for (guint32 i = frame; i != HL_NONE; i = profile->frames[i].caller)
    {
      guint32 function = profile->frames[i].function;

      if (self->roles[function] == 0)
        self->roles[function] = (guint8)(hl_function_get_role (&profile->functions[function]) + 1);
      if (hl_role_waits ((HlRole)(self->roles[function] - 1)))
        outermost = (HlRole)(self->roles[function] - 1);
      else if (self->own_frames[i] == i && !profile->frames[i].is_inlined)
        break;
    }
  /* A runtime that times waits itself gives no frame for the language's own locks. */
  if (outermost == HL_ROLE_NONE && hl_profile_has (profile, HL_HAS_TIME)
      && !hl_profile_has_advice (profile, HL_HAS_THREAD_STATES))
    return HL_ROLE_LOCK;
  return outermost;
}

static guint32
add_site (Collector *self, guint32 frame)
{
  HlWaitSite site = { HL_NONE, .role = find_role (self, frame) };
  guint32 index;

  if (self->own_frames[frame] != HL_NONE)
    site.function
        = hl_projection_place_frame (self->waits->projection, self->own_frames[frame], &site.place);
  site.place.address = HL_NO_ADDRESS;
  index = hl_index_table_intern (
      &self->index, hl_pair (site.function, site.role),
      hl_index_table_intern (&self->lines, (guintptr)site.place.file, site.place.line));
  if (index == self->waits->sites->len)
    g_array_append_val (self->waits->sites, site);
  return index;
}

static void
add_groups (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  Collector *self = data;
  HlWaits *waits = self->waits;

  for (const HlSampleGroup *group = groups; group < groups + n_groups; group++)
    {
      HlWaitSite *site;

      if (waits->site_of[group->stack] == HL_NONE)
        waits->site_of[group->stack] = add_site (self, group->stack);
      site = &g_array_index (waits->sites, HlWaitSite, waits->site_of[group->stack]);
      site->cost = hl_cost_add (site->cost, hl_sample_group_get_cost (group, self->price));
    }
}

HlWaits *
hl_waits_new (const HlProjection *projection,
              guint32 event,
              const HlFilter *filter,
              GCancellable *cancellable)
{
  const HlProfile *profile = projection->profile;
  Collector collector = { 0 };
  HlProjection *waiting;

  if (event == HL_NONE || !hl_profile_has (profile, HL_HAS_SAMPLES)
      || (waiting = hl_projection_derive (projection, event, filter, cancellable)) == NULL)
    return NULL;

  collector.waits = g_new (HlWaits, 1);
  *collector.waits = (HlWaits){ waiting, g_array_new (FALSE, FALSE, sizeof (HlWaitSite)),
                                g_new (guint32, (gsize)profile->n_frames + 1) };
  for (guint32 i = 0; i < profile->n_frames; i++)
    collector.waits->site_of[i] = HL_NONE;
  collector.own_frames = hl_projection_list_own_frames (waiting);
  collector.roles = g_new0 (guint8, (gsize)profile->n_functions + 1);
  for (guint32 i = 0; i < profile->n_tracks; i++)
    {
      const HlTrack *track = &profile->tracks[i];

      collector.price = hl_profile_get_sample_price (profile, track, waiting->event);
      if (waiting->kept_tracks[i] && track->event != HL_NONE
          && profile->events[track->event].meaning == HL_MEANING_WAITING
          && (collector.price.per_sample > 0 || collector.price.per_weight > 0))
        hl_projection_foreach_group (waiting, track, waiting->view_options.filter.from,
                                     waiting->view_options.filter.to, FALSE, add_groups,
                                     &collector);
    }
  g_free (collector.own_frames);
  g_free (collector.roles);
  hl_index_table_clear (&collector.lines);
  hl_index_table_clear (&collector.index);
  return collector.waits;
}

void
hl_waits_free (HlWaits *self)
{
  hl_projection_unref (self->projection);
  g_array_unref (self->sites);
  g_free (self->site_of);
  g_free (self);
}

const HlWaitSite *
hl_waits_find (const HlWaits *self, guint roles)
{
  const HlWaitSite *best = NULL;

  for (guint i = 0; i < self->sites->len; i++)
    {
      const HlWaitSite *site = &g_array_index (self->sites, HlWaitSite, i);

      if (site->function != HL_NONE && (roles & 1U << site->role)
          && site->cost > (best != NULL ? best->cost : 0))
        best = site;
    }
  return best;
}

const HlWaitSite *
hl_waits_get_site (const HlWaits *self, guint32 frame)
{
  return self->site_of[frame] != HL_NONE
             ? &g_array_index (self->sites, HlWaitSite, self->site_of[frame])
             : NULL;
}
