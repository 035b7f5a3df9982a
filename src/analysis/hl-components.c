#include "analysis/hl-components.h"

#include <string.h>

static guint32
get_end (const HlArc *arc, gboolean caller)
{
  return caller ? arc->caller : arc->callee;
}

/* A stable counting sort of ORDER (NULL: the arcs as they are) by one end of the arcs. */
static guint32 *
order_by_end (const HlArc *arcs,
              const guint32 *order,
              guint32 n_arcs,
              guint32 n_functions,
              gboolean caller,
              guint32 **first_out)
{
  g_autofree guint32 *first = g_new0 (guint32, (gsize)n_functions + 2);
  guint32 *sorted = g_new0 (guint32, (gsize)n_arcs + 1);

  for (guint32 i = 0; i < n_arcs; i++)
    first[get_end (&arcs[i], caller) + 2]++;
  for (guint32 function = 0; function < n_functions; function++)
    first[function + 2] += first[function + 1];
  for (guint32 i = 0; i < n_arcs; i++)
    {
      guint32 arc = order != NULL ? order[i] : i;

      sorted[first[get_end (&arcs[arc], caller) + 1]++] = arc;
    }
  if (first_out != NULL)
    *first_out = g_steal_pointer (&first);
  return sorted;
}

guint32 *
hl_arcs_index_callers (const HlArc *arcs,
                       guint32 n_arcs,
                       guint32 n_functions,
                       guint32 **first_caller)
{
  return order_by_end (arcs, NULL, n_arcs, n_functions, FALSE, first_caller);
}

guint32 *
hl_arcs_sort (GArray **arcs, guint32 n_functions)
{
  g_autoptr (GArray) unsorted = *arcs;
  const HlArc *all = (HlArc *)(gpointer)unsorted->data;
  g_autofree guint32 *by_callee = order_by_end (all, NULL, unsorted->len, n_functions, FALSE, NULL);
  g_autofree guint32 *order = order_by_end (all, by_callee, unsorted->len, n_functions, TRUE, NULL);
  guint32 *first = g_new0 (guint32, (gsize)n_functions + 1);
  GArray *sorted = g_array_sized_new (FALSE, FALSE, sizeof (HlArc), unsorted->len);
  HlArc *last = NULL;

  for (guint32 i = 0; i < unsorted->len; i++)
    {
      const HlArc *arc = &all[order[i]];

      if (last != NULL && last->caller == arc->caller && last->callee == arc->callee)
        {
          last->count = hl_cost_add (last->count, arc->count);
          last->cost = hl_cost_add (last->cost, arc->cost);
          last->flags |= arc->flags;
          continue;
        }
      g_array_append_vals (sorted, arc, 1);
      last = &g_array_index (sorted, HlArc, sorted->len - 1);
      first[arc->caller + 1]++;
    }
  for (guint32 function = 0; function < n_functions; function++)
    first[function + 1] += first[function];
  *arcs = sorted;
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
  g_autofree guint32 *scratch = g_new0 (guint32, 5 * n);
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
