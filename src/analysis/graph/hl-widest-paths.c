#include "analysis/graph/hl-widest-paths.h"

typedef struct
{
  HlCost weight;
  guint32 function;
  guint32 parent;
} Offer;

static gboolean
is_better (const Offer *a, const Offer *b)
{
  return a->weight != b->weight ? a->weight > b->weight : a->function < b->function;
}

static void
push_offer (GArray *heap, Offer offer)
{
  guint at = heap->len;

  g_array_set_size (heap, at + 1);
  for (; at > 0 && is_better (&offer, &g_array_index (heap, Offer, (at - 1) / 2));
       at = (at - 1) / 2)
    g_array_index (heap, Offer, at) = g_array_index (heap, Offer, (at - 1) / 2);
  g_array_index (heap, Offer, at) = offer;
}

static Offer
pop_offer (GArray *heap)
{
  Offer *offers = &g_array_index (heap, Offer, 0);
  guint size = heap->len - 1;
  Offer best = offers[0];
  guint at = 0;

  for (guint child = 1; child < size; child = 2 * at + 1)
    {
      if (child + 1 < size && is_better (&offers[child + 1], &offers[child]))
        child++;
      if (!is_better (&offers[child], &offers[size]))
        break;
      offers[at] = offers[child];
      at = child;
    }
  offers[at] = offers[size];
  g_array_set_size (heap, size);
  return best;
}

void
hl_widest_paths_init (
    HlWidestPaths *self, const HlCallFlow *flow, guint32 start, HlCost floor, const guint8 *stops)
{
  g_autoptr (GArray) heap = g_array_new (FALSE, FALSE, sizeof (Offer));
  g_autofree guint8 *is_reached = g_new0 (guint8, flow->n_functions + 1);

  self->parent = g_new (guint32, flow->n_functions + 1);
  self->order = g_new (guint32, flow->n_functions + 1);
  self->n_reached = 0;

  /* A start of no weight is the last resort for a cycle that nothing calls. */
  for (guint32 f = 0; f < flow->n_functions; f++)
    {
      self->parent[f] = HL_NONE;
      if (f == start || (start == HL_NONE && flow->ceiling[f] >= floor))
        push_offer (heap, (Offer){ flow->uncalled[f], f, HL_NONE });
    }

  while (heap->len > 0)
    {
      Offer offer = pop_offer (heap);
      guint32 f = offer.function;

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
            push_offer (heap, (Offer){ hl_cost_add (weight, 1), arc->callee, f });
        }
    }
}

void
hl_widest_paths_clear (HlWidestPaths *self)
{
  g_clear_pointer (&self->parent, g_free);
  g_clear_pointer (&self->order, g_free);
}
