#include "analysis/hl-part-costs.h"

#include "analysis/hl-function-map.h"
#include "analysis/hl-hiding.h"
#include "base/hl-index-table.h"
#include "base/hl-memory.h"

static void
append_selves (const HlProjection *projection, const HlPart *part, GArray *selves)
{
  guint first = selves->len;

  hl_array_grow (selves, part->n_selves);
  for (guint32 row = 0; row < part->n_selves; row++)
    g_array_index (selves, HlSelfCost, first + row) = (HlSelfCost){
      .function = part->self_functions[row],
      .cost
      = hl_part_get_cost (part, part->self_costs + (gsize)row * part->n_columns, projection->event),
    };
}

static HlArc
get_arc (const HlProjection *projection, const HlPart *part, guint32 row)
{
  return (HlArc){
    .caller = part->calls[row].caller,
    .callee = part->calls[row].callee,
    .count = part->calls[row].count,
    .cost
    = hl_part_get_cost (part, part->call_costs + (gsize)row * part->n_columns, projection->event),
  };
}

static void
append_arcs (const HlProjection *projection, const HlPart *part, GArray *arcs)
{
  guint first = arcs->len;

  hl_array_grow (arcs, part->n_calls);
  for (guint32 row = 0; row < part->n_calls; row++)
    g_array_index (arcs, HlArc, first + row) = get_arc (projection, part, row);
}

static void
map_arc (const HlProjection *projection, HlArc *arc)
{
  if (projection->profile->functions[arc->caller].is_deeper)
    arc->flags |= HL_ARC_FROM_DEEPER;
  if (projection->profile->functions[arc->callee].is_deeper)
    arc->flags |= HL_ARC_TO_DEEPER;
  arc->caller = projection->map->shown_of[arc->caller];
  arc->callee = projection->map->shown_of[arc->callee];
}

/* Contexts repeat one another's calls, so few are left to be sorted. */
static void
append_merged_arcs (const HlProjection *projection, const HlPart *part, GArray *arcs)
{
  g_auto (HlIndexTable) pairs = { 0 };
  guint first = arcs->len;

  for (guint32 row = 0; row < part->n_calls; row++)
    {
      HlArc arc = get_arc (projection, part, row);
      guint index;

      map_arc (projection, &arc);
      index = first + hl_index_table_intern (&pairs, arc.caller, arc.callee);
      if (index == arcs->len)
        g_array_append_val (arcs, arc);
      else
        hl_arc_add (&g_array_index (arcs, HlArc, index), &arc);
    }
}

static void
append_recorded (const HlProjection *projection, const HlPart *part, GArray *selves, GArray *arcs)
{
  append_selves (projection, part, selves);
  if (arcs != NULL)
    append_arcs (projection, part, arcs);
}

/* Part by part, so that a thread's hidden cost goes to that thread's callers; and before contexts
 * are merged, because they tell whose callback was whose. */
static void
append_without_hidden (const HlProjection *projection,
                       const HlPart *part,
                       GArray *selves,
                       GArray *arcs)
{
  g_autoptr (GArray) own_selves = g_array_new (FALSE, FALSE, sizeof (HlSelfCost));
  g_autoptr (GArray) own_arcs = g_array_new (FALSE, FALSE, sizeof (HlArc));

  append_recorded (projection, part, own_selves, own_arcs);
  hl_hide_functions (projection->map, own_selves, own_arcs);
  g_array_append_vals (selves, own_selves->data, own_selves->len);
  if (arcs != NULL)
    g_array_append_vals (arcs, own_arcs->data, own_arcs->len);
}

void
hl_part_costs_append (const HlProjection *projection,
                      const HlPart *part,
                      GArray *selves,
                      GArray *arcs)
{
  const HlFunctionMap *map = projection->map;
  guint first_self = selves->len, first_arc = arcs != NULL ? arcs->len : 0;
  gboolean merges = arcs != NULL && projection->unhidden == NULL && map->shown_of != NULL
                    && projection->n_functions < projection->profile->n_functions / 2;

  if (projection->unhidden != NULL)
    append_without_hidden (projection, part, selves, arcs);
  else
    append_recorded (projection, part, selves, merges ? NULL : arcs);
  if (map->shown_of == NULL)
    return;

  for (guint i = first_self; i < selves->len; i++)
    {
      HlSelfCost *row = &g_array_index (selves, HlSelfCost, i);

      row->function = map->shown_of[row->function];
    }
  if (merges)
    append_merged_arcs (projection, part, arcs);
  else
    for (guint i = first_arc; arcs != NULL && i < arcs->len; i++)
      map_arc (projection, &g_array_index (arcs, HlArc, i));
}

void
hl_projection_foreach_part_self (const HlProjection *self,
                                 guint32 part,
                                 HlSelfFunc func,
                                 gpointer data)
{
  g_autoptr (GArray) selves = g_array_new (FALSE, FALSE, sizeof (HlSelfCost));

  hl_part_costs_append (self, &self->profile->parts[part], selves, NULL);
  for (guint i = 0; i < selves->len; i++)
    func (g_array_index (selves, HlSelfCost, i).function,
          g_array_index (selves, HlSelfCost, i).cost, data);
}
