#include "ui/graph/hl-call-site.h"

#include "base/hl-index-table.h"

typedef struct
{
  HlPlace place;
  HlCost cost;
  guint64 count;
} Site;

typedef struct
{
  HlProjection *projection;
  guint32 caller;
  guint32 callee;

  HlIndexTable lines;
  GArray *sites; /* Site, one for each of the lines */
} Search;

static void
clear_search (gpointer data)
{
  Search *search = data;

  hl_projection_unref (search->projection);
  hl_index_table_clear (&search->lines);
  g_array_unref (search->sites);
}

static void
release_search (gpointer search)
{
  g_atomic_rc_box_release_full (search, clear_search);
}

static void
add_call (const HlDetail *detail, gpointer data)
{
  Search *search = data;
  guint32 index;
  Site *site;

  if (detail->target_function != search->callee)
    return;
  index = hl_index_table_intern (&search->lines, GPOINTER_TO_SIZE (detail->place.file),
                                 detail->place.line);
  g_array_set_size (search->sites, search->lines.size);
  site = &g_array_index (search->sites, Site, index);
  site->place = detail->place;
  site->cost = hl_cost_add (site->cost, detail->cost);
  site->count = hl_cost_add (site->count, detail->count);
}

static int
compare_sites (gconstpointer a, gconstpointer b)
{
  const Site *first = a;
  const Site *second = b;

  return first->cost != second->cost ? HL_COMPARE (second->cost, first->cost)
                                     : HL_COMPARE (second->count, first->count);
}

static gpointer
find_sites (gpointer input, GCancellable *cancellable, GError **error)
{
  Search *search = input;

  hl_projection_foreach_detail (search->projection, search->caller, HL_DETAIL_CALL, add_call,
                                search, cancellable);
  g_array_sort (search->sites, compare_sites);
  return g_atomic_rc_box_acquire (search);
}

static void
reveal_site (gpointer owner, gpointer result, const GError *error)
{
  Search *search = result;

  if (hl_selection_get_projection (owner) == search->projection)
    hl_selection_reveal (owner, search->caller,
                         search->sites->len > 0 ? &g_array_index (search->sites, Site, 0).place
                                                : NULL);
  release_search (search);
}

void
hl_call_site_reveal (HlJob *job, HlSelection *selection, guint32 caller, guint32 callee)
{
  static const HlJobKind kind = { find_sites, reveal_site, release_search, release_search };
  Search *search = g_atomic_rc_box_new0 (Search);

  search->projection = hl_projection_ref (hl_selection_get_projection (selection));
  search->caller = caller;
  search->callee = callee;
  search->sites = g_array_new (FALSE, TRUE, sizeof (Site));
  hl_job_start (job, &kind, selection, search);
}
