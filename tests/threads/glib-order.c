/* Tells ThreadSanitizer which order GLib keeps among threads. GLib locks with futexes of its own,
 * which the sanitizer cannot see, so it would take every handover for a race. This is preloaded. */

#include <dlfcn.h>
#include <glib-object.h>
#include <pthread.h>
#include <stdlib.h>

/* Weak, because the tests also start programs that are not sanitized. */
extern void tsan_acquire (gconstpointer address) __asm__("__tsan_acquire") __attribute__ ((weak));
extern void tsan_release (gconstpointer address) __asm__("__tsan_release") __attribute__ ((weak));

#define REAL(name) ((__typeof__ (&(name)))dlsym (RTLD_NEXT, #name))

static gpointer
acquire (gpointer address)
{
  if (tsan_acquire != NULL && address != NULL)
    tsan_acquire (address);
  return address;
}

static gpointer
release (gpointer address)
{
  if (tsan_release != NULL && address != NULL)
    tsan_release (address);
  return address;
}

void
g_mutex_lock (GMutex *mutex)
{
  REAL (g_mutex_lock) (mutex);
  acquire (mutex);
}

void
g_mutex_unlock (GMutex *mutex)
{
  REAL (g_mutex_unlock) (release (mutex));
}

void
g_cond_wait (GCond *cond, GMutex *mutex)
{
  REAL (g_cond_wait) (cond, release (mutex));
  acquire (mutex);
}

gboolean
g_cond_wait_until (GCond *cond, GMutex *mutex, gint64 end_time)
{
  gboolean is_signalled = REAL (g_cond_wait_until) (cond, release (mutex), end_time);

  acquire (mutex);
  return is_signalled;
}

gboolean (g_once_init_enter) (volatile void *location)
{
  gboolean is_first = REAL (g_once_init_enter) (location);

  acquire ((gpointer)location);
  return is_first;
}

void (g_once_init_leave) (volatile void *location, gsize result)
{
  REAL (g_once_init_leave) (release ((gpointer)location), result);
}

void
g_async_queue_push (GAsyncQueue *queue, gpointer data)
{
  REAL (g_async_queue_push) (queue, release (data));
}

gpointer
g_async_queue_pop (GAsyncQueue *queue)
{
  return acquire (REAL (g_async_queue_pop) (queue));
}

gpointer
g_async_queue_timeout_pop (GAsyncQueue *queue, guint64 timeout)
{
  return acquire (REAL (g_async_queue_timeout_pop) (queue, timeout));
}

gboolean
g_datalist_id_replace_data (GData **datalist,
                            GQuark key_id,
                            gpointer oldval,
                            gpointer newval,
                            GDestroyNotify destroy,
                            GDestroyNotify *old_destroy)
{
  return REAL (g_datalist_id_replace_data) (datalist, key_id, oldval, release (newval), destroy,
                                            old_destroy);
}

gpointer
g_datalist_id_get_data (GData **datalist, GQuark key_id)
{
  return acquire (REAL (g_datalist_id_get_data) (datalist, key_id));
}

typedef struct
{
  GFunc func;
  gpointer data;
  gboolean is_serial;
} Pool;

static void
run_in_pool (gpointer item, gpointer data)
{
  Pool *pool = data;

  if (pool->is_serial)
    acquire (pool);
  pool->func (acquire (item), pool->data);
  release (pool);
}

GThreadPool *
g_thread_pool_new (
    GFunc func, gpointer user_data, gint max_threads, gboolean exclusive, GError **error)
{
  Pool *pool = malloc (sizeof *pool);

  *pool = (Pool){ func, user_data, max_threads == 1 };
  return REAL (g_thread_pool_new) (run_in_pool, pool, max_threads, exclusive, error);
}

gboolean
g_thread_pool_push (GThreadPool *pool, gpointer data, GError **error)
{
  return REAL (g_thread_pool_push) (pool, release (data), error);
}

void
g_thread_pool_free (GThreadPool *pool, gboolean immediate, gboolean wait_)
{
  Pool *ours = pool->user_data;

  REAL (g_thread_pool_free) (pool, immediate, wait_);
  if (wait_)
    free (acquire (ours));
}

/* A GTask returns in a source, which makes its context the default while it calls back. */
guint
g_source_attach (GSource *source, GMainContext *context)
{
  return REAL (g_source_attach) (release (source), release (context));
}

void
g_main_context_push_thread_default (GMainContext *context)
{
  REAL (g_main_context_push_thread_default) (acquire (context));
}

typedef struct
{
  GSource *source;
  GSourceFunc func;
  gpointer data;
  GDestroyNotify notify;
} Timeout;

static gboolean
run_timeout (gpointer data)
{
  Timeout *timeout = data;

  acquire (timeout->source);
  return timeout->func (timeout->data);
}

static void
free_timeout (gpointer data)
{
  Timeout *timeout = data;

  acquire (timeout->source);
  if (timeout->notify != NULL)
    timeout->notify (timeout->data);
  free (timeout);
}

/* Other kinds of source have callbacks of other types. */
void
g_source_set_callback (GSource *source, GSourceFunc func, gpointer data, GDestroyNotify notify)
{
  Timeout *timeout;

  if (source->source_funcs != REAL (g_timeout_funcs))
    {
      REAL (g_source_set_callback) (source, func, data, notify);
      return;
    }
  timeout = malloc (sizeof *timeout);
  *timeout = (Timeout){ source, func, data, notify };
  REAL (g_source_set_callback) (source, run_timeout, timeout, free_timeout);
}

static _Thread_local GDestroyNotify clear_box;

static void
clear_last (gpointer box)
{
  clear_box (acquire (box));
}

void
g_atomic_rc_box_release_full (gpointer mem_block, GDestroyNotify clear_func)
{
  clear_box = clear_func;
  REAL (g_atomic_rc_box_release_full) (release (mem_block), clear_last);
}

/* The lock settles whose reference is the last, and is one that the sanitizer cannot see. */
void
g_object_unref (gpointer object)
{
  static GMutex lock;
  gboolean is_last;

  REAL (g_mutex_lock) (&lock);
  is_last = g_atomic_int_get (&((GObject *)object)->ref_count) == 1;
  if (!is_last)
    REAL (g_object_unref) (release (object));
  REAL (g_mutex_unlock) (&lock);
  if (is_last)
    REAL (g_object_unref) (acquire (object));
}

/* Whichever thread comes first fills in the class. The sanitizer does see this lock. */
gpointer
g_type_class_ref (GType type)
{
  static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  gpointer filled;

  pthread_mutex_lock (&lock);
  filled = REAL (g_type_class_ref) (type);
  pthread_mutex_unlock (&lock);
  return filled;
}
