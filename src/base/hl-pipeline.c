#include "base/hl-pipeline.h"

#define CANCEL_CHECK_INTERVAL (20 * G_TIME_SPAN_MILLISECOND)

struct _HlPipeline
{
  const char *name;
  GFunc work;
  gpointer data;
  GDestroyNotify release;
  GThread *thread;
  GAsyncQueue *sent; /* the pipeline itself in it means stop */
  GAsyncQueue *done;
  guint n_away;
};

HlPipeline *
hl_pipeline_new (const char *name, GFunc work, gpointer data)
{
  HlPipeline *self = g_atomic_rc_box_new0 (HlPipeline);

  *self = (HlPipeline){ name, work, data, .sent = g_async_queue_new (),
                        .done = g_async_queue_new () };
  return self;
}

static void
clear (gpointer data)
{
  HlPipeline *self = data;

  if (self->release != NULL)
    self->release (self->data);
  g_async_queue_unref (self->sent);
  g_async_queue_unref (self->done);
}

static gpointer
run (gpointer data)
{
  HlPipeline *self = data;

  for (gpointer item; (item = g_async_queue_pop (self->sent)) != self;)
    {
      self->work (item, self->data);
      g_async_queue_push (self->done, item);
    }
  g_atomic_rc_box_release_full (self, clear);
  return NULL;
}

void
hl_pipeline_free (HlPipeline *self)
{
  g_async_queue_push_front (self->sent, self);
  g_clear_pointer (&self->thread, g_thread_join);
  g_atomic_rc_box_release_full (self, clear);
}

void
hl_pipeline_abandon (HlPipeline *self, GDestroyNotify release)
{
  self->release = release;
  if (self->n_away > 0)
    g_clear_pointer (&self->thread, g_thread_unref);
  hl_pipeline_free (self);
}

void
hl_pipeline_send (HlPipeline *self, gpointer item)
{
  if (self->thread == NULL)
    self->thread = g_thread_new (self->name, run, g_atomic_rc_box_acquire (self));
  self->n_away++;
  g_async_queue_push (self->sent, item);
}

gpointer
hl_pipeline_receive (HlPipeline *self, GCancellable *cancellable)
{
  gpointer item = NULL;

  while (item == NULL && self->n_away > 0 && !g_cancellable_is_cancelled (cancellable))
    item = g_async_queue_timeout_pop (self->done, CANCEL_CHECK_INTERVAL);
  self->n_away -= item != NULL;
  return item;
}
