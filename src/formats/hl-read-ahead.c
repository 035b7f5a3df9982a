#include "formats/hl-read-ahead.h"

#include <errno.h>
#include <unistd.h>
#include <zlib.h>

#include "formats/hl-input.h"

#define N_CHUNKS 4
#define ZLIB_BUFFER_SIZE (32 << 10)
#define CANCEL_CHECK_INTERVAL (20 * G_TIME_SPAN_MILLISECOND)

struct _HlReadAhead
{
  gzFile file;
  HlChunk chunks[N_CHUNKS];
  GAsyncQueue *empty;
  GAsyncQueue *filled;
  HlChunk *current;
  gboolean has_thread;
};

static void
fill (HlReadAhead *self, HlChunk *chunk)
{
  int code = Z_OK;

  if (chunk->data == NULL)
    chunk->data = g_malloc (HL_INPUT_HEAD_LENGTH + HL_INPUT_PADDING);

  /* zlib drops what a failing call has inflated, so a call asks for only part of a chunk. That is
   * still enough for zlib to bypass its own buffer. */
  for (chunk->length = 0; chunk->length < HL_INPUT_HEAD_LENGTH && code == Z_OK;)
    {
      gsize wanted = MIN (HL_INPUT_HEAD_LENGTH - chunk->length, (gsize)4 * ZLIB_BUFFER_SIZE);
      int length = gzread (self->file, chunk->data + chunk->length, (unsigned)wanted);

      chunk->error_number = errno;
      chunk->length += (gsize)MAX (length, 0);
      if (length < (int)wanted)
        {
          gzerror (self->file, &code);
          break;
        }
    }
  memset (chunk->data + chunk->length, 0, HL_INPUT_PADDING);
  chunk->file_offset = (guint64)MAX (gzoffset (self->file), 0);

  if (code == Z_OK)
    chunk->status = chunk->length == HL_INPUT_HEAD_LENGTH ? HL_CHUNK_MORE : HL_CHUNK_LAST;
  else if (code == Z_BUF_ERROR)
    chunk->status = HL_CHUNK_GZIP_CUT;
  else
    chunk->status = code == Z_ERRNO ? HL_CHUNK_FAILED : HL_CHUNK_GZIP_DAMAGED;
}

static void
clear (gpointer data)
{
  HlReadAhead *self = data;

  gzclose (self->file);
  for (guint i = 0; i < N_CHUNKS; i++)
    g_free (self->chunks[i].data);
  g_async_queue_unref (self->empty);
  g_async_queue_unref (self->filled);
}

static gpointer
run (gpointer data)
{
  HlReadAhead *self = data;
  gboolean has_more = TRUE;

  while (has_more)
    {
      gpointer chunk = g_async_queue_pop (self->empty);

      /* The reader itself in the queue means stop. */
      if (chunk == self)
        break;
      fill (self, chunk);
      has_more = ((HlChunk *)chunk)->status == HL_CHUNK_MORE;
      g_async_queue_push (self->filled, chunk);
    }
  g_atomic_rc_box_release_full (self, clear);
  return NULL;
}

HlReadAhead *
hl_read_ahead_new (int fd)
{
  HlReadAhead *self = g_atomic_rc_box_new0 (HlReadAhead);

  self->file = gzdopen (fd, "rb");
  gzbuffer (self->file, ZLIB_BUFFER_SIZE);
  self->empty = g_async_queue_new ();
  self->filled = g_async_queue_new ();
  return self;
}

void
hl_read_ahead_free (HlReadAhead *self)
{
  g_async_queue_push_front (self->empty, self);
  g_atomic_rc_box_release_full (self, clear);
}

HlChunk *
hl_read_ahead_next (HlReadAhead *self, GCancellable *cancellable)
{
  /* Most files fit in one chunk, and need no thread. */
  if (!self->has_thread && self->current == NULL)
    {
      self->current = &self->chunks[0];
      fill (self, self->current);
      return self->current;
    }

  if (!self->has_thread)
    {
      self->has_thread = TRUE;
      for (guint i = 1; i < N_CHUNKS; i++)
        g_async_queue_push (self->empty, &self->chunks[i]);
      g_thread_unref (g_thread_new ("read-ahead", run, g_atomic_rc_box_acquire (self)));
    }

  if (self->current != NULL)
    g_async_queue_push (self->empty, g_steal_pointer (&self->current));
  while (self->current == NULL && !g_cancellable_is_cancelled (cancellable))
    self->current = g_async_queue_timeout_pop (self->filled, CANCEL_CHECK_INTERVAL);
  return self->current;
}
