#include "analysis/graph/hl-widest-paths.h"

#include "base/hl-heap.h"

void
hl_widest_paths_init (
    HlWidestPaths *self, const HlCallFlow *flow, guint32 start, HlCost floor, const guint8 *stops)
{
  g_autoptr (GArray) heap = g_array_new (FALSE, FALSE, sizeof (HlHeapEntry));
  g_autofree guint8 *is_reached = g_new0 (guint8, flow->n_functions + 1);

  self->parent = g_new (guint32, flow->n_functions + 1);
  self->order = g_new (guint32, flow->n_functions + 1);
  self->n_reached = 0;

  /* A start of no weight is the last resort for a cycle that nothing calls. */
  for (guint32 f = 0; f < flow->n_functions; f++)
    {
      self->parent[f] = HL_NONE;
      if (f == start || (start == HL_NONE && flow->ceiling[f] >= floor))
        hl_heap_push (heap, (HlHeapEntry){ flow->uncalled[f], f, HL_NONE });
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

      for (guint32 i = flow->first_callee[f]; i < flow->first_callee[f + 1]; i++)
        {
          const HlArc *arc = &flow->arcs[i];
          HlCost weight = MIN (hl_call_flow_bound (flow, arc), flow->ceiling[f]);

          if (!is_reached[arc->callee] && flow->ceiling[arc->callee] >= floor)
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
