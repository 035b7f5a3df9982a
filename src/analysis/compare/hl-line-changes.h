/* The lines of the program's own code that caused a change between two runs. */

#pragma once

#include "analysis/branches/hl-loops.h"
#include "analysis/compare/hl-comparison.h"

/* A line in one run. */
typedef struct
{
  HlCost cost;  /* of itself and of the system code that it calls, on the projection's scale */
  guint64 runs; /* how often it ran; 0 if unknown */
  HlLoop loop;  /* the innermost around it */
} HlLineSide;

typedef struct
{
  HlPlace place;    /* in the newer run; for a removed line, where it stood, if that is known */
  HlPlace removed;  /* in the older run, if the line has no successor; otherwise its line is 0 */
  guint32 function; /* that has its cost */
  HlLineSide before;
  HlLineSide after;
} HlChangedLine;

/* The lines (HlChangedLine) whose change is news, in the functions that changed most. The largest
 * change comes first. */
GArray *hl_changed_lines_new (const HlProjection *projection, GCancellable *cancellable);
