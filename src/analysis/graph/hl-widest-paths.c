#include "analysis/graph/hl-widest-paths.h"

#include "base/hl-heap.h"

void
hl_widest_paths_init (HlWidestPaths *self,
                      const HlCallCosts *call_costs,
                      guint32 start,
                      HlCost floor,
                      const guint8 *stops)
{
  g_autoptr (GArray) heap = g_array_new (FALSE, FALSE, sizeof (HlHeapEntry));
  g_autofree guint8 *is_reached = g_new0 (guint8, call_costs->n_functions + 1);

  self->parent = g_new (guint32, call_costs->n_functions + 1);
  self->order = g_new (guint32, call_costs->n_functions + 1);
  self->n_reached = 0;

  /* A start of no weight is the last resort for a cycle that nothing calls. */
  for (guint32 f = 0; f < call_costs->n_functions; f++)
    {
      self->parent[f] = HL_NONE;
      if (f == start || (start == HL_NONE && call_costs->ceiling[f] >= floor))
        hl_heap_push (heap, (HlHeapEntry){ call_costs->uncalled[f], f, HL_NONE });
    }

  while (heap->len > 0)
    {
      HlHeapEntry offer = hl_heap_pop (heap);
      guint32 f = offer.index;

      if (is_reached[f])
        continue;
      is_reached[f] = TRUE;
      self->parent[f] = offer.parent;
      self->order[self->n_reached++] = f;
      if (stops != NULL && stops[f] && f != start)
        continue;

      for (guint32 i = call_costs->first_callee[f]; i < call_costs->first_callee[f + 1]; i++)
        {
          const HlArc *arc = &call_costs->arcs[i];
          HlCost weight = MIN (hl_call_costs_bound (call_costs, arc), call_costs->ceiling[f]);

          if (!is_reached[arc->callee] && call_costs->ceiling[arc->callee] >= floor)
            hl_heap_push (heap, (HlHeapEntry){ hl_cost_add (weight, 1), arc->callee, f });
        }
    }
}

void
hl_widest_paths_clear (HlWidestPaths *self)
{
  g_clear_pointer (&self->parent, g_free);
  g_clear_pointer (&self->order, g_free);
}
