#include "analysis/source/hl-jump-arcs.h"

#include "base/hl-index-table.h"

G_STATIC_ASSERT (HL_MAX_LANES <= 8); /* a row's lanes are the bits of a byte */

/* Arcs that merge. */
typedef struct
{
  guint32 top;
  guint32 bottom;
  guint64 count;
  guint32 lane;
} Bundle;

static guint64
get_bundle_key (const HlJumpArc *arc)
{
  return hl_pair (arc->fans_out ? arc->from : arc->to,
                  (arc->fans_out ? 2 : 0) | (arc->to < arc->from));
}

static int
compare_lengths (gconstpointer first, gconstpointer second)
{
  const Bundle *a = *(Bundle *const *)first, *b = *(Bundle *const *)second;

  return HL_COMPARE (a->bottom - a->top, b->bottom - b->top);
}

static int
compare_counts (gconstpointer first, gconstpointer second)
{
  return HL_COMPARE ((*(Bundle *const *)second)->count, (*(Bundle *const *)first)->count);
}

/* Gives each bundle in turn the innermost free lane. FALSE if one found none. */
static gboolean
place_in_order (GPtrArray *order, guint32 n_rows, guint max_lanes)
{
  g_autofree guint8 *rows = g_new0 (guint8, n_rows + 1);
  guint all = (1u << max_lanes) - 1;
  gboolean is_complete = TRUE;

  for (guint i = 0; i < order->len; i++)
    {
      Bundle *bundle = order->pdata[i];
      guint taken = 0;

      for (guint32 row = bundle->top; row <= bundle->bottom && taken != all; row++)
        taken |= rows[row];
      if (taken == all)
        {
          bundle->lane = HL_NONE;
          is_complete = FALSE;
          continue;
        }
      bundle->lane = g_bit_nth_lsf (~taken, -1);
      for (guint32 row = bundle->top; row <= bundle->bottom; row++)
        rows[row] |= 1u << bundle->lane;
    }
  return is_complete;
}

static void
place_bundles (Bundle *bundles, guint n_bundles, guint32 n_rows, guint max_lanes)
{
  g_autoptr (GPtrArray) order = g_ptr_array_sized_new (n_bundles);

  for (guint i = 0; i < n_bundles; i++)
    g_ptr_array_add (order, &bundles[i]);
  g_ptr_array_sort (order, compare_lengths);
  if (place_in_order (order, n_rows, max_lanes))
    return;
  g_ptr_array_sort (order, compare_counts);
  place_in_order (order, n_rows, max_lanes);
}

guint
hl_jump_arcs_assign_lanes (HlJumpArc *arcs, guint n_arcs, guint max_lanes)
{
  g_auto (HlIndexTable) keys = { 0 };
  g_autofree Bundle *bundles = g_new0 (Bundle, n_arcs + 1);
  guint32 n_rows = 0;
  guint n_lanes = 0;

  for (guint i = 0; i < n_arcs; i++)
    {
      guint32 n_known = keys.size;
      guint32 index = hl_index_table_intern (&keys, get_bundle_key (&arcs[i]), 0);
      Bundle *bundle = &bundles[index];
      guint32 top = MIN (arcs[i].from, arcs[i].to), bottom = MAX (arcs[i].from, arcs[i].to);

      bundle->top = index == n_known ? top : MIN (bundle->top, top);
      bundle->bottom = MAX (bundle->bottom, bottom);
      bundle->count = hl_cost_add (bundle->count, arcs[i].count);
      n_rows = MAX (n_rows, bottom + 1);
    }

  place_bundles (bundles, keys.size, n_rows, MIN (max_lanes, HL_MAX_LANES));
  for (guint i = 0; i < n_arcs; i++)
    {
      arcs[i].lane = bundles[hl_index_table_intern (&keys, get_bundle_key (&arcs[i]), 0)].lane;
      if (arcs[i].lane != HL_NONE)
        n_lanes = MAX (n_lanes, arcs[i].lane + 1);
    }
  return n_lanes;
}
