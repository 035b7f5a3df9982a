/* The rows of the lists of callers and callees. */

#pragma once

#include "analysis/hl-projection.h"

typedef enum
{
  HL_CALL_ORDER_NAME,
  HL_CALL_ORDER_COUNT,
  HL_CALL_ORDER_COST,
  HL_CALL_ORDER_PER_CALL,
  HL_CALL_ORDER_CHANGE,
} HlCallOrder;

typedef struct
{
  guint32 function;
  gboolean callers; /* or else its callees */
  HlCallOrder order;
  gboolean reversed;
} HlCallQuery;

typedef struct
{
  guint32 function;      /* at the other end */
  const HlArc *arc;      /* NULL for a call that only the base has */
  const HlArc *base_arc; /* NULL for one that it lacks */
} HlCallRow;

/* The callers or callees of one function, largest first or from A to Z. */
typedef struct
{
  HlProjection *projection;
  GArray *rows;          /* HlCallRow */
  double largest_change; /* when comparing */
} HlCallRows;

HlCallRows *hl_call_rows_new (HlProjection *projection, const HlCallQuery *query);
void hl_call_rows_free (HlCallRows *self);

double hl_call_rows_get_change (const HlCallRows *self, const HlCallRow *row);
/* The same if noise cannot explain it, and otherwise 0. */
double hl_call_rows_get_news (const HlCallRows *self, const HlCallRow *row);
/* Negative where the count is unknown, or recursion counts the cost more than once. */
double hl_call_row_get_cost_per_call (const HlCallRow *row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlCallRows, hl_call_rows_free)
