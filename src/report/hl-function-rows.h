/* The functions of one object, file or class that match the search. */

#pragma once

#include "analysis/hl-function-order.h"

typedef enum
{
  HL_GROUP_NONE,
  HL_GROUP_OBJECT,
  HL_GROUP_FILE,
  HL_GROUP_CLASS,
} HlGrouping;

typedef struct
{
  HlFunctionOrder order;
  gboolean by_ratio; /* instead of the order */
  gboolean reversed;
  guint32 ratio; /* a ratio event to compute for each function, or HL_NONE */
  HlGrouping grouping;
  char *search;         /* words that a name must all contain, in any case; may be NULL */
  gboolean short_names; /* the search sees only what a short name shows */
} HlFunctionQuery;

typedef struct
{
  char *name; /* NULL for those that have none */
  HlCost self;
  HlCost base_self; /* on the projection's scale */
  HlCost numerator;
  HlCost denominator;
  guint32 first; /* in `members` */
  guint32 count;
} HlFunctionGroup;

/* What the function list shows. It never changes. */
typedef struct
{
  HlProjection *projection;
  HlFunctionQuery query;
  HlProjection *numerator; /* of the query's ratio, or NULL */
  HlProjection *denominator;
  double largest_change; /* of self cost, when comparing */

  GArray *sorted;  /* guint32: all listed functions */
  GArray *members; /* guint32: those that match, group after group */
  GArray *groups;  /* HlFunctionGroup in order; empty without grouping */
} HlFunctionRows;

/* What PREVIOUS, which may be NULL, has already sorted is not sorted again. NULL if cancelled. */
HlFunctionRows *hl_function_rows_new (HlProjection *projection,
                                      const HlFunctionQuery *query,
                                      const HlFunctionRows *previous,
                                      GCancellable *cancellable);
HlFunctionRows *hl_function_rows_ref (HlFunctionRows *self);
void hl_function_rows_unref (HlFunctionRows *self);

/* The rows (guint32) to show: functions, and each group as n_functions + its index. A group's
 * members follow it if its name, or "" for none, is in the set OPEN. */
GArray *hl_function_rows_flatten (const HlFunctionRows *self, GHashTable *open);
/* NULL for the row of a function. */
const HlFunctionGroup *hl_function_rows_get_group (const HlFunctionRows *self, guint32 row);
/* NULL if FUNCTION is in none. */
const HlFunctionGroup *hl_function_rows_find_group (const HlFunctionRows *self, guint32 function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlFunctionRows, hl_function_rows_unref)
