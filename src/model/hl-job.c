#include "model/hl-job.h"

typedef struct
{
  HlJob *slot;
  const HlJobKind *kind;
  gpointer owner;
  gpointer input;
} Run;

static guint n_running;

static void
run_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Run *run = data;
  GError *error = NULL;
  gpointer result = NULL;

  if (!g_cancellable_is_cancelled (cancellable))
    result = run->kind->work (run->input, cancellable, &error);

  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_pointer (task, result, result != NULL ? run->kind->free_result : NULL);
}

static void
finish_run (GObject *source, GAsyncResult *async_result, gpointer data)
{
  GTask *task = G_TASK (async_result);
  Run *run = data;

  /* Once cancelled, neither the slot nor its owner need exist any more. */
  if (!g_cancellable_is_cancelled (g_task_get_cancellable (task)))
    {
      g_autoptr (GError) error = NULL;
      gpointer result = g_task_propagate_pointer (task, &error);

      g_clear_object (&run->slot->cancellable);
      run->kind->done (run->owner, result, error);
    }

  if (run->kind->free_input != NULL && run->input != NULL)
    run->kind->free_input (run->input);
  g_free (run);
  g_atomic_int_add (&n_running, -1);
}

void
hl_job_start (HlJob *self, const HlJobKind *kind, gpointer owner, gpointer input)
{
  Run *run = g_memdup2 (&(Run){ self, kind, owner, input }, sizeof (Run));
  g_autoptr (GTask) task = NULL;

  hl_job_cancel (self);
  self->cancellable = g_cancellable_new ();
  g_atomic_int_inc (&n_running);

  task = g_task_new (NULL, self->cancellable, finish_run, run);
  g_task_set_task_data (task, run, NULL);
  g_task_run_in_thread (task, run_in_thread);
}

void
hl_job_cancel (HlJob *self)
{
  g_autoptr (GCancellable) cancellable = g_steal_pointer (&self->cancellable);

  g_cancellable_cancel (cancellable);
}

typedef struct
{
  gpointer data;
  GDestroyNotify free_data;
} Litter;

static void
discard (GTask *task, gpointer source, gpointer litter, GCancellable *cancellable)
{
  ((Litter *)litter)->free_data (((Litter *)litter)->data);
  g_task_return_boolean (task, TRUE);
}

void
hl_job_discard (gpointer data, GDestroyNotify free_data)
{
  g_autoptr (GTask) task = data != NULL ? g_task_new (NULL, NULL, NULL, NULL) : NULL;

  if (task == NULL)
    return;
  g_task_set_task_data (task, g_memdup2 (&(Litter){ data, free_data }, sizeof (Litter)), g_free);
  g_task_run_in_thread (task, discard);
}

guint
hl_job_count_running (void)
{
  return g_atomic_int_get (&n_running);
}
