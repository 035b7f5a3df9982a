/* Rows of boxes in the order of time, in which those too narrow to tell apart are merged. */

#pragma once

#include "analysis/stacks/hl-time-folding.h"

/* In pixels. */
#define HL_TIME_LEAST_WIDTH 3.0

/* What gets boxes. */
typedef struct
{
  HlSpan span;
  guint64 least; /* nanoseconds in HL_TIME_LEAST_WIDTH */
} HlTimeScope;

/* A lane before its levels are folded. */
typedef struct
{
  GPtrArray *rows; /* of GArray (HlTimeBox): a heading, and one for each level */
  GArray *worths;  /* HlTimeRowWorth, likewise */
  GArray *pauses;
  HlCost cost;
} HlTrackLane;

void hl_track_lane_init (HlTrackLane *self, guint n_rows);
/* To at least N_ROWS. */
void hl_track_lane_grow (HlTrackLane *self, guint n_rows);
void hl_track_lane_clear (HlTrackLane *self);

/* These add what lies within SCOPE and can be seen. */
void hl_time_row_add_pause (GArray *row, HlSpan pause, const HlTimeScope *scope);

static inline void
hl_time_row_add (GArray *row, const HlTimeBox *box, const HlTimeScope *scope)
{
  HlTimeBox *last = row->len > 0 ? &g_array_index (row, HlTimeBox, row->len - 1) : NULL;

  if (box->span.end <= scope->span.start || box->span.start >= scope->span.end)
    return;
  if (last == NULL || box->span.end - last->span.start > scope->least)
    {
      g_array_append_vals (row, box, 1);
      return;
    }
  last->span.end = box->span.end;
  last->cost = hl_cost_add (last->cost, box->cost);
  last->samples = hl_cost_add (last->samples, box->samples);
  last->n_merged += box->n_merged;
  if (box->costliest > last->costliest)
    {
      last->function = box->function;
      last->costliest = box->costliest;
    }
}

/* The index of the first box in ROW that ends after TIME. */
guint hl_time_row_find (const GArray *row, guint64 time);
