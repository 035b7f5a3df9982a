/* Reads a profile's files on several cores. Each batch is a run of consecutive files, with a thread
 * and a builder of its own. The first batch then absorbs the others in order, so the profile is
 * the one that reading in turn would give. A batch that failed or does not fit is read again in
 * turn, which meets the same trouble in its place and words. */

#include "formats/hl-formats-private.h"

#include <glib/gstdio.h>
#include <unistd.h>

#include "base/hl-index-table.h"
#include "formats/hl-file-sequence.h"

#define MOST_THREADS 8
#define LEAST_SHARE_BYTES ((guint64)1 << 20)
#define WAIT_INTERVAL (20 * G_TIME_SPAN_MILLISECOND)

typedef struct
{
  const char *const *paths;
  guint n_paths;
  guint64 size;

  HlFileSequence *reading;
  GThread *thread;
  GAsyncQueue *ended; /* gets one item */
  gboolean is_read;
} Batch;

typedef struct
{
  GArray *batches;
  guint64 total_size; /* 0 if unknown */
  HlProgressFunc progress;
  gpointer progress_data;
} Run;

static guint64
get_size (const char *path)
{
  GStatBuf status;

  return g_stat (path, &status) == 0 && S_ISREG (status.st_mode) ? (guint64)status.st_size : 0;
}

/* A pipe could not be read again. */
static gboolean
can_share_out (const char *const *paths)
{
  GType reader = G_TYPE_INVALID;

  for (const char *const *path = paths; *path != NULL; path++)
    if (g_str_equal (*path, "-") || !g_file_test (*path, G_FILE_TEST_IS_REGULAR))
      return FALSE;
  while (*paths != NULL && hl_formats_classify (*paths, &reader) == HL_FILE_EMPTY)
    paths++;
  return reader != G_TYPE_INVALID && ((HlReaderClass *)g_type_class_peek (reader))->absorb != NULL;
}

/* A file goes to the batch that its middle falls in. */
static void
share_out (Run *self, const char *const *paths, HlSharing sharing)
{
  guint most = paths[1] != NULL && can_share_out (paths) ? sharing.n_threads : 1;
  Batch batch = { paths };
  guint64 offset = 0;

  for (const char *const *path = paths; *path != NULL; path++)
    self->total_size += get_size (*path);

  for (; *paths != NULL; paths++)
    {
      guint64 size = get_size (*paths);
      guint n_batches = self->batches->len + 1;

      if (n_batches < most && batch.size >= sharing.least_bytes
          && offset + sharing.least_bytes <= self->total_size
          && (offset + size / 2) * most >= self->total_size * n_batches)
        {
          g_array_append_val (self->batches, batch);
          batch = (Batch){ paths };
        }
      batch.n_paths++;
      batch.size += size;
      offset += size;
    }
  g_array_append_val (self->batches, batch);
}

static void
report_progress (gpointer data)
{
  Run *self = data;
  guint64 bytes = 0;

  for (guint i = 0; i < self->batches->len; i++)
    if (g_array_index (self->batches, Batch, i).reading != NULL)
      bytes += hl_file_sequence_count_bytes (g_array_index (self->batches, Batch, i).reading);
  if (self->progress != NULL)
    self->progress (self->total_size == 0 ? -1.0 : MIN (hl_share (bytes, self->total_size), 1.0),
                    self->progress_data);
}

static gboolean
read_batch (HlFileSequence *reading, const Batch *batch, GError **error)
{
  for (guint i = 0; i < batch->n_paths; i++)
    if (!hl_file_sequence_add_file (reading, batch->paths[i], error))
      return FALSE;
  return TRUE;
}

static gpointer
read_on_thread (gpointer data)
{
  Batch *batch = data;

  batch->is_read = read_batch (batch->reading, batch, NULL);
  g_async_queue_push (batch->ended, batch);
  return NULL;
}

/* Waits for BATCH's thread, and adds its files to FIRST. */
static gboolean
collect (Run *self, HlFileSequence *first, Batch *batch, GCancellable *cancellable, GError **error)
{
  gboolean is_absorbed;

  while (g_async_queue_timeout_pop (batch->ended, WAIT_INTERVAL) == NULL)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      report_progress (self);
    }
  is_absorbed = batch->is_read && hl_file_sequence_absorb (first, batch->reading);
  g_clear_pointer (&batch->reading, hl_file_sequence_free);
  return is_absorbed || read_batch (first, batch, error);
}

static void
clear_batch (gpointer data)
{
  Batch *batch = data;

  g_clear_pointer (&batch->thread, g_thread_join);
  g_clear_pointer (&batch->ended, g_async_queue_unref);
  g_clear_pointer (&batch->reading, hl_file_sequence_free);
}

HlProfile *
hl_formats_read_shared (const char *const *paths,
                        const HlReadOptions *options,
                        HlSharing sharing,
                        HlProgressFunc progress,
                        gpointer progress_data,
                        GCancellable *cancellable,
                        GError **error)
{
  g_autoptr (GCancellable) stop = g_cancellable_new ();
  g_autoptr (GArray) batches = g_array_new (FALSE, FALSE, sizeof (Batch));
  Run run = { batches, 0, progress, progress_data };
  gboolean is_read;
  Batch *first;

  g_return_val_if_fail (paths != NULL && paths[0] != NULL, NULL);

  g_array_set_clear_func (batches, clear_batch);
  /* Runs are numbered in the order of their files. */
  share_out (&run, paths, options != NULL && options->are_repeats ? (HlSharing){ 1 } : sharing);
  /* Threads that have no batch read ranges. */
  sharing.n_threads /= batches->len;
  first = &g_array_index (batches, Batch, 0);
  first->reading = hl_file_sequence_new (options, sharing, cancellable, report_progress, &run);
  for (Batch *batch = first + 1; batch < first + batches->len; batch++)
    {
      batch->reading = hl_file_sequence_new (options, sharing, stop, NULL, NULL);
      batch->ended = g_async_queue_new ();
      batch->thread = g_thread_new ("batch", read_on_thread, batch);
    }

  is_read = read_batch (first->reading, first, error);
  for (Batch *batch = first + 1; is_read && batch < first + batches->len; batch++)
    is_read = collect (&run, first->reading, batch, cancellable, error);
  g_cancellable_cancel (stop);
  return is_read ? hl_file_sequence_finish (first->reading, paths[0], error) : NULL;
}

/* A file counts once, by whatever names and links it is given. */
static GPtrArray *
drop_repeats (const char *const *paths)
{
  GPtrArray *distinct = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  g_auto (HlIndexTable) seen = { 0 };

  for (; *paths != NULL; paths++)
    {
      guint32 n_seen = seen.size;
      GStatBuf status;

      if ((g_str_equal (*paths, "-") ? fstat (STDIN_FILENO, &status) : g_stat (*paths, &status))
              != 0
          || hl_index_table_intern (&seen, status.st_dev, status.st_ino) == n_seen)
        g_ptr_array_add (distinct, (gpointer)*paths);
    }
  return distinct;
}

HlProfile *
hl_formats_read (const char *const *paths,
                 const HlReadOptions *options,
                 HlProgressFunc progress,
                 gpointer progress_data,
                 GCancellable *cancellable,
                 GError **error)
{
  HlSharing sharing = { MIN (g_get_num_processors (), MOST_THREADS), LEAST_SHARE_BYTES };
  g_autoptr (GPtrArray) distinct = drop_repeats (paths);
  g_autoptr (HlProfile) profile
      = hl_formats_read_shared ((const char *const *)distinct->pdata, options, sharing, progress,
                                progress_data, cancellable, error);
  HlReadOptions again;

  if (profile == NULL || options == NULL || !options->wants_stacks || !options->wants_only_totals
      || !hl_profile_has (profile, HL_HAS_UNREAD_STACKS))
    return g_steal_pointer (&profile);
  /* Only its end told that the file's totals cannot be found without its stacks. */
  again = *options;
  again.wants_only_totals = FALSE;
  return hl_formats_read (paths, &again, progress, progress_data, cancellable, error);
}
