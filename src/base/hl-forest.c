#include "base/hl-forest.h"

#include "base/hl-memory.h"

void
hl_forest_init (HlForest *self, const guint32 *parents, guint32 n_nodes)
{
  guint32 *sizes = hl_new_zeros (guint32, (gsize)n_nodes + 1);
  guint32 *order = hl_new_zeros (guint32, (gsize)n_nodes + 1);
  g_autofree guint32 *next_place = hl_new_zeros (guint32, (gsize)n_nodes + 1);

  for (guint32 node = n_nodes; node-- > 0;)
    if (parents[node] != HL_NONE)
      sizes[parents[node]] += sizes[node] + 1;
  for (guint32 node = 0; node < n_nodes; node++)
    {
      guint32 *place = &next_place[parents[node] != HL_NONE ? parents[node] : n_nodes];

      order[*place] = node;
      next_place[node] = *place + 1;
      *place += sizes[node] + 1;
    }
  *self = (HlForest){ n_nodes, order, sizes };
}

void
hl_forest_clear (HlForest *self)
{
  g_free (self->order);
  g_free (self->sizes);
}

guint8 *
hl_forest_flag (const HlForest *self, const guint32 *keys, guint32 n_keys)
{
  guint8 *is_outermost = hl_new_zeros (guint8, (gsize)self->n_nodes + 1);
  g_autofree guint32 *covered_until = g_new0 (guint32, (gsize)n_keys + 1);

  for (guint32 place = 0; place < self->n_nodes; place++)
    {
      guint32 node = self->order[place];

      if (keys[node] == HL_NONE || place < covered_until[keys[node]])
        continue;
      is_outermost[node] = TRUE;
      covered_until[keys[node]] = place + self->sizes[node] + 1;
    }
  return is_outermost;
}

guint8 *
hl_forest_flag_outermost (const guint32 *parents,
                          const guint32 *keys,
                          guint32 n_nodes,
                          guint32 n_keys)
{
  g_auto (HlForest) forest;

  hl_forest_init (&forest, parents, n_nodes);
  return hl_forest_flag (&forest, keys, n_keys);
}
