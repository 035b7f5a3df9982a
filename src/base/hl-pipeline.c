#include "base/hl-pipeline.h"

#define CANCEL_CHECK_INTERVAL (20 * G_TIME_SPAN_MILLISECOND)
/* More would only wait for the thread that receives. */
#define MOST_THREADS 4

typedef struct
{
  GList link; /* to the item */
  gboolean is_done;
} Job;

struct _HlPipeline
{
  const char *name;
  GFunc work;
  gpointer data;
  GDestroyNotify release;
  gboolean is_parallel;
  guint most_threads;
  guint n_threads;
  GThread *threads[MOST_THREADS];

  GMutex mutex;
  GCond sent;
  GCond done;
  GQueue away;
  GList *unclaimed; /* the first in `away` that no thread has taken */
  gboolean has_ended;
};

HlPipeline *
hl_pipeline_new (const char *name, GFunc work, gpointer data)
{
  HlPipeline *self = g_atomic_rc_box_new0 (HlPipeline);

  *self = (HlPipeline){ name, work, data, .most_threads = 1 };
  g_mutex_init (&self->mutex);
  g_cond_init (&self->sent);
  g_cond_init (&self->done);
  return self;
}

HlPipeline *
hl_pipeline_new_parallel (const char *name, GFunc work, gpointer data)
{
  HlPipeline *self = hl_pipeline_new (name, work, data);

  self->is_parallel = TRUE;
  self->most_threads = MIN (g_get_num_processors () - 1, MOST_THREADS);
  return self;
}

static void
clear (gpointer data)
{
  HlPipeline *self = data;

  if (self->release != NULL)
    self->release (self->data);
  while (self->away.length > 0)
    g_free (g_queue_pop_head_link (&self->away));
  g_cond_clear (&self->sent);
  g_cond_clear (&self->done);
  g_mutex_clear (&self->mutex);
}

/* With the mutex held, which it gives up meanwhile. */
static void
work_on_next (HlPipeline *self)
{
  Job *job = (Job *)self->unclaimed;

  self->unclaimed = self->unclaimed->next;
  g_mutex_unlock (&self->mutex);
  self->work (job->link.data, self->data);
  g_mutex_lock (&self->mutex);
  job->is_done = TRUE;
  g_cond_signal (&self->done);
}

static gpointer
run (gpointer data)
{
  HlPipeline *self = data;

  g_mutex_lock (&self->mutex);
  while (!self->has_ended)
    if (self->unclaimed != NULL)
      work_on_next (self);
    else
      g_cond_wait (&self->sent, &self->mutex);
  g_mutex_unlock (&self->mutex);
  g_atomic_rc_box_release_full (self, clear);
  return NULL;
}

void
hl_pipeline_free (HlPipeline *self)
{
  g_mutex_lock (&self->mutex);
  self->has_ended = TRUE;
  g_cond_broadcast (&self->sent);
  g_mutex_unlock (&self->mutex);
  while (self->n_threads > 0)
    g_thread_join (self->threads[--self->n_threads]);
  g_atomic_rc_box_release_full (self, clear);
}

void
hl_pipeline_abandon (HlPipeline *self, GDestroyNotify release)
{
  self->release = release;
  while (self->away.length > 0 && self->n_threads > 0)
    g_thread_unref (self->threads[--self->n_threads]);
  hl_pipeline_free (self);
}

void
hl_pipeline_send (HlPipeline *self, gpointer item)
{
  Job *job = g_new0 (Job, 1);

  job->link.data = item;
  g_mutex_lock (&self->mutex);
  g_queue_push_tail_link (&self->away, &job->link);
  self->unclaimed = self->unclaimed ?: &job->link;
  g_mutex_unlock (&self->mutex);
  g_cond_signal (&self->sent);
  if (self->n_threads < MIN (self->most_threads, self->away.length - self->is_parallel))
    self->threads[self->n_threads++]
        = g_thread_new (self->name, run, g_atomic_rc_box_acquire (self));
}

gpointer
hl_pipeline_receive (HlPipeline *self, GCancellable *cancellable)
{
  gpointer item = NULL;
  Job *oldest;

  g_mutex_lock (&self->mutex);
  oldest = (Job *)self->away.head;
  while (oldest != NULL && !g_cancellable_is_cancelled (cancellable))
    if (oldest->is_done)
      {
        item = g_queue_pop_head_link (&self->away)->data;
        g_clear_pointer (&oldest, g_free);
      }
    else if (self->is_parallel && self->unclaimed != NULL)
      work_on_next (self);
    else
      g_cond_wait_until (&self->done, &self->mutex,
                         g_get_monotonic_time () + CANCEL_CHECK_INTERVAL);
  g_mutex_unlock (&self->mutex);
  return item;
}
