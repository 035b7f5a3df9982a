/* Sorts a projection's functions for lists. */

#pragma once

#include "analysis/hl-projection.h"
#include "profile/hl-function-names.h"

typedef enum
{
  HL_ORDER_SELF,
  HL_ORDER_INCLUSIVE,
  HL_ORDER_CALLED,
  HL_ORDER_NAME,
  /* These need a base. Changes go by their size, whichever their sign. */
  HL_ORDER_BASE_SELF,
  HL_ORDER_SELF_CHANGE,
  HL_ORDER_INCLUSIVE_CHANGE,
} HlFunctionOrder;

/* The indexes (guint32) of the listed functions: largest first or from A to Z, ties by name. Only
 * the first LIMIT are given, which is faster; G_MAXUINT32 gives all. */
GArray *
hl_projection_sort_functions (const HlProjection *self, HlFunctionOrder order, guint32 limit);

/* How many functions hl_projection_sort_functions () would give without a limit. */
guint32 hl_projection_count_functions (const HlProjection *self);
