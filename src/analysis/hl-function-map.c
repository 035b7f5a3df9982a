#include "analysis/hl-function-map.h"

#include <string.h>

#include "base/hl-index-table.h"
#include "base/hl-memory.h"
#include "base/hl-text.h"
#include "profile/hl-allocators.h"
#include "profile/hl-function-names.h"
#include "profile/hl-function-traits.h"
#include "profile/hl-system-code.h"
#include "analysis/hl-stack-filter.h"

static void
clear_shown (gpointer data)
{
  HlShownFunctions *self = data;

  g_free (self->is_hidden);
  for (gsize i = 0; i < G_N_ELEMENTS (self->sides); i++)
    {
      g_clear_pointer (&self->sides[i].inlining, hl_inlining_free);
      g_clear_pointer (&self->sides[i].profile, hl_profile_unref);
      g_free (self->sides[i].shown_of);
      g_free (self->sides[i].first_member);
      g_free (self->sides[i].members);
    }
  g_clear_pointer (&self->own_functions, g_array_unref);
}

static void
clear_map (gpointer data)
{
  HlFunctionMap *self = data;

  g_atomic_rc_box_release_full (self->shown, clear_shown);
  g_clear_pointer (&self->shape, self->free_shape);
  /* They are one array where they would be equal. */
  if (self->places != self->hosts)
    g_free (self->places);
  if (self->visible_frames != self->hosts)
    g_free (self->visible_frames);
  g_free (self->hosts);
  g_free (self->stack_owners);
  g_free (self->callers);
  g_free (self->is_dropped);
}

HlFunctionMap *
hl_function_map_ref (HlFunctionMap *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
hl_function_map_unref (HlFunctionMap *self)
{
  g_atomic_rc_box_release_full (self, clear_map);
}

/* The profile's functions, with those that differ only in context as one if they are merged. */
static GArray *
list_functions (HlFunctionMap *map, const HlProfile *profile, const HlTransforms *transforms)
{
  gboolean merge = transforms->merge_contexts;
  g_autofree HlFunction *judged
      = hl_ownership_is_empty (&transforms->ownership)
            ? NULL
            : hl_profile_judge_functions (profile, &transforms->ownership);
  GArray *functions = g_array_new (FALSE, FALSE, sizeof (HlFunction));
  g_auto (HlIndexTable) places = { 0 };
  g_auto (HlIndexTable) merged = { 0 };

  map->shown_of = g_new (guint32, (gsize)profile->n_functions + 1);
  for (guint32 i = 0; i < profile->n_functions; i++)
    {
      HlFunction function = (judged ?: profile->functions)[i];

      map->shown_of[i] = i;
      if (merge)
        map->shown_of[i] = hl_index_table_intern (
            &merged, function.bare_name,
            hl_index_table_intern (&places, (guintptr)function.file, (guintptr)function.object));
      if (map->shown_of[i] < functions->len)
        continue;

      if (merge && function.bare_name != function.string)
        {
          function.name = hl_profile_get_string (profile, function.string = function.bare_name);
          function.base_length = MIN (function.base_length, (guint32)strlen (function.name));
          function.is_deeper = FALSE;
        }
      g_array_append_val (functions, function);
    }
  return functions;
}

/* Gives the base's functions the indexes of their matches, and appends those that have none. */
static void
join_base (HlFunctionMap *base_map, const HlProfile *base, const HlTransforms *transforms)
{
  GArray *shown = base_map->shown->own_functions;
  g_autoptr (GArray) older = list_functions (base_map, base, transforms);
  g_autofree guint32 *matches
      = hl_functions_match ((HlFunction *)(gpointer)shown->data, shown->len,
                            (HlFunction *)(gpointer)older->data, older->len);

  for (guint32 i = 0; i < older->len; i++)
    if (matches[i] == HL_NONE)
      {
        matches[i] = shown->len;
        g_array_append_val (shown, g_array_index (older, HlFunction, i));
      }
  for (guint32 i = 0; i < base->n_functions; i++)
    base_map->shown_of[i] = matches[base_map->shown_of[i]];
}

static gboolean
is_hidden (const HlFunction *function, const HlTransforms *transforms)
{
  if (transforms->hide_system && hl_function_is_system (function))
    return TRUE;
  for (char **name = transforms->hidden_functions; name != NULL && *name != NULL; name++)
    if (hl_function_answers_to (function, *name))
      return TRUE;
  for (char **object = transforms->hidden_objects; object != NULL && *object != NULL; object++)
    if (hl_path_ends_with (function->object, *object))
      return TRUE;
  return FALSE;
}

static void
list_members (HlFunctionMap *self, const HlProfile *profile)
{
  guint32 *first = self->first_member = g_new0 (guint32, (gsize)self->shown->n_functions + 2);

  self->members = g_new (guint32, profile->n_functions);
  for (guint32 i = 0; i < profile->n_functions; i++)
    first[self->shown_of[i] + 2]++;
  for (guint32 i = 0; i < self->shown->n_functions; i++)
    first[i + 2] += first[i + 1];
  for (guint32 i = 0; i < profile->n_functions; i++)
    self->members[first[self->shown_of[i] + 1]++] = i;
}

static void
find_hosts (HlFunctionMap *self, const HlProfile *profile, HlInlined inlined)
{
  gboolean folds_inlined
      = inlined == HL_INLINED_OWN && hl_profile_has (profile, HL_HAS_INLINED_FRAMES);
  /* What a vector allocates costs the line that grows it, whether that code was inlined or not. */
  gboolean folds_containers
      = inlined == HL_INLINED_OWN && hl_profile_has (profile, HL_HAS_ALLOCATIONS);
  g_autofree guint8 *is_system = g_new0 (guint8, (gsize)profile->n_functions + 1);
  g_autofree guint8 *is_container = g_new0 (guint8, (gsize)profile->n_functions + 1);

  for (guint32 i = 0; i < profile->n_functions && (folds_inlined || folds_containers); i++)
    {
      const HlFunction *function = &self->shown->functions[hl_function_map_get (self, i)];

      is_system[i] = (guint8)hl_function_is_system (function);
      is_container[i]
          = folds_containers
            && (hl_function_is_container_code (function) || hl_function_is_allocator (function));
    }

  self->hosts = hl_new_zeros (guint32, profile->n_frames);
  self->places = inlined == HL_INLINED_NONE ? g_new (guint32, profile->n_frames) : self->hosts;
  for (guint32 i = 0; i < profile->n_frames; i++)
    {
      const HlFrame *frame = &profile->frames[i];
      gboolean is_folded = frame->caller != HL_NONE
                           && (is_container[frame->function]
                               || (frame->is_inlined
                                   && (inlined == HL_INLINED_NONE || is_system[frame->function])));

      self->hosts[i] = is_folded ? self->hosts[frame->caller] : i;
      self->places[i] = inlined == HL_INLINED_NONE ? i : self->hosts[i];
    }
}

/* A stack that is hidden altogether is charged to its root, so that no cost is lost. */
static void
find_stack_owners (HlFunctionMap *self, const HlProfile *profile)
{
  self->visible_frames
      = self->shown->is_hidden != NULL ? g_new0 (guint32, profile->n_frames) : self->hosts;
  self->stack_owners = hl_new_zeros (guint32, profile->n_frames);
  for (guint32 i = 0; i < profile->n_frames; i++)
    {
      const HlFrame *frame = &profile->frames[i];
      guint32 function = hl_function_map_get (self, frame->function);
      gboolean is_visible = self->hosts[i] == i && !hl_function_map_hides (self, function);
      gboolean is_root = frame->caller == HL_NONE;

      self->visible_frames[i] = is_visible ? i
                                : is_root  ? HL_NONE
                                           : self->visible_frames[frame->caller];
      self->stack_owners[i] = is_visible || is_root ? function : self->stack_owners[frame->caller];
    }
}

static HlFunctionMap *
new_map (HlShownFunctions *shown)
{
  HlFunctionMap *self = g_atomic_rc_box_new0 (HlFunctionMap);

  self->shown = shown;
  return self;
}

static void
complete_map (HlFunctionMap *self,
              guint side,
              HlProfile *profile,
              const HlViewOptions *view_options)
{
  if (self->shown_of != NULL)
    list_members (self, profile);
  find_hosts (self, profile, view_options->transforms.inlined);
  find_stack_owners (self, profile);
  if (hl_transforms_drops_samples (&view_options->transforms))
    self->is_dropped
        = hl_stack_filter_find_dropped (profile, &view_options->transforms, self->shown->functions,
                                        self->shown->n_functions, self->shown_of);
  if (view_options->transforms.collapse_recursion)
    self->callers = hl_stack_filter_collapse_recursion (
        profile, self->visible_frames, self->stack_owners, self->shown->n_functions);
  if (view_options->transforms.inlined == HL_INLINED_OWN)
    self->inlining
        = hl_inlining_new (profile, view_options->files, &view_options->transforms.ownership);
  self->shown->sides[side].profile = hl_profile_ref (profile);
  self->shown->sides[side].inlining = self->inlining;
  self->shown->sides[side].shown_of = self->shown_of;
  self->shown->sides[side].first_member = self->first_member;
  self->shown->sides[side].members = self->members;
}

HlFunctionMap *
hl_function_map_new (HlProfile *profile,
                     HlProfile *base,
                     const HlViewOptions *view_options,
                     HlFunctionMap **base_map)
{
  const HlTransforms *transforms = &view_options->transforms;
  HlShownFunctions *shown = g_atomic_rc_box_new0 (HlShownFunctions);
  HlFunctionMap *self = new_map (shown);

  shown->functions = profile->functions;
  shown->n_functions = profile->n_functions;

  if (base != NULL || transforms->merge_contexts || !hl_ownership_is_empty (&transforms->ownership))
    {
      shown->own_functions = list_functions (self, profile, transforms);
      if (base != NULL)
        {
          *base_map = new_map (g_atomic_rc_box_acquire (shown));
          join_base (*base_map, base, transforms);
        }
      shown->functions = (HlFunction *)(gpointer)shown->own_functions->data;
      shown->n_functions = shown->own_functions->len;
    }

  if (hl_transforms_hides_any (transforms))
    {
      shown->is_hidden = g_new (guint8, shown->n_functions);
      for (guint32 i = 0; i < shown->n_functions; i++)
        shown->is_hidden[i] = (guint8)is_hidden (&shown->functions[i], transforms);
    }

  complete_map (self, 0, profile, view_options);
  if (base != NULL)
    complete_map (*base_map, 1, base, view_options);
  return self;
}

HlFunctionMap *
hl_function_map_new_for_code (const HlFunctionMap *map, const HlProfile *profile, guint32 kept)
{
  HlFunctionMap *self = new_map (g_atomic_rc_box_acquire (map->shown));

  self->inlining = map->inlining;
  self->shown_of = map->shown_of;
  self->first_member = map->first_member;
  self->members = map->members;
  self->places = g_memdup2 (map->places, profile->n_frames * sizeof (guint32));
  self->callers = g_memdup2 (map->callers, profile->n_frames * sizeof (guint32));
  self->is_dropped = g_memdup2 (map->is_dropped, profile->n_frames);
  self->hosts = g_new0 (guint32, profile->n_frames);
  for (guint32 i = 0; i < profile->n_frames; i++)
    {
      const HlFrame *frame = &profile->frames[i];
      gboolean is_folded
          = frame->is_inlined && frame->caller != HL_NONE
            && (map->hosts[i] != i || hl_function_map_get (map, frame->function) != kept);

      self->hosts[i] = is_folded ? self->hosts[frame->caller] : i;
      if (is_folded && self->callers != NULL)
        self->callers[i] = frame->caller;
    }
  find_stack_owners (self, profile);
  return self;
}

gboolean
hl_function_map_can_fold (const HlFunctionMap *self, guint32 shown)
{
  for (gsize side = 0; side < G_N_ELEMENTS (self->shown->sides); side++)
    {
      HlInlining *inlining = self->shown->sides[side].inlining;
      const guint32 *members = self->shown->sides[side].members;
      const guint32 *first = self->shown->sides[side].first_member;

      if (inlining == NULL)
        continue;
      if (members == NULL)
        return hl_inlining_get (inlining, shown)->is_placed;
      for (guint32 i = first[shown]; i < first[shown + 1]; i++)
        if (!hl_inlining_get (inlining, members[i])->is_placed)
          return FALSE;
    }
  return self->inlining != NULL;
}
