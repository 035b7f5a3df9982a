/* The lines of the program's own code that caused most of a change between two runs. */

#pragma once

#include "analysis/hl-projection.h"

/* A line of the program's own code in two runs. Its costs are with calls, as Source shows them. */
typedef struct
{
  HlPlace place;
  guint32 function;
  HlCost before;
  HlCost after;
  double weight; /* the change in the line itself and in the system code that it calls */
} HlChangedLine;

/* The few (HlChangedLine) that caused most of the change in a comparison, the largest first. */
GArray *hl_changed_lines_new (HlProjection *projection, GCancellable *cancellable);
