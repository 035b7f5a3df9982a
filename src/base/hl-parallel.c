#include "base/hl-parallel.h"

#define LEAST_STEPS_PER_WORKER 65536

typedef struct
{
  HlParallelFunc func;
  gpointer data;
  guint n_items;
  int next_item;
  int next_worker;
} Loop;

static gpointer
work (gpointer data)
{
  Loop *loop = data;
  guint worker = (guint)g_atomic_int_add (&loop->next_worker, 1);

  for (guint item; (item = (guint)g_atomic_int_add (&loop->next_item, 1)) < loop->n_items;)
    loop->func (item, worker, loop->data);
  return NULL;
}

void
hl_parallel_for (guint n_items, guint64 n_steps, HlParallelFunc func, gpointer data)
{
  guint64 wanted = MIN (MIN (n_items, n_steps / LEAST_STEPS_PER_WORKER), HL_MAX_WORKERS);
  guint n_others = wanted > 1 ? MIN ((guint)wanted, g_get_num_processors ()) - 1 : 0;
  GThread *others[HL_MAX_WORKERS];
  Loop loop = { func, data, n_items };

  /* Where no thread can be made, the caller does it all. */
  for (guint i = 0; i < n_others; i++)
    others[i] = g_thread_try_new ("worker", work, &loop, NULL);
  work (&loop);
  for (guint i = 0; i < n_others; i++)
    g_clear_pointer (&others[i], g_thread_join);
}
