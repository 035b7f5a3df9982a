/* Chooses the levels of each thread's stacks that get a row, so that the threads are seen together.
 */

#pragma once

#include "analysis/stacks/hl-time-boxes.h"

typedef struct
{
  double cost;
  double worth; /* the cost that its boxes do not just pass on to one callee */
} HlTimeRowWorth;

/* ORDER is being made: each lane has a heading, which it does not count yet, and a row for
 * every level. WORTHS is by row. */
void hl_time_order_fold (HlTimeOrder *order, const HlTimeRowWorth *worths, guint n_rows);
