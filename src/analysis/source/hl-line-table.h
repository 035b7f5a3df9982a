/* The costs of a profile by source line. */

#pragma once

#include "analysis/hl-projection.h"

/* The self cost of one source line, over all functions that have code on it. */
typedef struct
{
  const char *file; /* NULL if unknown */
  guint32 line;     /* 0 if unknown */
  guint32 function; /* the one that spent most there */
  HlCost self;
  HlCost function_self; /* its part of that */
  HlCost inclusive;     /* only with calls */
  gboolean is_lower_bound;
} HlLineCost;

/* The lines (HlLineCost) that cost anything in FUNCTION, or in the whole program for HL_NONE:
 * largest first, ties by file and line. Those of the program add up to its total. */
GArray *
hl_line_table_new (const HlProjection *projection, guint32 function, GCancellable *cancellable);
/* The same with their cost with calls and sorted by that, and with the lines that only call. */
GArray *hl_line_table_new_with_calls (const HlProjection *projection, guint32 function);

/* The present functions (guint32) that are at home in FILE, or have lines of it inlined. */
GArray *hl_projection_list_functions_of_file (const HlProjection *self, const char *file);
