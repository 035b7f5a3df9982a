#include "analysis/hl-stack-filter.h"

#include "profile/hl-function-names.h"

/* A stack holds a function even where that is hidden or folded. */
static void
drop_stacks (guint8 *is_dropped,
             const HlProfile *profile,
             const guint8 *is_named,
             const guint32 *shown_of,
             gboolean if_held)
{
  g_autofree guint8 *holds = g_new0 (guint8, (gsize)profile->n_frames + 1);

  for (guint32 i = 0; i < profile->n_frames; i++)
    {
      const HlFrame *frame = &profile->frames[i];

      holds[i] = is_named[shown_of != NULL ? shown_of[frame->function] : frame->function]
                 || (frame->caller != HL_NONE && holds[frame->caller]);
      is_dropped[i] |= holds[i] == if_held;
    }
}

guint8 *
hl_stack_filter_find_dropped (const HlProfile *profile,
                              const HlTransforms *transforms,
                              const HlFunction *functions,
                              guint32 n_functions,
                              const guint32 *shown_of)
{
  guint8 *is_dropped = g_new0 (guint8, (gsize)profile->n_frames + 1);
  g_autofree guint8 *is_named = g_new0 (guint8, (gsize)n_functions + 1);

  for (int if_held = FALSE; if_held <= TRUE; if_held++)
    for (char **name = if_held ? transforms->dropped : transforms->focused;
         name != NULL && *name != NULL; name++)
      {
        for (guint32 i = 0; i < n_functions; i++)
          is_named[i] = (guint8)hl_function_answers_to (&functions[i], *name);
        drop_stacks (is_dropped, profile, is_named, shown_of, if_held);
      }
  return is_dropped;
}

static guint32
get_visible_caller (const guint32 *callers, const guint32 *visible_frames, guint32 frame)
{
  return callers[frame] != HL_NONE ? visible_frames[callers[frame]] : HL_NONE;
}

guint32 *
hl_stack_filter_collapse_recursion (const HlProfile *profile,
                                    const guint32 *visible_frames,
                                    const guint32 *owners,
                                    guint32 n_functions)
{
  guint32 *callers = g_new0 (guint32, (gsize)profile->n_frames + 1);
  g_autofree guint32 *depths = g_new0 (guint32, (gsize)profile->n_frames + 1);
  /* By function, and 0 if unseen. It ends the search early in stacks that are very deep. */
  g_autofree guint32 *least_depths = g_new0 (guint32, (gsize)n_functions + 1);

  for (guint32 i = 0; i < profile->n_frames; i++)
    {
      guint32 function = owners[i], caller;
      guint32 *least = &least_depths[function];

      callers[i] = profile->frames[i].caller;
      if (visible_frames[i] != i)
        continue;
      for (guint32 outer = get_visible_caller (callers, visible_frames, i);
           *least > 0 && outer != HL_NONE && depths[outer] >= *least;
           outer = get_visible_caller (callers, visible_frames, outer))
        if (owners[outer] == function)
          {
            callers[i] = callers[outer];
            break;
          }
      caller = get_visible_caller (callers, visible_frames, i);
      depths[i] = caller != HL_NONE ? depths[caller] + 1 : 1;
      *least = *least > 0 ? MIN (*least, depths[i]) : depths[i];
    }
  return callers;
}
