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
  g_autofree guint32 *first = g_new0 (guint32, (gsize)n_functions + 2);
  guint32 *sorted = g_new0 (guint32, (gsize)n_arcs + 1);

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

guint32 *
hl_arcs_sort (GArray **arcs, guint32 n_functions)
{
  g_autoptr (GArray) unsorted = *arcs;
  const HlArc *all = (HlArc *)(gpointer)unsorted->data;
  guint32 *first;
  g_autofree guint32 *order = order_by_end (all, unsorted->len, n_functions, TRUE, &first);
  g_autofree guint32 *latest
      = g_new0 (guint32, (gsize)n_functions + 1); /* by callee: an arc plus 1 */
  HlArc *sorted;
  guint32 n_sorted = 0;

  *arcs = g_array_set_size (g_array_new (FALSE, FALSE, sizeof (HlArc)), unsorted->len);
  sorted = (HlArc *)(gpointer)(*arcs)->data;
  for (guint32 caller = 0, i = 0; caller < n_functions; caller++)
    {
      first[caller] = n_sorted;
      for (; i < first[caller + 1]; i++)
        {
          const HlArc *arc = &all[order[i]];
          HlArc *sum;

          if (latest[arc->callee] <= first[caller])
            {
              sorted[n_sorted++] = *arc;
              latest[arc->callee] = n_sorted;
              continue;
            }
          sum = &sorted[latest[arc->callee] - 1];
          sum->count = hl_cost_add (sum->count, arc->count);
          sum->cost = hl_cost_add (sum->cost, arc->cost);
          sum->flags |= arc->flags;
        }
      if (n_sorted > first[caller])
        sort_by_callee (sorted + first[caller], n_sorted - first[caller]);
    }
  first[n_functions] = n_sorted;
  g_array_set_size (*arcs, n_sorted);
  return first;
}

/* Tarjan's algorithm, with its own stack because call chains can be a million deep. */
typedef struct
{
  guint32 *component; /* HL_NONE while open */
  guint32 *visited;   /* the order of the first visit, from 1 */
  guint32 *lowest;
  guint32 *next_arc;
  guint32 *path;
  guint32 *open;
  guint32 n_visited, n_path, n_open, n_components;
} Search;

static void
enter (Search *self, guint32 function, const guint32 *first_arc)
{
  self->visited[function] = self->lowest[function] = ++self->n_visited;
  self->next_arc[function] = first_arc[function];
  self->path[self->n_path++] = self->open[self->n_open++] = function;
}

static void
leave (Search *self, guint32 function)
{
  if (--self->n_path > 0)
    {
      guint32 *callers = &self->lowest[self->path[self->n_path - 1]];

      *callers = MIN (*callers, self->lowest[function]);
    }
  if (self->lowest[function] != self->visited[function])
    return;

  while (self->component[function] == HL_NONE)
    self->component[self->open[--self->n_open]] = self->n_components;
  self->n_components++;
}

guint32 *
hl_find_components (const HlArc *arcs,
                    const guint32 *first_arc,
                    guint32 n_functions,
                    const guint8 *only)
{
  gsize n = (gsize)n_functions + 1;
  g_autofree guint32 *scratch = hl_prefault (g_new0 (guint32, 5 * n), 3 * n * sizeof (guint32));
  Search search = { memset (g_new (guint32, n), 0xff, n * sizeof (guint32)),
                    scratch,
                    scratch + n,
                    scratch + 2 * n,
                    scratch + 3 * n,
                    scratch + 4 * n };

  for (guint32 root = 0; root < n_functions; root++)
    {
      if (search.visited[root] == 0)
        enter (&search, root, first_arc);

      while (search.n_path > 0)
        {
          guint32 function = search.path[search.n_path - 1];
          guint32 callee;

          if (search.next_arc[function] == first_arc[function + 1])
            {
              leave (&search, function);
              continue;
            }

          callee = arcs[search.next_arc[function]++].callee;
          if (only != NULL && !(only[function] && only[callee]))
            continue;
          if (search.visited[callee] == 0)
            enter (&search, callee, first_arc);
          else if (search.component[callee] == HL_NONE)
            search.lowest[function] = MIN (search.lowest[function], search.visited[callee]);
        }
    }
  return search.component;
}
