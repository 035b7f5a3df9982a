#include "analysis/overview/hl-call-sites.h"

#include "analysis/hl-own-code.h"
#include "base/hl-index-table.h"

typedef struct
{
  const HlProjection *projection;
  HlIndexTable index;
  GArray *sites;
} Collector;

static void
add_call (const HlDetail *detail, gpointer data)
{
  Collector *self = data;
  HlCallSite *site;
  guint32 index;

  if (detail->place.line == 0
      || hl_projection_is_system_place (self->projection, detail->function, detail->place.file))
    return;
  index = hl_index_table_intern (&self->index, (guintptr)detail->place.file,
                                 hl_pair (detail->place.line, detail->target_function));
  if (index == self->sites->len)
    g_array_append_vals (self->sites,
                         &(HlCallSite){ { detail->place.file, detail->place.line, HL_NO_ADDRESS },
                                        detail->target_function },
                         1);
  site = &g_array_index (self->sites, HlCallSite, index);
  site->cost = hl_cost_add (site->cost, detail->cost);
  site->count = hl_cost_add (site->count, detail->count);
}

static int
compare_sites (gconstpointer first, gconstpointer second)
{
  const HlCallSite *a = first, *b = second;

  return HL_COMPARE (b->cost, a->cost) ?: HL_COMPARE (a->place.line, b->place.line);
}

GArray *
hl_call_sites_new (const HlProjection *projection, guint32 caller, GCancellable *cancellable)
{
  Collector self = { projection, .sites = g_array_new (FALSE, FALSE, sizeof (HlCallSite)) };

  if (hl_profile_has (projection->profile, HL_HAS_LINES)
      && !hl_profile_has_caveat (projection->profile, HL_CAVEAT_FIRST_LINES))
    hl_projection_foreach_detail (projection, caller, HL_DETAIL_CALL, add_call, &self, cancellable);
  hl_index_table_clear (&self.index);
  g_array_sort (self.sites, compare_sites);
  return self.sites;
}

const HlCallSite *
hl_call_sites_find (const GArray *sites, guint32 callee)
{
  for (guint i = 0; i < sites->len; i++)
    if (g_array_index (sites, HlCallSite, i).callee == callee)
      return &g_array_index (sites, HlCallSite, i);
  return NULL;
}
