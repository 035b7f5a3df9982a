#include "analysis/hl-projection.h"

#include "analysis/compare/hl-comparison-result.h"
#include "analysis/hl-function-map.h"
#include "base/hl-text.h"
#include "profile/hl-elapsed.h"
#include "profile/hl-function-names.h"

/* Code that draws this many samples on average draws none about once in 20,000 runs. */
#define CONVINCING_SAMPLES 10
#define SLIGHT_SHARE 0.02

static void (*discarder) (gpointer data, GDestroyNotify free_data);

static void
free_contents (gpointer data)
{
  HlProjection *self = data;

  hl_profile_unref (self->profile);
  hl_view_options_clear (&self->view_options);
  hl_function_map_unref (self->map);
  g_clear_pointer (&self->base, hl_projection_unref);
  g_clear_pointer (&self->unhidden, hl_projection_unref);
  g_clear_pointer (&self->comparison, hl_comparison_unref);
  g_free (self->runs);
  g_free (self->samples);
  g_free (self->self);
  g_free (self->inclusive);
  g_free (self->called);
  g_free (self->flags);
  g_free (self->component);
  g_free (self->arcs);
  g_free (self->first_callee);
  g_free (self->first_caller);
  g_free (self->caller_arcs);
  g_datalist_clear (&self->derived);
  g_free (self->tree);
  g_free (self->kept_parts);
  g_free (self->kept_tracks);
  g_free (self);
}

static void
clear_projection (gpointer self)
{
  gpointer contents = g_memdup2 (self, sizeof (HlProjection));

  if (g_main_context_is_owner (NULL) && discarder != NULL)
    discarder (contents, free_contents);
  else
    free_contents (contents);
}

void
hl_projection_set_discarder (void (*discard) (gpointer data, GDestroyNotify free_data))
{
  discarder = discard;
}

HlProjection *
hl_projection_ref (HlProjection *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
hl_projection_unref (HlProjection *self)
{
  g_atomic_rc_box_release_full (self, clear_projection);
}

gpointer
hl_projection_keep (const HlProjection *self, GQuark key, gpointer data, GDestroyNotify free_data)
{
  GData **derived = (GData **)&self->derived;

  if (!g_datalist_id_replace_data (derived, key, NULL, data, free_data, NULL))
    free_data (data);
  return g_datalist_id_get_data (derived, key);
}

guint64
hl_projection_get_duration (const HlProjection *self)
{
  guint64 end = MIN (self->view_options.filter.to, self->profile->duration);

  return end - MIN (self->view_options.filter.from, end);
}

gboolean
hl_projection_lists (const HlProjection *self, guint32 function)
{
  return ((self->flags[function] | (self->base != NULL ? self->base->flags[function] : 0))
          & HL_FUNCTION_PRESENT)
         != 0;
}

gboolean
hl_projection_shows_absence (const HlProjection *other, const HlProjection *side, guint64 n_samples)
{
  if (hl_profile_has_caveat (side->profile, HL_CAVEAT_ONLY_CHANGES))
    return FALSE;
  if (!hl_profile_is_sampled (other->profile) || !hl_profile_has (side->profile, HL_HAS_SAMPLES))
    return TRUE;
  /* A run with fewer samples had less of a chance. */
  return (double)n_samples * MIN (hl_share (other->n_samples, side->n_samples), 1)
         >= CONVINCING_SAMPLES;
}

HlPresence
hl_projection_get_presence (const HlProjection *self, guint32 function)
{
  return self->base != NULL ? self->comparison->presences[function] : HL_PRESENCE_UNREMARKABLE;
}

const HlArc *
hl_projection_find_arc (const HlProjection *self, guint32 caller, guint32 callee)
{
  guint32 low = self->first_callee[caller], high = self->first_callee[caller + 1];

  while (low < high)
    {
      guint32 middle = low + (high - low) / 2;

      if (self->arcs[middle].callee == callee)
        return &self->arcs[middle];
      if (self->arcs[middle].callee < callee)
        low = middle + 1;
      else
        high = middle;
    }
  return NULL;
}

gboolean
hl_projection_is_hotter (const HlProjection *self, guint32 a, guint32 b)
{
  gboolean a_is_named = !self->functions[a].is_other && self->self[a] > 0;
  gboolean b_is_named = !self->functions[b].is_other && self->self[b] > 0;

  if (a_is_named != b_is_named)
    return a_is_named;
  if (self->self[a] != self->self[b])
    return self->self[a] > self->self[b];
  return hl_function_compare (&self->functions[a], &self->functions[b]) < 0;
}

guint32
hl_projection_find_function (const HlProjection *self,
                             const char *name,
                             const char *file,
                             const char *object)
{
  guint32 found = HL_NONE;

  for (guint32 i = 0; i < self->n_functions; i++)
    {
      const HlFunction *function = &self->functions[i];

      if (hl_projection_lists (self, i) && g_str_equal (function->name, name)
          && (file == NULL || hl_path_ends_with (function->file, file))
          && (object == NULL || hl_path_ends_with (function->object, object))
          && (found == HL_NONE || hl_projection_is_hotter (self, i, found)))
        found = i;
    }
  return found;
}

HlCost
hl_projection_scale_base (const HlProjection *self, HlCost base_cost)
{
  return self->base_scale == 1.0 ? base_cost : hl_cost_scale (base_cost, self->base_scale);
}

double
hl_projection_get_change (const HlProjection *self, HlCost cost, HlCost base_cost)
{
  return hl_cost_subtract (cost, hl_projection_scale_base (self, base_cost));
}

gboolean
hl_projection_is_scaled_news (const HlProjection *self, double after, double before)
{
  return hl_noise_is_exceeded (&self->comparison->noise, &(HlMeasurement){ before, after });
}

gboolean
hl_projection_is_news (const HlProjection *self, HlCost cost, HlCost base_cost)
{
  return hl_projection_is_scaled_news (self, (double)cost,
                                       (double)hl_projection_scale_base (self, base_cost));
}

double
hl_projection_get_news (const HlProjection *self, HlCost cost, HlCost base_cost)
{
  return hl_projection_is_news (self, cost, base_cost)
             ? hl_projection_get_change (self, cost, base_cost)
             : 0;
}

double
hl_projection_get_self_news (const HlProjection *self, guint32 function)
{
  return self->comparison->is_news[function] ? hl_comparison_get_change (self->comparison, function)
                                             : 0;
}

double
hl_projection_get_change_level (const HlProjection *self, double change, double largest)
{
  double full = MAX (largest, SLIGHT_SHARE * self->comparison->noise.whole / 2);

  return full > 0 ? CLAMP (change / full, -1, 1) : 0;
}

gboolean
hl_projection_compares_within (const HlProjection *self)
{
  return self->base != NULL && self->view_options.baseline != NULL;
}

gboolean
hl_projection_prices_track (const HlProjection *self, guint32 track)
{
  HlSamplePrice price
      = hl_profile_get_sample_price (self->profile, &self->profile->tracks[track], self->event);

  return price.per_sample > 0 || price.per_weight > 0;
}

typedef struct
{
  const guint8 *is_dropped;
  HlSampleGroupsFunc func;
  gpointer data;
} GroupFilter;

static void
filter_groups (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  const GroupFilter *filter = data;

  for (gsize start = 0, end = 0; start < n_groups; start = ++end)
    {
      while (end < n_groups && !filter->is_dropped[groups[end].stack])
        end++;
      if (end > start)
        filter->func (track, groups + start, end - start, filter->data);
    }
}

void
hl_projection_foreach_group (const HlProjection *self,
                             const HlTrack *track,
                             guint64 from,
                             guint64 to,
                             gboolean with_addresses,
                             HlSampleGroupsFunc func,
                             gpointer data)
{
  GroupFilter filter = { self->map->is_dropped, func, data };

  if (filter.is_dropped != NULL)
    {
      func = filter_groups;
      data = &filter;
    }
  hl_profile_foreach_priced_group (self->profile, self->event, track, from, to, with_addresses,
                                   func, data);
}

const guint32 *
hl_projection_get_stack_owners (const HlProjection *self)
{
  return self->map->stack_owners;
}

guint8 *
hl_projection_flag_frames (const HlProjection *self, guint32 function)
{
  const HlProfile *profile = self->profile;
  guint8 *flags = g_new (guint8, (gsize)profile->n_frames + 1);

  for (guint32 i = 0; i < profile->n_frames; i++)
    flags[i]
        = function == HL_NONE
          || function
                 == hl_function_map_get (self->map, profile->frames[self->map->hosts[i]].function);
  return flags;
}

guint32
hl_projection_map_function (const HlProjection *self, guint32 profile_function)
{
  return hl_function_map_get (self->map, profile_function);
}

gboolean
hl_projection_hides (const HlProjection *self, guint32 function)
{
  return hl_function_map_hides (self->map, function);
}
