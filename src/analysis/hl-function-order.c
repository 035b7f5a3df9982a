#include "analysis/hl-function-order.h"

#include <string.h>

#include "analysis/compare/hl-comparison.h"

typedef struct
{
  guint64 key; /* larger comes first */
  guint32 function;
} Row;

/* News comes first, then other changes, then what is unchanged by its cost. */
static guint64
measure_change (HlCost after, HlCost before, gboolean is_news)
{
  guint64 size = after != before ? MAX (after, before) - MIN (after, before) : after;
  guint64 group = is_news ? 2 : after != before;

  return group << 62 | MIN (size, G_MAXUINT64 >> 2);
}

/* The first eight letters without case, so that most names are ordered without being compared. */
static guint64
make_name_key (const char *name)
{
  guint64 key = 0;

  for (guint i = 0; i < sizeof key; i++)
    key = key << 8 | (*name != '\0' ? (guchar)g_ascii_tolower (*name++) : 0);
  return ~key;
}

static guint64
get_key (const HlProjection *self, HlFunctionOrder order, guint32 function)
{
  const HlProjection *base = self->base != NULL ? self->base : self;

  switch (order)
    {
    case HL_ORDER_INCLUSIVE:
      return self->inclusive[function];
    case HL_ORDER_CALLED:
      return self->called[function];
    case HL_ORDER_NAME:
      return make_name_key (self->functions[function].name);
    case HL_ORDER_BASE_SELF:
      return self->base != NULL ? self->comparison->before[function] : self->self[function];
    case HL_ORDER_SELF_CHANGE:
      return self->base == NULL ? 0
                                : measure_change (self->comparison->after[function],
                                                  self->comparison->before[function],
                                                  self->comparison->is_news[function]);
    case HL_ORDER_INCLUSIVE_CHANGE:
      return self->base == NULL
                 ? 0
                 : measure_change (self->inclusive[function],
                                   hl_projection_scale_base (self, base->inclusive[function]),
                                   hl_projection_is_news (self, self->inclusive[function],
                                                          base->inclusive[function]));
    case HL_ORDER_SELF:
    default:
      return self->self[function];
    }
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer data)
{
  const Row *first = a, *second = b;
  const HlFunction *functions = data;

  if (first->key != second->key)
    return HL_COMPARE (second->key, first->key);
  return hl_function_compare (&functions[first->function], &functions[second->function]);
}

static int
compare_names (gconstpointer a, gconstpointer b, gpointer data)
{
  const Row *first = a, *second = b;
  const HlFunction *functions = data;
  int order = first->key != second->key ? 0
                                        : g_ascii_strcasecmp (functions[first->function].name,
                                                              functions[second->function].name);

  return order != 0 ? order : compare_rows (a, b, data);
}

GArray *
hl_projection_sort_functions (const HlProjection *self, HlFunctionOrder order, guint32 limit)
{
  GCompareDataFunc compare = order == HL_ORDER_NAME ? compare_names : compare_rows;
  gpointer functions = (gpointer)self->functions;
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (Row));
  gsize most_rows = (gsize)limit * 2 + 64;
  guint64 least_key = 0;
  GArray *indexes;

  for (guint32 function = 0; function < self->n_functions && limit > 0; function++)
    {
      Row row = { get_key (self, order, function), function };

      if (row.key < least_key || !hl_projection_lists (self, function))
        continue;
      g_array_append_val (rows, row);

      /* Whatever ranks below the best LIMIT so far can be passed over from now on. */
      if (rows->len == most_rows)
        {
          g_array_sort_with_data (rows, compare, functions);
          g_array_set_size (rows, limit);
          least_key = g_array_index (rows, Row, limit - 1).key;
        }
    }
  g_array_sort_with_data (rows, compare, functions);

  indexes = g_array_sized_new (FALSE, FALSE, sizeof (guint32), MIN (rows->len, limit));
  for (guint i = 0; i < MIN (rows->len, limit); i++)
    g_array_append_val (indexes, g_array_index (rows, Row, i).function);
  return indexes;
}

guint32
hl_projection_count_functions (const HlProjection *self)
{
  guint32 count = 0;

  for (guint32 function = 0; function < self->n_functions; function++)
    count += hl_projection_lists (self, function);
  return count;
}
