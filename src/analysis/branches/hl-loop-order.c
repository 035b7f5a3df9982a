/* The orders of a survey's loops. */

#include <math.h>

#include "analysis/branches/hl-loop-survey.h"
#include "base/hl-text.h"

typedef struct
{
  const HlLoopSurvey *survey;
  HlLoopRank rank;
  gboolean reversed;
  double *keys; /* by loop; the largest comes first */
} Order;

static double
get_count_key (guint64 count)
{
  return count != HL_UNKNOWN_COUNT ? (double)count : -1;
}

static double
get_key (const HlLoopSurvey *survey, HlLoopRank rank, const HlProgramLoop *loop)
{
  switch (rank)
    {
    case HL_LOOP_RANK_INCLUSIVE:
      return (double)loop->now.inclusive;
    case HL_LOOP_RANK_ENTERED:
      return get_count_key (loop->now.entered);
    case HL_LOOP_RANK_ITERATIONS:
      return get_count_key (loop->now.iterations);
    case HL_LOOP_RANK_EACH:
      return hl_loop_costs_get_each (&loop->now);
    case HL_LOOP_RANK_VECTOR:
      return loop->vector_bits != HL_NONE ? (double)loop->vector_bits : -1;
    case HL_LOOP_RANK_CHANGE:
      return loop->has_base ? fabs (hl_projection_get_news (survey->projection, loop->now.inclusive,
                                                            loop->base.inclusive))
                            : 0;
    case HL_LOOP_RANK_REMARK:
      return loop->remarks.n_remarks > 0 ? -(double)loop->remarks.remarks[0]->kind : -INFINITY;
    case HL_LOOP_RANK_NESTED:
      return (double)(loop->is_gone ? hl_projection_scale_base (survey->projection, loop->base.self)
                                    : loop->now.self);
    default:
      return (double)loop->now.self;
    }
}

static int
compare_loops (gconstpointer first, gconstpointer second, gpointer data)
{
  const Order *order = data;
  guint32 i = *(const guint32 *)first, j = *(const guint32 *)second;
  const HlProgramLoop *a = hl_program_loop_at (order->survey->loops, i);
  const HlProgramLoop *b = hl_program_loop_at (order->survey->loops, j);
  int result = order->rank == HL_LOOP_RANK_PLACE
                   ? g_strcmp0 (hl_path_get_base (a->place.file), hl_path_get_base (b->place.file))
                         ?: HL_COMPARE (a->place.line, b->place.line)
                   : HL_COMPARE (order->keys[j], order->keys[i]);

  return (order->reversed ? -result : result) ?: HL_COMPARE (b->now.self, a->now.self) ?: HL_COMPARE (a->function, b->function) ?: HL_COMPARE (a->place.address, b->place.address);
}

/* Moves each of INDEXES below its outer loop. */
static void
nest (const GArray *loops, GArray *indexes)
{
  guint32 n = loops->len;
  g_autofree guint32 *sizes = g_new0 (guint32, n + 1);
  g_autofree guint32 *rows = g_new0 (guint32, n + 1);
  g_autofree guint32 *filled = g_new0 (guint32, n + 1); /* the last is for the outermost */

  for (guint32 i = n; i-- > 0;)
    sizes[MIN (hl_program_loop_at (loops, i)->parent, n)] += ++sizes[i];
  for (guint32 at = 0; at < n; at++)
    {
      guint32 i = g_array_index (indexes, guint32, at);
      guint32 parent = MIN (hl_program_loop_at (loops, i)->parent, n);

      rows[i] = filled[parent];
      filled[parent] += sizes[i];
    }
  for (guint32 i = 0; i < n; i++)
    {
      guint32 parent = hl_program_loop_at (loops, i)->parent;

      rows[i] += parent != HL_NONE ? rows[parent] + 1 : 0;
      g_array_index (indexes, guint32, rows[i]) = i;
    }
}

GArray *
hl_loop_survey_rank (const HlLoopSurvey *self, HlLoopRank rank, gboolean reversed)
{
  GArray *indexes = g_array_sized_new (FALSE, FALSE, sizeof (guint32), self->loops->len);
  g_autofree double *keys = g_new0 (double, self->loops->len + 1);

  for (guint32 i = 0; i < self->loops->len; i++)
    g_array_append_val (indexes, i);
  for (guint32 i = self->loops->len; i-- > 0;)
    {
      const HlProgramLoop *loop = hl_program_loop_at (self->loops, i);

      keys[i] += get_key (self, rank, loop);
      if (rank == HL_LOOP_RANK_NESTED && loop->parent != HL_NONE)
        keys[loop->parent] += keys[i];
    }
  g_array_sort_with_data (indexes, compare_loops, &(Order){ self, rank, reversed, keys });
  if (rank == HL_LOOP_RANK_NESTED)
    nest (self->loops, indexes);
  return indexes;
}
