#include "analysis/overview/hl-summary.h"

#include "analysis/compare/hl-comparison.h"
#include "analysis/hl-function-order.h"
#include "analysis/hl-totals.h"
#include "base/hl-index-table.h"

static int
compare_objects (gconstpointer a, gconstpointer b)
{
  const HlObjectCost *first = a, *second = b;

  return first->self != second->self ? HL_COMPARE (second->self, first->self)
                                     : g_strcmp0 (first->object, second->object);
}

static GArray *
sum_objects (const HlProjection *projection)
{
  GArray *objects = g_array_new (FALSE, FALSE, sizeof (HlObjectCost));
  g_auto (HlIndexTable) index = { 0 };

  for (guint32 function = 0; function < projection->n_functions; function++)
    {
      HlObjectCost first = { projection->functions[function].object, function };
      HlObjectCost *object;
      guint32 row;

      if (projection->self[function] == 0)
        continue;
      row = hl_index_table_intern (&index, (guintptr)first.object, 0);
      if (row == objects->len)
        g_array_append_val (objects, first);

      object = &g_array_index (objects, HlObjectCost, row);
      object->self = hl_cost_add (object->self, projection->self[function]);
      if (projection->self[function] > projection->self[object->hottest])
        object->hottest = function;
    }
  g_array_sort (objects, compare_objects);
  return objects;
}

/* The first LIMIT functions in ORDER, without those whose cost is nothing or whose change is no
 * news. */
static GArray *
list_top (const HlProjection *projection, HlFunctionOrder order, guint32 limit)
{
  GArray *functions = hl_projection_sort_functions (projection, order, limit);

  for (guint i = functions->len; i-- > 0;)
    {
      guint32 function = g_array_index (functions, guint32, i);

      if (order == HL_ORDER_SELF
              ? projection->self[function] == 0
              : hl_projection_is_trivial (projection,
                                          hl_projection_get_self_news (projection, function)))
        g_array_set_size (functions, i);
    }
  return functions;
}

/* A comparison also lists the functions that are gone. */
static guint32
count_present (const HlProjection *projection)
{
  guint32 count = 0;

  for (guint32 function = 0; function < projection->n_functions; function++)
    count += (projection->flags[function] & HL_FUNCTION_PRESENT) != 0;
  return count;
}

HlSummary *
hl_summary_new (HlProjection *projection, guint32 n_top_functions, GCancellable *cancellable)
{
  HlSummary *self = g_new0 (HlSummary, 1);
  g_autofree guint8 *is_present = NULL;

  self->projection = hl_projection_ref (projection);
  self->event_totals = hl_projection_sum_events (projection, cancellable);
  self->n_functions = count_present (projection);
  self->functions = list_top (projection, HL_ORDER_SELF, n_top_functions);
  if (projection->base != NULL)
    self->changes = list_top (projection, HL_ORDER_SELF_CHANGE, n_top_functions);
  self->objects = sum_objects (projection);
  for (guint32 i = 0; i < projection->n_functions; i++)
    if (projection->self[i] > 0)
      {
        HlCost *sum = &self->origins[hl_function_get_origin (&projection->functions[i])];

        *sum = hl_cost_add (*sum, projection->self[i]);
      }
  self->thread_totals = hl_projection_sum_threads (projection, &is_present, cancellable);
  self->threads = hl_sort_threads (projection->profile, self->thread_totals, is_present);
  return self;
}

void
hl_summary_free (HlSummary *self)
{
  hl_projection_unref (self->projection);
  g_free (self->event_totals);
  g_array_unref (self->functions);
  g_clear_pointer (&self->changes, g_array_unref);
  g_array_unref (self->objects);
  g_array_unref (self->threads);
  g_free (self->thread_totals);
  g_free (self);
}
