#include "analysis/hl-stack-filter.h"

#include "profile/hl-function-names.h"

/* A stack holds a function even where that is hidden or folded. */
static void
drop_stacks (HlFunctionMap *map, const HlProfile *profile, const char *name, gboolean if_held)
{
  g_autofree guint8 *is_named = g_new0 (guint8, (gsize)map->shown->n_functions + 1);
  g_autofree guint8 *holds = g_new0 (guint8, (gsize)profile->n_frames + 1);

  for (guint32 i = 0; i < map->shown->n_functions; i++)
    is_named[i] = (guint8)hl_function_answers_to (&map->shown->functions[i], name);
  for (guint32 i = 0; i < profile->n_frames; i++)
    {
      const HlFrame *frame = &profile->frames[i];

      holds[i] = is_named[hl_function_map_get (map, frame->function)]
                 || (frame->caller != HL_NONE && holds[frame->caller]);
      map->is_dropped[i] |= holds[i] == if_held;
    }
}

static guint32
get_visible_caller (const HlFunctionMap *map, guint32 frame)
{
  return map->callers[frame] != HL_NONE ? map->visible_frames[map->callers[frame]] : HL_NONE;
}

/* A frame whose function is already on its stack takes the place of that outer frame. */
static void
collapse_recursion (HlFunctionMap *map, const HlProfile *profile)
{
  g_autofree guint32 *depths = g_new0 (guint32, (gsize)profile->n_frames + 1);
  /* By function, and 0 if unseen. It ends the search early in stacks that are very deep. */
  g_autofree guint32 *least_depths = g_new0 (guint32, (gsize)map->shown->n_functions + 1);

  map->callers = g_new0 (guint32, (gsize)profile->n_frames + 1);
  for (guint32 i = 0; i < profile->n_frames; i++)
    {
      guint32 function = map->stack_owners[i], caller;
      guint32 *least = &least_depths[function];

      map->callers[i] = profile->frames[i].caller;
      if (map->visible_frames[i] != i)
        continue;
      for (guint32 outer = get_visible_caller (map, i);
           *least > 0 && outer != HL_NONE && depths[outer] >= *least;
           outer = get_visible_caller (map, outer))
        if (map->stack_owners[outer] == function)
          {
            map->callers[i] = map->callers[outer];
            break;
          }
      caller = get_visible_caller (map, i);
      depths[i] = caller != HL_NONE ? depths[caller] + 1 : 1;
      *least = *least > 0 ? MIN (*least, depths[i]) : depths[i];
    }
}

void
hl_stack_filter_apply (HlFunctionMap *map, const HlProfile *profile, const HlTransforms *transforms)
{
  if (hl_transforms_drops_samples (transforms))
    {
      map->is_dropped = g_new0 (guint8, (gsize)profile->n_frames + 1);
      for (char **name = transforms->focused; name != NULL && *name != NULL; name++)
        drop_stacks (map, profile, *name, FALSE);
      for (char **name = transforms->dropped; name != NULL && *name != NULL; name++)
        drop_stacks (map, profile, *name, TRUE);
    }
  if (transforms->collapse_recursion)
    collapse_recursion (map, profile);
}
