#include "analysis/hl-components.h"

#include <stdlib.h>
#include <string.h>

#include "base/hl-memory.h"

#define MOST_INSERTED 16

static guint32
get_end (const HlArc *arc, gboolean caller)
{
  return caller ? arc->caller : arc->callee;
}

/* A counting sort by one end of the arcs. */
static guint32 *
order_by_end (
    const HlArc *arcs, guint32 n_arcs, guint32 n_functions, gboolean caller, guint32 **first_out)
{
  g_autofree guint32 *first = hl_new_zeros (guint32, (gsize)n_functions + 2);
  guint32 *sorted = hl_new_zeros (guint32, (gsize)n_arcs + 1);

  for (guint32 i = 0; i < n_arcs; i++)
    first[get_end (&arcs[i], caller) + 2]++;
  for (guint32 function = 0; function < n_functions; function++)
    first[function + 2] += first[function + 1];
  for (guint32 i = 0; i < n_arcs; i++)
    sorted[first[get_end (&arcs[i], caller) + 1]++] = i;
  *first_out = g_steal_pointer (&first);
  return sorted;
}

guint32 *
hl_arcs_index_callers (const HlArc *arcs,
                       guint32 n_arcs,
                       guint32 n_functions,
                       guint32 **first_caller)
{
  return order_by_end (arcs, n_arcs, n_functions, FALSE, first_caller);
}

static int
compare_callees (const void *a, const void *b)
{
  return HL_COMPARE (((const HlArc *)a)->callee, ((const HlArc *)b)->callee);
}

/* Most functions call a few others, for which qsort () takes several times as long. */
static void
sort_by_callee (HlArc *arcs, guint32 n_arcs)
{
  if (n_arcs > MOST_INSERTED)
    qsort (arcs, n_arcs, sizeof *arcs, compare_callees);
  for (guint32 i = 1; i < n_arcs; i++)
    for (guint32 at = i; at > 0 && arcs[at - 1].callee > arcs[at].callee; at--)
      {
        HlArc arc = arcs[at];

        arcs[at] = arcs[at - 1];
        arcs[at - 1] = arc;
      }
}

static gboolean
is_in_order_of_callers (const HlArc *arcs, guint32 n_arcs)
{
  for (guint32 i = 1; i < n_arcs; i++)
    if (arcs[i].caller < arcs[i - 1].caller)
      return FALSE;
  return TRUE;
}

static void
sort_by_caller (GArray **arcs, guint32 n_functions)
{
  g_autoptr (GArray) unsorted = *arcs;
  const HlArc *all = (HlArc *)(gpointer)unsorted->data;
  g_autofree guint32 *first = NULL;
  g_autofree guint32 *order = order_by_end (all, unsorted->len, n_functions, TRUE, &first);

  *arcs = g_array_new (FALSE, FALSE, sizeof (HlArc));
  hl_array_grow (*arcs, unsorted->len);
  for (guint32 i = 0; i < unsorted->len; i++)
    g_array_index (*arcs, HlArc, i) = all[order[i]];
}

guint32 *
hl_arcs_sort (GArray **arcs, guint32 n_functions)
{
  guint32 *first = hl_new_zeros (guint32, (gsize)n_functions + 2);
  g_autofree guint32 *latest
      = hl_new_zeros (guint32, (gsize)n_functions + 1); /* by callee: an arc plus 1 */
  guint32 n_arcs = (*arcs)->len, n_merged = 0;
  HlArc *all;

  if (!is_in_order_of_callers ((HlArc *)(gpointer)(*arcs)->data, n_arcs))
    sort_by_caller (arcs, n_functions);
  all = (HlArc *)(gpointer)(*arcs)->data;
  for (guint32 caller = 0, i = 0; caller < n_functions; caller++)
    {
      first[caller] = n_merged;
      for (; i < n_arcs && all[i].caller == caller; i++)
        {
          HlArc arc = all[i];

          if (latest[arc.callee] <= first[caller])
            {
              all[n_merged++] = arc;
              latest[arc.callee] = n_merged;
              continue;
            }
          hl_arc_add (&all[latest[arc.callee] - 1], &arc);
        }
      if (n_merged > first[caller] + 1)
        sort_by_callee (all + first[caller], n_merged - first[caller]);
    }
  first[n_functions] = n_merged;
  g_array_set_size (*arcs, n_merged);
  return first;
}

/* Tarjan's algorithm, with its own stack because call chains can be a million deep. It jumps
 * about, so it keeps to arrays that are small enough for the cache. */
#define CLOSED G_MAXUINT32

typedef struct
{
  guint32 function;
  guint32 next_arc;
  guint32 lowest;
} Visit;

typedef struct
{
  guint32 *component;
  guint32 *visited; /* the order of the first visit, from 1; CLOSED once it has its component */
  guint32 *open;
  Visit *path;
  guint32 n_visited, n_path, n_open, n_components;
} Search;

static inline void
enter (Search *self, guint32 function, const guint32 *first_arc)
{
  self->visited[function] = ++self->n_visited;
  self->open[self->n_open++] = function;
  self->path[self->n_path++] = (Visit){ function, first_arc[function], self->n_visited };
}

static inline void
leave (Search *self)
{
  Visit visit = self->path[--self->n_path];

  if (self->n_path > 0)
    self->path[self->n_path - 1].lowest = MIN (self->path[self->n_path - 1].lowest, visit.lowest);
  if (visit.lowest != self->visited[visit.function])
    return;

  while (self->visited[visit.function] != CLOSED)
    {
      guint32 member = self->open[--self->n_open];

      self->visited[member] = CLOSED;
      self->component[member] = self->n_components;
    }
  self->n_components++;
}

guint32 *
hl_find_components (const HlArc *arcs,
                    const guint32 *first_arc,
                    guint32 n_functions,
                    const guint8 *only)
{
  gsize n = (gsize)n_functions + 1;
  g_autofree guint32 *callees = hl_new_zeros (guint32, (gsize)first_arc[n_functions] + 1);
  g_autofree guint32 *visited = hl_new_zeros (guint32, n);
  g_autofree guint32 *open = g_new (guint32, n);
  g_autofree Visit *path = g_new (Visit, n);
  Search search = { hl_new_zeros (guint32, n), visited, open, path };

  search.component[n_functions] = HL_NONE;
  for (guint32 i = 0; i < first_arc[n_functions]; i++)
    callees[i] = arcs[i].callee;

  for (guint32 root = 0; root < n_functions; root++)
    {
      if (visited[root] == 0)
        enter (&search, root, first_arc);

      while (search.n_path > 0)
        {
          Visit *visit = &path[search.n_path - 1];
          guint32 callee;

          if (visit->next_arc == first_arc[visit->function + 1])
            {
              leave (&search);
              continue;
            }

          callee = callees[visit->next_arc++];
          if (only != NULL && !(only[visit->function] && only[callee]))
            continue;
          if (visited[callee] == 0)
            enter (&search, callee, first_arc);
          else
            visit->lowest = MIN (visit->lowest, visited[callee]);
        }
    }
  return search.component;
}
