#include "analysis/overview/hl-allocating-calls.h"

#include "analysis/hl-own-code.h"
#include "profile/hl-allocators.h"
#include "profile/hl-system-code.h"

#define LEAST_SHARE 0.01
#define LONGEST_DETOUR 32

typedef struct
{
  const HlProjection *projection;
  HlAllocationFunc func;
  gpointer data;
} Search;

/* Valgrind gives a function the file of each container that was inlined into it, but the C++
 * library keeps to its names. */
static gboolean
has_borrowed_file (const HlFunction *function)
{
  return function->verdict == HL_OWNER_UNSAID && !hl_object_is_system (function->object)
         && hl_file_is_system (function->home)
         && (strstr (function->home, "include/c++/") != NULL
             || strchr (function->home, '/') == NULL)
         && (strchr (function->name, '(') != NULL || g_str_equal (function->name, "main"))
         && !hl_function_has_reserved_name (function);
}

static gboolean
is_own (const HlProjection *projection, guint32 index)
{
  const HlFunction *function = &projection->functions[index];

  return !function->is_other && function->home != NULL && !g_str_has_suffix (function->home, "???")
         && (!hl_function_is_system (function) || has_borrowed_file (function))
         && !hl_function_is_start_up (function) && !hl_function_is_allocator (function);
}

/* Whether the program's code has no part in most of what the call allocates. */
static gboolean
allocates_for_caller (const HlProjection *projection, const HlArc *arc)
{
  guint32 function;

  if (arc == NULL || (arc->flags & HL_ARC_NESTED) || arc->caller == arc->callee)
    return FALSE;
  function = arc->callee;
  for (guint depth = 0; depth < LONGEST_DETOUR && function != HL_NONE; depth++)
    {
      if (is_own (projection, function))
        return FALSE;
      function = hl_projection_find_main_callee (projection, function);
    }
  return TRUE;
}

static void
add_record (const HlDetail *detail, gpointer data)
{
  const Search *self = data;
  const HlProjection *projection = self->projection;
  HlAllocationSite site = { detail->function, detail->place, TRUE };

  if (detail->cost == 0
      || (detail->kind == HL_DETAIL_CALL
          && !allocates_for_caller (projection, hl_projection_find_arc (projection, site.function,
                                                                        detail->target_function))))
    return;
  site.place.address = HL_NO_ADDRESS;
  if (site.place.line == 0
      || hl_projection_is_system_place (projection, site.function, site.place.file))
    site.place = (HlPlace){ projection->functions[site.function].home, 0, HL_NO_ADDRESS };
  self->func (&site, detail->cost,
              detail->kind == HL_DETAIL_SELF
                  || hl_function_is_allocator (&projection->functions[detail->target_function]),
              self->data);
}

void
hl_allocating_calls_foreach (const HlProjection *projection,
                             HlAllocationFunc func,
                             gpointer data,
                             GCancellable *cancellable)
{
  Search self = { projection, func, data };

  for (guint32 i = 0; i < projection->n_functions; i++)
    if (hl_share (projection->inclusive[i], projection->total) >= LEAST_SHARE
        && is_own (projection, i))
      hl_projection_foreach_detail (projection, i, HL_DETAIL_SELF | HL_DETAIL_CALL, add_record,
                                    &self, cancellable);
}
