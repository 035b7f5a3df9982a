#include "analysis/stacks/hl-time-folding.h"

/* Of the busiest thread's cost. A thread with less may lie out of view. */
#define LEAST_REAL_SHARE 0.05
#define MINOR_ROWS 3
/* With room for fewer levels, a thread's name shares their first row. */
#define LEAST_ROWS_WITH_HEADING 2
/* Of a thread's cost: a level that has this much, and is worth this little, only passes cost on. */
#define PASSING_COST 0.5
#define PASSING_WORTH 0.001
/* Likewise: the outermost level tells what the thread is for. */
#define OUTERMOST_WORTH 0.02
/* Likewise: a level with less has only hairlines, and so have all below it. */
#define HAIRLINE_COST 0.01

static HlTimeLane *
get_lane (const HlTimeOrder *order, guint index)
{
  return &g_array_index (order->lanes, HlTimeLane, index);
}

static gboolean
is_real (const HlTimeOrder *order, const HlTimeLane *lane)
{
  return (double)lane->cost >= LEAST_REAL_SHARE * (double)get_lane (order, 0)->cost;
}

/* The rows that the threads with real cost take, if none has more than MOST below its heading. */
static guint
count_rows (const HlTimeOrder *order, gboolean has_headings, guint most)
{
  guint n = 0;

  for (guint i = 0; i < order->lanes->len; i++)
    if (is_real (order, get_lane (order, i)))
      n += has_headings + MIN (get_lane (order, i)->n_rows, most);
  return n;
}

static gboolean
only_passes (const HlTimeLane *lane, const HlTimeRowWorth *row)
{
  return row->cost >= PASSING_COST * (double)lane->cost
         && row->worth < PASSING_WORTH * (double)lane->cost;
}

static double
get_worth (const HlTimeLane *lane, const HlTimeRowWorth *rows, guint32 depth)
{
  return rows[depth].worth + (depth == 1 ? OUTERMOST_WORTH * (double)lane->cost : 0);
}

/* Whether the level at DEPTH is among the MOST of greatest worth. The outermost wins a tie. */
static gboolean
is_among_best (const HlTimeLane *lane, const HlTimeRowWorth *rows, guint32 depth, guint most)
{
  guint n_better = 0;

  for (guint32 i = 1; i <= lane->n_rows; i++)
    n_better += (HL_COMPARE (get_worth (lane, rows, i), get_worth (lane, rows, depth))
                     ?: HL_COMPARE (depth, i))
                > 0;
  return n_better < most;
}

/* A thread that IS_ALONE pushes no other away, so its levels can be scrolled to. */
static gboolean
keeps_level (const HlTimeLane *lane,
             const HlTimeRowWorth *rows,
             guint32 depth,
             guint most,
             gboolean is_alone)
{
  if (lane->n_rows <= most)
    return TRUE;
  if (rows[most + 1].cost < HAIRLINE_COST * (double)lane->cost)
    return is_alone || depth <= most;
  if (depth > 1 && only_passes (lane, &rows[depth]))
    return FALSE;
  return is_alone || is_among_best (lane, rows, depth, most);
}

void
hl_time_order_fold (HlTimeOrder *order, const HlTimeRowWorth *worths, guint n_rows)
{
  g_autoptr (GPtrArray) all = order->rows;
  gboolean all_fits = all->len <= n_rows;
  gboolean is_alone = count_rows (order, TRUE, 0) == 1;
  gboolean has_headings = is_alone || count_rows (order, TRUE, LEAST_ROWS_WITH_HEADING) <= n_rows;
  guint most = HL_FLAME_MAX_ROWS;

  while (most > 1 && count_rows (order, has_headings, most) > n_rows)
    most--;
  order->rows = g_ptr_array_new_with_free_func ((GDestroyNotify)g_array_unref);
  for (guint i = 0; i < order->lanes->len; i++)
    {
      HlTimeLane *lane = get_lane (order, i), old = *lane;
      const HlTimeRowWorth *rows = &worths[old.first_row];

      lane->first_row = order->rows->len;
      for (guint32 depth = !has_headings; depth <= old.n_rows; depth++)
        {
          if (depth > 0 && !all_fits
              && !keeps_level (&old, rows, depth, !is_real (order, &old) ? MINOR_ROWS : most,
                               is_alone && is_real (order, &old)))
            continue;
          g_ptr_array_add (order->rows, g_array_ref (all->pdata[old.first_row + depth]));
          g_array_append_val (order->depths, depth);
        }
      lane->n_rows = order->rows->len - lane->first_row;
      lane->n_folded = old.n_rows + has_headings - lane->n_rows;
    }
}
