#include "analysis/compare/hl-call-changes.h"

#include <math.h>

#include "analysis/code/hl-function-code.h"
#include "base/hl-index-table.h"
#include "profile/hl-system-code.h"

double
hl_projection_get_count_ratio (const HlProjection *projection, guint64 before, guint64 after)
{
  if (before == 0)
    return after == 0 ? 1 : INFINITY;
  return hl_share (after, before) / projection->run_scale;
}

static guint64
count_calls (const HlProjection *side, const HlArc *like)
{
  const HlArc *arc = hl_projection_find_arc (side, like->caller, like->callee);

  return arc != NULL ? arc->count : 0;
}

/* The call of FUNCTION, from outside VISITED, whose count departs most from EXPECTED in DIRECTION.
 */
static const HlArc *
find_changed_call (const HlProjection *projection,
                   guint32 function,
                   double expected,
                   double direction,
                   const HlIndexTable *visited)
{
  const HlProjection *side = direction > 0 ? projection : projection->base;
  const HlArc *found = NULL;
  double most = 0;

  for (guint32 i = side->first_caller[function]; i < side->first_caller[function + 1]; i++)
    {
      const HlArc *arc = &side->arcs[side->caller_arcs[i]];
      double excess
          = direction
            * ((double)count_calls (projection, arc)
               - expected * projection->run_scale * (double)count_calls (projection->base, arc));

      if (excess > most && hl_index_table_find (visited, arc->caller, 0) == HL_NONE)
        {
          most = excess;
          found = arc;
        }
    }
  return found;
}

static const HlArc *
find_main_call (const HlProjection *side, guint32 function, const HlIndexTable *visited)
{
  const HlArc *found = NULL;

  for (guint32 i = side->first_caller[function]; i < side->first_caller[function + 1]; i++)
    {
      const HlArc *arc = &side->arcs[side->caller_arcs[i]];

      if ((found == NULL || arc->cost > found->cost)
          && hl_index_table_find (visited, arc->caller, 0) == HL_NONE)
        found = arc;
    }
  return found;
}

static HlPlace
find_call_site (const HlProjection *projection, const HlArc *arc, GCancellable *cancellable)
{
  g_autoptr (HlFunctionCode) code = hl_function_code_new (projection, arc->caller, cancellable);
  HlCallSite found = { { .address = HL_NO_ADDRESS } };

  for (guint i = 0; i < code->calls->len; i++)
    if (g_array_index (code->calls, HlCallSite, i).callee == arc->callee
        && g_array_index (code->calls, HlCallSite, i).count > found.count)
      found = g_array_index (code->calls, HlCallSite, i);
  return found.place;
}

HlCountOrigin
hl_projection_find_count_origin (const HlProjection *projection,
                                 guint32 function,
                                 double expected,
                                 GCancellable *cancellable)
{
  const HlProjection *base = projection->base;
  double direction = hl_projection_get_count_ratio (projection, base->called[function],
                                                    projection->called[function])
                             > expected
                         ? 1
                         : -1;
  g_auto (HlIndexTable) visited = { 0 };
  const HlArc *origin = NULL, *arc;

  hl_index_table_intern (&visited, function, 0);
  while ((arc = find_changed_call (projection, function, expected, direction, &visited)) != NULL)
    {
      double of_call = hl_projection_get_count_ratio (projection, count_calls (base, arc),
                                                      count_calls (projection, arc));
      double of_caller = hl_projection_get_count_ratio (projection, base->called[arc->caller],
                                                        projection->called[arc->caller]);

      origin = arc;
      function = arc->caller;
      hl_index_table_intern (&visited, function, 0);
      /* Go on while the caller's own count explains half of the factor. */
      if (direction * log (of_caller / expected) < direction * log (of_call / expected) / 2)
        break;
    }
  if (origin == NULL)
    return (HlCountOrigin){ HL_NONE, HL_NONE, { .address = HL_NO_ADDRESS } };

  /* A user can change only the line that calls the library. */
  for (arc = origin; arc != NULL && hl_function_is_system (&projection->functions[arc->caller]);)
    {
      hl_index_table_intern (&visited, arc->caller, 0);
      arc = find_main_call (direction > 0 ? projection : base, arc->caller, &visited);
    }
  origin = arc ?: origin;
  return (HlCountOrigin){ origin->caller, origin->callee,
                          find_call_site (projection, origin, cancellable) };
}
