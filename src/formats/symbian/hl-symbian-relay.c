#include "formats/symbian/hl-symbian-relay.h"

#define N_BATCHES 6

struct _HlSymbianRelay
{
  HlSymbianRecorder *recorder;
  gboolean was_refused;

  GThreadPool *pool;     /* of one thread, which keeps the batches in order */
  GAsyncQueue *recorded; /* batches on their way back */
  guint n_away;

  HlSymbianBatch *batches;
  HlSymbianBatch *spare[N_BATCHES];
  guint n_spare;
};

static void
record (HlSymbianRelay *self, HlSymbianBatch *batch)
{
  if (!self->was_refused)
    self->was_refused = !hl_symbian_recorder_add (self->recorder, batch->groups, batch->n_groups);
  batch->n_groups = 0;
}

static void
record_on_thread (gpointer batch, gpointer data)
{
  HlSymbianRelay *self = data;

  record (self, batch);
  g_async_queue_push (self->recorded, batch);
}

HlSymbianRelay *
hl_symbian_relay_new (HlSymbianRecorder *recorder)
{
  HlSymbianRelay *self = g_new0 (HlSymbianRelay, 1);

  self->recorder = recorder;
  self->pool = g_thread_pool_new (record_on_thread, self, 1, FALSE, NULL);
  self->recorded = g_async_queue_new ();
  self->batches = g_new (HlSymbianBatch, N_BATCHES);
  for (; self->n_spare < N_BATCHES; self->n_spare++)
    self->spare[self->n_spare] = &self->batches[self->n_spare];
  return self;
}

void
hl_symbian_relay_free (HlSymbianRelay *self)
{
  g_thread_pool_free (self->pool, FALSE, TRUE);
  g_async_queue_unref (self->recorded);
  g_free (self->batches);
  g_free (self);
}

static void
wait_for_batch (HlSymbianRelay *self)
{
  self->spare[self->n_spare++] = g_async_queue_pop (self->recorded);
  self->n_away--;
}

HlSymbianBatch *
hl_symbian_relay_take (HlSymbianRelay *self)
{
  HlSymbianBatch *batch;

  if (self->n_spare == 0)
    wait_for_batch (self);
  batch = self->spare[--self->n_spare];
  batch->n_groups = 0;
  return batch;
}

void
hl_symbian_relay_send (HlSymbianRelay *self, HlSymbianBatch *batch)
{
  hl_symbian_recorder_locate (self->recorder, batch->groups, batch->n_groups);
  self->n_away++;
  g_thread_pool_push (self->pool, batch, NULL);
}

gboolean
hl_symbian_relay_flush (HlSymbianRelay *self, HlSymbianBatch *last)
{
  hl_symbian_recorder_locate (self->recorder, last->groups, last->n_groups);
  while (self->n_away > 0)
    wait_for_batch (self);
  record (self, last);
  return !self->was_refused;
}
