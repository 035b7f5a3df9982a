/* What time order is made of: lanes, rows and boxes. */

#pragma once

#include "analysis/stacks/hl-flame.h"
#include "analysis/timeline/hl-timeline.h"

#define HL_TIME_ORDER_MAX_LANES 64

/* The time for which one path of calls stayed on a thread's stack. */
typedef struct
{
  HlSpan span;
  HlCost cost;
  guint64 samples;
  guint32 function; /* of several boxes, the costliest */
  guint32 n_merged; /* boxes that are too narrow to tell apart; 1 if it is one */
  HlCost costliest; /* the cost of the costliest */
} HlTimeBox;

typedef struct
{
  guint32 track;
  guint32 first_row;
  guint32 n_rows;   /* with its heading, whatever span is seen */
  guint32 n_folded; /* levels of its stacks that have no row */
  HlCost cost;
  GArray *pauses; /* a row of the times without samples, across which boxes may go on */
} HlTimeLane;

/* Stacks in the order of time, as far as they can be told apart. It never changes. */
typedef struct
{
  HlProjection *projection;
  HlSpan extent;   /* all that the filter keeps */
  HlSpan span;     /* what has boxes */
  GArray *lanes;   /* HlTimeLane */
  GPtrArray *rows; /* of GArray (HlTimeBox), in order; a heading has samples without a stack */
  GArray *depths;  /* guint32, by row: its level in the stacks; 0 for a heading */
  gboolean has_pauses;
  gboolean lacks_overlaps; /* spans that overlap get further lanes, and there were too many */
  guint n_lanes_left_out;
  gboolean is_cut; /* some stack is deeper than HL_FLAME_MAX_ROWS */
} HlTimeOrder;
