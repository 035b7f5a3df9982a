/* Makes a projection: applies the filter, then has the costs summed or counted from the stacks. */

#include <glib/gi18n.h>

#include "analysis/compare/hl-comparison.h"
#include "analysis/hl-call-tree.h"
#include "analysis/hl-components.h"
#include "analysis/hl-function-map.h"
#include "analysis/hl-inclusive.h"
#include "analysis/hl-part-costs.h"
#include "base/hl-error.h"
#include "base/hl-index-table.h"
#include "base/hl-memory.h"

static void
apply_filter (HlProjection *self)
{
  const HlProfile *profile = self->profile;
  const HlFilter *filter = &self->view_options.filter;

  self->kept_parts = g_new0 (guint8, (gsize)profile->n_parts + 1);
  self->kept_tracks = g_new0 (guint8, (gsize)profile->n_tracks + 1);

  if (filter->parts == NULL)
    memset (self->kept_parts, TRUE, profile->n_parts);
  for (guint i = 0; filter->parts != NULL && i < filter->parts->len; i++)
    if (g_array_index (filter->parts, guint32, i) < profile->n_parts)
      self->kept_parts[g_array_index (filter->parts, guint32, i)] = TRUE;

  for (guint32 i = 0; i < profile->n_tracks; i++)
    self->kept_tracks[i]
        = self->kept_parts[profile->tracks[i].part]
          && hl_filter_keeps_thread (filter, profile, profile->tracks[i].thread)
          && !(profile->tracks[i].is_timeless && hl_filter_has_time_range (filter));
  for (guint32 i = 0; i < profile->n_parts && !hl_profile_has (profile, HL_HAS_SAMPLES); i++)
    self->kept_parts[i]
        = self->kept_parts[i] && hl_filter_keeps_thread (filter, profile, profile->parts[i].thread)
          && hl_filter_keeps_program (filter, profile, profile->parts[i].executable);
}

static void
list_runs (HlProjection *self)
{
  const HlProfile *profile = self->profile;
  g_auto (HlIndexTable) runs = { 0 };

  self->runs = g_new0 (guint32, (gsize)profile->n_parts + 1);
  for (guint32 i = 0; i < profile->n_parts; i++)
    self->runs[i] = self->kept_parts[i] ? hl_index_table_intern (&runs, profile->parts[i].repeat,
                                                                 profile->parts[i].run)
                                        : HL_NONE;
  self->n_runs = MAX (runs.size, 1);
}

static void
mark_present (const HlDetail *detail, gpointer flags)
{
  *(guint8 *)flags |= HL_FUNCTION_PRESENT;
}

/* A function with a branch but neither cost nor call has no row among the sums. */
static void
mark_functions_with_only_branches (HlProjection *self)
{
  for (guint32 i = 0; i < self->profile->n_functions; i++)
    {
      guint32 shown = hl_function_map_get (self->map, i);

      if (self->flags[shown] == 0 && !hl_function_map_hides (self->map, shown))
        hl_profile_foreach_detail (self->profile, i, HL_DETAIL_BRANCHES, self->kept_parts,
                                   mark_present, &self->flags[shown]);
    }
}

static void
sum_parts (HlProjection *self, GArray **arcs, GCancellable *cancellable)
{
  g_autoptr (GArray) selves = g_array_new (FALSE, FALSE, sizeof (HlSelfCost));
  guint n_merged = self->n_functions;

  for (guint32 part = 0; part < self->profile->n_parts && !g_cancellable_is_cancelled (cancellable);
       part++)
    {
      if (!self->kept_parts[part])
        continue;

      /* Parts mostly repeat one another's calls, so merging now and then keeps the list short. */
      if ((*arcs)->len / 2 > n_merged)
        {
          g_free (hl_arcs_sort (arcs, self->n_functions));
          n_merged = MAX ((*arcs)->len, self->n_functions);
        }

      g_array_set_size (selves, 0);
      hl_part_costs_append (self, &self->profile->parts[part], selves, *arcs);
      for (guint i = 0; i < selves->len; i++)
        {
          const HlSelfCost *row = &g_array_index (selves, HlSelfCost, i);

          self->self[row->function] = hl_cost_add (self->self[row->function], row->cost);
          self->flags[row->function]
              |= HL_FUNCTION_PRESENT | (row->is_estimated ? HL_FUNCTION_ESTIMATED : 0);
          self->total = hl_cost_add (self->total, row->cost);
        }
    }
}

static void
index_arcs (HlProjection *self, GArray *arcs)
{
  self->first_callee = hl_arcs_sort (&arcs, self->n_functions);
  self->n_arcs = arcs->len;
  self->arcs = (HlArc *)(gpointer)g_array_free (arcs, FALSE) ?: g_new0 (HlArc, 1);
  self->caller_arcs
      = hl_arcs_index_callers (self->arcs, self->n_arcs, self->n_functions, &self->first_caller);
  self->component = hl_find_components (self->arcs, self->first_callee, self->n_functions, NULL);

  for (guint32 i = 0; i < self->n_arcs; i++)
    {
      const HlArc *arc = &self->arcs[i];
      gboolean in_cycle = arc->caller != arc->callee
                          && self->component[arc->caller] == self->component[arc->callee];
      guint8 flags = HL_FUNCTION_PRESENT | (in_cycle ? HL_FUNCTION_IN_CYCLE : 0);

      self->flags[arc->caller] |= flags;
      self->flags[arc->callee] |= flags;
      self->called[arc->callee] = hl_cost_add (self->called[arc->callee], arc->count);
      self->is_capped |= arc->cost == HL_COST_MAX || self->called[arc->callee] == HL_COST_MAX;
    }
}

static void
find_hottest (HlProjection *self)
{
  self->hottest = HL_NONE;
  for (guint32 i = 0; i < self->n_functions; i++)
    if ((self->flags[i] & HL_FUNCTION_PRESENT)
        && (self->hottest == HL_NONE || hl_projection_is_hotter (self, i, self->hottest)))
      self->hottest = i;
}

/* A hidden function that calls only pass through is in the graph, and in no list. */
static void
unlist_junctions (HlProjection *self)
{
  for (guint32 i = 0; i < self->n_functions; i++)
    if (hl_function_map_hides (self->map, i) && self->self[i] == 0
        && self->first_caller[i] < self->first_caller[i + 1])
      self->flags[i] &= ~HL_FUNCTION_PRESENT;
}

/* Takes UNHIDDEN. */
static HlProjection *
project_once (HlProfile *profile,
              HlFunctionMap *map,
              const HlViewOptions *view_options,
              HlProjection *unhidden,
              GCancellable *cancellable)
{
  HlProjection *self = g_atomic_rc_box_new0 (HlProjection);
  GArray *arcs = g_array_new (FALSE, FALSE, sizeof (HlArc));
  gsize n = (gsize)map->shown->n_functions + 1;

  self->profile = hl_profile_ref (profile);
  hl_view_options_copy (&self->view_options, view_options);
  self->event = &profile->events[view_options->event];
  self->map = hl_function_map_ref (map);
  self->functions = map->shown->functions;
  self->n_functions = map->shown->n_functions;
  self->self = hl_new_zeros (HlCost, n);
  self->inclusive = hl_new_zeros (HlCost, n);
  self->called = hl_new_zeros (guint64, n);
  self->flags = g_new0 (guint8, n);
  self->base_scale = self->run_scale = 1.0;
  self->unhidden = unhidden;
  apply_filter (self);
  list_runs (self);

  if (hl_profile_has (profile, HL_HAS_SAMPLES))
    {
      hl_call_tree_project (self, arcs, cancellable);
      index_arcs (self, arcs);
    }
  else
    {
      sum_parts (self, &arcs, cancellable);
      index_arcs (self, arcs);
      hl_inclusive_project (self);
      if (unhidden != NULL)
        unlist_junctions (self);
      mark_functions_with_only_branches (self);
    }
  self->is_capped |= self->total == HL_COST_MAX && self->event->kind == HL_EVENT_DERIVED;
  find_hottest (self);
  return self;
}

static HlProjection *
project (HlProfile *profile,
         HlFunctionMap *map,
         const HlViewOptions *view_options,
         GCancellable *cancellable)
{
  HlProjection *plain = project_once (profile, map, view_options, NULL, cancellable);

  if (map->shown->is_hidden == NULL || hl_profile_has (profile, HL_HAS_SAMPLES))
    return plain;
  return project_once (profile, map, view_options, plain, cancellable);
}

static guint32
find_summable_event (const HlProfile *profile, const char *name)
{
  guint32 event = hl_profile_find_event (profile, name);

  return event != HL_NONE && profile->events[event].kind != HL_EVENT_RATIO ? event : HL_NONE;
}

static void
project_base (HlProjection *self, HlProfile *base, HlFunctionMap *map, GCancellable *cancellable)
{
  HlViewOptions view_options
      = { find_summable_event (base, self->event->name),
          .transforms = self->view_options.transforms, .files = self->view_options.files };

  if (view_options.event == HL_NONE)
    return;
  hl_filter_translate (&view_options.filter,
                       self->view_options.baseline ?: &self->view_options.filter, self->profile,
                       base);
  view_options.filter.skip_idle = self->view_options.filter.skip_idle;
  if (self->view_options.baseline != NULL)
    view_options.filter.program = self->view_options.filter.program;
  self->base = project (base, map, &view_options, cancellable);
  hl_filter_clear (&view_options.filter);

  self->run_scale = hl_share (self->n_runs, self->base->n_runs);
  if (self->view_options.baseline != NULL && hl_projection_get_duration (self) > 0
      && hl_projection_get_duration (self->base) > 0)
    self->run_scale
        *= hl_share (hl_projection_get_duration (self), hl_projection_get_duration (self->base));
  self->base_scale = self->view_options.normalize && self->base->total > 0
                         ? hl_share (self->total, self->base->total)
                         : self->run_scale;
  self->comparison = hl_comparison_new (self, cancellable);
}

HlProjection *
hl_projection_new (HlProfile *profile,
                   HlProfile *base,
                   const HlViewOptions *view_options,
                   GCancellable *cancellable,
                   GError **error)
{
  g_autoptr (HlFunctionMap) map = NULL;
  g_autoptr (HlFunctionMap) base_map = NULL;
  g_autoptr (HlProjection) self = NULL;

  g_return_val_if_fail (view_options->event < profile->n_events
                            && profile->events[view_options->event].kind != HL_EVENT_RATIO,
                        NULL);
  g_return_val_if_fail (base == NULL || view_options->baseline == NULL, NULL);

  if (view_options->baseline != NULL)
    base = profile;
  if (base != NULL
      && find_summable_event (base, profile->events[view_options->event].name) == HL_NONE)
    {
      g_set_error (error, HL_ERROR, HL_ERROR_NO_DATA,
                   _ ("%s cannot be compared with %s, which has no event %s"), profile->name,
                   base->name, profile->events[view_options->event].name);
      return NULL;
    }

  if (hl_transforms_needs_stacks (&view_options->transforms)
      && (!hl_profile_check_stacks (profile, error)
          || (base != NULL && !hl_profile_check_stacks (base, error))))
    return NULL;

  map = hl_function_map_new (profile, base, view_options, &base_map);
  self = project (profile, map, view_options, cancellable);
  if (base != NULL)
    project_base (self, base, base_map, cancellable);
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&self);
}

HlProjection *
hl_projection_derive (const HlProjection *self,
                      guint32 event,
                      const HlFilter *filter,
                      GCancellable *cancellable)
{
  HlViewOptions view_options = self->view_options;
  g_autoptr (HlProjection) derived = NULL;

  g_return_val_if_fail (
      event < self->profile->n_events && self->profile->events[event].kind != HL_EVENT_RATIO, NULL);

  view_options.event = event;
  if (filter != NULL)
    view_options.filter = *filter;
  derived = project (self->profile, self->map, &view_options, cancellable);
  if (self->base != NULL)
    project_base (derived, self->base->profile, self->base->map, cancellable);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&derived);
}

HlProjection *
hl_projection_derive_for_code (const HlProjection *self,
                               guint32 function,
                               GCancellable *cancellable)
{
  g_autoptr (HlFunctionMap) map = hl_function_map_new_for_code (self->map, self->profile, function);
  HlProjection *derived = project (self->profile, map, &self->view_options, cancellable);

  derived->base = self->base != NULL ? hl_projection_ref (self->base) : NULL;
  derived->comparison = self->base != NULL ? hl_comparison_ref (self->comparison) : NULL;
  derived->run_scale = self->run_scale;
  derived->base_scale = self->base_scale;
  return derived;
}
