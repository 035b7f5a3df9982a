#include "formats/symbian/hl-symbian-relay.h"

#include "base/hl-pipeline.h"

#define N_BATCHES 6

struct _HlSymbianRelay
{
  HlSymbianRecorder *recorder;
  gboolean was_refused;
  HlPipeline *pipeline;

  HlSymbianBatch *batches;
  HlSymbianBatch *spare[N_BATCHES];
  guint n_spare;
};

static void
record (gpointer item, gpointer data)
{
  HlSymbianRelay *self = data;
  HlSymbianBatch *batch = item;

  if (!self->was_refused)
    self->was_refused = !hl_symbian_recorder_add (self->recorder, batch->groups, batch->n_groups);
  batch->n_groups = 0;
}

HlSymbianRelay *
hl_symbian_relay_new (HlSymbianRecorder *recorder)
{
  HlSymbianRelay *self = g_new0 (HlSymbianRelay, 1);

  self->recorder = recorder;
  self->pipeline = hl_pipeline_new ("record-samples", record, self);
  self->batches = g_new (HlSymbianBatch, N_BATCHES);
  for (; self->n_spare < N_BATCHES; self->n_spare++)
    self->spare[self->n_spare] = &self->batches[self->n_spare];
  return self;
}

void
hl_symbian_relay_free (HlSymbianRelay *self)
{
  hl_pipeline_free (self->pipeline);
  g_free (self->batches);
  g_free (self);
}

HlSymbianBatch *
hl_symbian_relay_take (HlSymbianRelay *self)
{
  HlSymbianBatch *batch = self->n_spare > 0 ? self->spare[--self->n_spare]
                                            : hl_pipeline_receive (self->pipeline, NULL);

  batch->n_groups = 0;
  return batch;
}

void
hl_symbian_relay_send (HlSymbianRelay *self, HlSymbianBatch *batch)
{
  hl_symbian_recorder_locate (self->recorder, batch->groups, batch->n_groups);
  hl_pipeline_send (self->pipeline, batch);
}

gboolean
hl_symbian_relay_flush (HlSymbianRelay *self, HlSymbianBatch *last)
{
  hl_symbian_recorder_locate (self->recorder, last->groups, last->n_groups);
  for (HlSymbianBatch *batch; (batch = hl_pipeline_receive (self->pipeline, NULL)) != NULL;)
    self->spare[self->n_spare++] = batch;
  record (last, self);
  return !self->was_refused;
}
