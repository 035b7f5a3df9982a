#include "analysis/stacks/hl-time-rows.h"

void
hl_track_lane_init (HlTrackLane *self, guint n_rows)
{
  *self = (HlTrackLane){ g_ptr_array_new_with_free_func ((GDestroyNotify)g_array_unref),
                         g_array_new (FALSE, TRUE, sizeof (HlTimeRowWorth)),
                         g_array_new (FALSE, FALSE, sizeof (HlTimeBox)) };
  hl_track_lane_grow (self, n_rows);
}

void
hl_track_lane_grow (HlTrackLane *self, guint n_rows)
{
  while (self->rows->len < n_rows)
    g_ptr_array_add (self->rows, g_array_new (FALSE, FALSE, sizeof (HlTimeBox)));
  g_array_set_size (self->worths, self->rows->len);
}

void
hl_track_lane_clear (HlTrackLane *self)
{
  g_ptr_array_unref (self->rows);
  g_array_unref (self->worths);
  g_array_unref (self->pauses);
}

void
hl_time_row_add_pause (GArray *row, HlSpan pause, const HlTimeScope *scope)
{
  if ((double)(pause.end - pause.start) * HL_TIME_LEAST_WIDTH >= (double)scope->least
      && pause.end > scope->span.start && pause.start < scope->span.end)
    g_array_append_vals (row, &(HlTimeBox){ pause }, 1);
}

guint
hl_time_row_find (const GArray *row, guint64 time)
{
  guint low = 0, high = row->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (row, HlTimeBox, middle).span.end <= time)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}
