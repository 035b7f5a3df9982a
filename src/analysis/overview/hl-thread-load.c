#include "analysis/overview/hl-thread-load.h"

#include "analysis/hl-totals.h"

#define BUSY_THREAD_SHARE 0.01
#define LEAST_BUSY_SHARE (2.0 / 3)

static double
find_midpoint (HlCost a, HlCost b)
{
  return ((double)a + (double)b) / 2;
}

gboolean
hl_thread_load_measure (HlThreadLoad *self,
                        const HlProjection *projection,
                        GCancellable *cancellable)
{
  g_autofree guint8 *is_present = NULL;
  g_autofree HlCost *totals = NULL;
  g_autoptr (GArray) order = NULL;
  const guint32 *threads;
  guint64 times[HL_N_STATES];
  guint n_threads = 0;

  *self = (HlThreadLoad){ 0 };
  if (projection->profile->n_threads < 2 || projection->event->meaning == HL_MEANING_WAITING)
    return FALSE;
  totals = hl_projection_sum_threads (projection, &is_present, cancellable);
  order = hl_sort_threads (projection->profile, totals, is_present);
  threads = (guint32 *)(gpointer)order->data;
  for (guint i = 0; i < order->len; i++)
    {
      n_threads += totals[threads[i]] > 0;
      self->n_busy += hl_share (totals[threads[i]], totals[threads[0]]) >= BUSY_THREAD_SHARE;
    }
  if (self->n_busy < 2)
    return FALSE;

  self->thread = threads[0];
  self->cost = totals[threads[0]];
  self->median
      = find_midpoint (totals[threads[(n_threads - 1) / 2]], totals[threads[n_threads / 2]]);
  self->busy_median = totals[threads[(self->n_busy - 1) / 2]];
  if (hl_projection_sum_states (projection, self->thread, times))
    self->busy_share
        = hl_share (times[HL_STATE_RUNNING] + times[HL_STATE_PREEMPTED],
                    times[HL_STATE_RUNNING] + times[HL_STATE_PREEMPTED] + times[HL_STATE_BLOCKED]);
  self->is_waiting = self->busy_share > 0 && self->busy_share < LEAST_BUSY_SHARE;
  return TRUE;
}

guint32
hl_thread_load_find_excess (const HlThreadLoad *self,
                            const HlProjection *projection,
                            GCancellable *cancellable)
{
  g_autoptr (GArray) threads = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (HlProjection) own = NULL;
  HlFilter filter = projection->view_options.filter;
  guint32 best = HL_NONE;
  double best_excess = 0;

  filter.threads = g_array_append_val (threads, self->thread);
  own = hl_projection_derive (projection, projection->view_options.event, &filter, cancellable);
  for (guint32 function = 0; own != NULL && function < own->n_functions; function++)
    {
      double others
          = ((double)projection->self[function] - (double)own->self[function]) / (self->n_busy - 1);
      double excess = (double)own->self[function] - others;

      if (excess > best_excess)
        {
          best = function;
          best_excess = excess;
        }
    }
  return best;
}
