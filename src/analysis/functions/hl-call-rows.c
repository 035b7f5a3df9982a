#include "analysis/functions/hl-call-rows.h"

#include <math.h>

#include "analysis/hl-function-order.h"
#include "base/hl-index-table.h"

typedef struct
{
  const HlCallRows *rows;
  const HlCallQuery *query;
} Sort;

double
hl_call_rows_get_change (const HlCallRows *self, const HlCallRow *row)
{
  return hl_projection_get_change (self->projection, row->arc != NULL ? row->arc->cost : 0,
                                   row->base_arc != NULL ? row->base_arc->cost : 0);
}

double
hl_call_rows_get_news (const HlCallRows *self, const HlCallRow *row)
{
  return hl_projection_get_news (self->projection, row->arc != NULL ? row->arc->cost : 0,
                                 row->base_arc != NULL ? row->base_arc->cost : 0);
}

double
hl_call_row_get_cost_per_call (const HlCallRow *row)
{
  if (row->arc == NULL || row->arc->count == 0 || (row->arc->flags & HL_ARC_NESTED) != 0)
    return -1;
  return hl_share (row->arc->cost, row->arc->count);
}

static double
get_key (const Sort *sort, const HlCallRow *row)
{
  switch (sort->query->order)
    {
    case HL_CALL_ORDER_COUNT:
      return row->arc != NULL ? (double)row->arc->count : -1;
    case HL_CALL_ORDER_COST:
      return row->arc != NULL ? (double)row->arc->cost : -1;
    case HL_CALL_ORDER_PER_CALL:
      return hl_call_row_get_cost_per_call (row);
    case HL_CALL_ORDER_CHANGE:
      return fabs (hl_call_rows_get_news (sort->rows, row));
    default:
      return 0;
    }
}

static int
compare_rows (gconstpointer first, gconstpointer second, gpointer data)
{
  const Sort *sort = data;
  const HlFunction *functions = sort->rows->projection->functions;
  const HlCallRow *a = sort->query->reversed ? second : first;
  const HlCallRow *b = sort->query->reversed ? first : second;
  int order = HL_COMPARE (get_key (sort, b), get_key (sort, a));

  return order != 0 ? order
                    : hl_function_compare (&functions[a->function], &functions[b->function]);
}

/* SIDE is the projection or its base. A call that both have shares one row. */
static void
add_arcs (HlCallRows *self, HlIndexTable *seen, const HlProjection *side, const HlCallQuery *query)
{
  const guint32 *first = query->callers ? side->first_caller : side->first_callee;

  for (guint32 i = first[query->function]; i < first[query->function + 1]; i++)
    {
      const HlArc *arc = &side->arcs[query->callers ? side->caller_arcs[i] : i];
      guint32 other = query->callers ? arc->caller : arc->callee;
      guint32 index = hl_index_table_intern (seen, other, 0);
      HlCallRow *row;

      if (index == self->rows->len)
        g_array_append_vals (self->rows, &(HlCallRow){ .function = other }, 1);
      row = &g_array_index (self->rows, HlCallRow, index);
      *(side == self->projection ? &row->arc : &row->base_arc) = arc;
    }
}

HlCallRows *
hl_call_rows_new (HlProjection *projection, const HlCallQuery *query)
{
  HlCallRows *self = g_new0 (HlCallRows, 1);
  g_auto (HlIndexTable) seen = { 0 };

  self->projection = hl_projection_ref (projection);
  self->rows = g_array_new (FALSE, FALSE, sizeof (HlCallRow));
  if (query->function == HL_NONE)
    return self;

  add_arcs (self, &seen, projection, query);
  if (projection->base != NULL)
    {
      add_arcs (self, &seen, projection->base, query);
      for (guint i = 0; i < self->rows->len; i++)
        self->largest_change
            = fmax (self->largest_change,
                    fabs (hl_call_rows_get_news (self, &g_array_index (self->rows, HlCallRow, i))));
    }
  g_array_sort_with_data (self->rows, compare_rows, &(Sort){ self, query });
  return self;
}

void
hl_call_rows_free (HlCallRows *self)
{
  g_array_unref (self->rows);
  hl_projection_unref (self->projection);
  g_free (self);
}
