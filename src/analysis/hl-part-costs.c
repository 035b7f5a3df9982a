#include "analysis/hl-part-costs.h"

#include "analysis/hl-function-map.h"

static void
append_selves (const HlProjection *projection, const HlPart *part, GArray *selves)
{
  guint first = selves->len;

  g_array_set_size (selves, first + part->n_selves);
  for (guint32 row = 0; row < part->n_selves; row++)
    g_array_index (selves, HlSelfCost, first + row) = (HlSelfCost){
      .function = hl_function_map_get (projection->map, part->self_functions[row]),
      .cost
      = hl_part_get_cost (part, part->self_costs + (gsize)row * part->n_columns, projection->event),
    };
}

static void
append_arcs (const HlProjection *projection, const HlPart *part, GArray *arcs)
{
  guint first = arcs->len;

  g_array_set_size (arcs, first + part->n_calls);
  for (guint32 row = 0; row < part->n_calls; row++)
    g_array_index (arcs, HlArc, first + row) = (HlArc){
      .caller = hl_function_map_get (projection->map, part->calls[row].caller),
      .callee = hl_function_map_get (projection->map, part->calls[row].callee),
      .count = part->calls[row].count,
      .cost
      = hl_part_get_cost (part, part->call_costs + (gsize)row * part->n_columns, projection->event),
    };
}

void
hl_part_costs_append (const HlProjection *projection,
                      const HlPart *part,
                      GArray *selves,
                      GArray *arcs)
{
  const guint8 *is_hidden = projection->map->shown->is_hidden;
  g_autoptr (GArray) own_selves = NULL;
  g_autoptr (GArray) own_arcs = NULL;

  if (is_hidden == NULL)
    {
      append_selves (projection, part, selves);
      if (arcs != NULL)
        append_arcs (projection, part, arcs);
      return;
    }

  /* Part by part, so that a thread's hidden cost goes to that thread's callers. */
  own_selves = g_array_new (FALSE, FALSE, sizeof (HlSelfCost));
  own_arcs = g_array_new (FALSE, FALSE, sizeof (HlArc));
  append_selves (projection, part, own_selves);
  append_arcs (projection, part, own_arcs);
  hl_hide_functions (is_hidden, own_selves, own_arcs);
  g_array_append_vals (selves, own_selves->data, own_selves->len);
  if (arcs != NULL)
    g_array_append_vals (arcs, own_arcs->data, own_arcs->len);
}
