#include "base/hl-forest.h"

#include "base/hl-memory.h"

guint8 *
hl_forest_flag_outermost (const guint32 *parents,
                          const guint32 *keys,
                          guint32 n_nodes,
                          guint32 n_keys)
{
  guint8 *is_outermost = g_new0 (guint8, (gsize)n_nodes + 1);
  g_autofree guint32 *sizes = hl_new_zeros (guint32, (gsize)n_nodes + 1); /* in descendants */
  g_autofree guint32 *next_place = hl_new_zeros (guint32, (gsize)n_nodes + 1);
  g_autofree guint32 *order = hl_new_zeros (guint32, (gsize)n_nodes + 1);
  g_autofree guint32 *covered_until = g_new0 (guint32, (gsize)n_keys + 1);

  for (guint32 node = n_nodes; node-- > 0;)
    if (parents[node] != HL_NONE)
      sizes[parents[node]] += sizes[node] + 1;

  /* In depth-first order, a node's descendants follow it without a gap. */
  for (guint32 node = 0; node < n_nodes; node++)
    {
      guint32 *place = &next_place[parents[node] != HL_NONE ? parents[node] : n_nodes];

      order[*place] = node;
      next_place[node] = *place + 1;
      *place += sizes[node] + 1;
    }

  for (guint32 place = 0; place < n_nodes; place++)
    {
      guint32 node = order[place];

      if (keys[node] == HL_NONE || place < covered_until[keys[node]])
        continue;
      is_outermost[node] = TRUE;
      covered_until[keys[node]] = place + sizes[node] + 1;
    }
  return is_outermost;
}
