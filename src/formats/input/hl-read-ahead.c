#include "formats/input/hl-read-ahead.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/hl-pipeline.h"

#define N_CHUNKS 4
/* What the parser's own thread reads should stay in its cache. */
#define RANGE_CHUNK_SIZE ((gsize)128 << 10)

struct _HlReadAhead
{
  int fd; /* -1 if it reads in turn */
  guint64 file_offset;
  HlDecoder *decoder; /* NULL for a range, which has the next three */
  int range_fd;
  guint64 range_end;
  GError *range_error;
  HlChunk chunks[N_CHUNKS];
  HlChunk *current;
  HlPipeline *pipeline; /* NULL until a second chunk is asked for */
  gboolean has_ended;   /* the pipeline has filled the last chunk */
};

static gsize
read_file (gpointer data, void *buffer, gsize size, GError **error)
{
  HlReadAhead *self = data;
  gssize length = TEMP_FAILURE_RETRY (read (self->fd, buffer, size));
  int number = errno;

  if (length < 0)
    {
      g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (number), g_strerror (number));
      return 0;
    }
  self->file_offset += (guint64)length;
  return (gsize)length;
}

static void
fill_from_range (HlReadAhead *self, HlChunk *chunk)
{
  gssize length;

  if (chunk->data == NULL)
    chunk->data = g_malloc (RANGE_CHUNK_SIZE + HL_CHUNK_PADDING);
  length = TEMP_FAILURE_RETRY (pread (self->range_fd, chunk->data,
                                      MIN (RANGE_CHUNK_SIZE, self->range_end - self->file_offset),
                                      (off_t)self->file_offset));
  if (length < 0)
    self->range_error
        = g_error_new_literal (G_IO_ERROR, g_io_error_from_errno (errno), g_strerror (errno));
  chunk->length = (gsize)MAX (length, 0);
  memset (chunk->data + chunk->length, 0, HL_CHUNK_PADDING);
  chunk->file_offset = self->file_offset += chunk->length;
  chunk->is_last = chunk->length == 0 || self->file_offset == self->range_end;
  chunk->error = self->range_error;
  chunk->is_plain = TRUE;
}

static void
fill (HlReadAhead *self, HlChunk *chunk)
{
  if (chunk->data == NULL)
    chunk->data = g_malloc (HL_CHUNK_SIZE + HL_CHUNK_PADDING);

  chunk->length = hl_decoder_read (self->decoder, chunk->data, HL_CHUNK_SIZE);
  memset (chunk->data + chunk->length, 0, HL_CHUNK_PADDING);
  chunk->file_offset = self->file_offset;
  chunk->is_last = chunk->length < HL_CHUNK_SIZE;
  chunk->error = chunk->is_last ? hl_decoder_get_error (self->decoder) : NULL;
  chunk->is_plain = hl_decoder_is_plain (self->decoder);
  chunk->nesting = hl_decoder_get_nesting (self->decoder);
}

static void
destroy (gpointer data)
{
  HlReadAhead *self = data;

  g_clear_pointer (&self->decoder, hl_decoder_free);
  g_clear_error (&self->range_error);
  if (self->fd >= 0)
    close (self->fd);
  for (guint i = 0; i < N_CHUNKS; i++)
    g_free (self->chunks[i].data);
  g_free (self);
}

static void
fill_ahead (gpointer item, gpointer data)
{
  HlReadAhead *self = data;
  HlChunk *chunk = item;

  if (self->has_ended)
    return;
  fill (self, chunk);
  self->has_ended = chunk->is_last;
}

static HlReadAhead *
create (int fd)
{
  HlReadAhead *self = g_new0 (HlReadAhead, 1);

  self->fd = fd;
  return self;
}

HlReadAhead *
hl_read_ahead_new (int fd)
{
  HlReadAhead *self = create (fd);

  self->decoder = hl_decoder_new (read_file, self, 0);
  return self;
}

HlReadAhead *
hl_read_ahead_new_in_turn (HlReadFunc read, gpointer source, guint nesting)
{
  HlReadAhead *self = create (-1);

  self->decoder = hl_decoder_new (read, source, nesting);
  return self;
}

HlReadAhead *
hl_read_ahead_new_range (int fd, guint64 start, guint64 end)
{
  HlReadAhead *self = create (-1);

  self->range_fd = fd;
  self->file_offset = start;
  self->range_end = end;
  return self;
}

void
hl_read_ahead_free (HlReadAhead *self)
{
  if (self->pipeline != NULL)
    hl_pipeline_abandon (self->pipeline, destroy);
  else
    destroy (self);
}

HlChunk *
hl_read_ahead_next (HlReadAhead *self, GCancellable *cancellable)
{
  /* Most files fit in one chunk, and need no thread. */
  if (self->pipeline == NULL && (self->current == NULL || self->fd < 0))
    {
      if (self->current != NULL && g_cancellable_is_cancelled (cancellable))
        return NULL;
      self->current = &self->chunks[0];
      (self->decoder != NULL ? fill : fill_from_range) (self, self->current);
      return self->current;
    }

  if (self->pipeline == NULL)
    {
      self->pipeline = hl_pipeline_new ("read-ahead", fill_ahead, self);
      for (guint i = 1; i < N_CHUNKS; i++)
        hl_pipeline_send (self->pipeline, &self->chunks[i]);
    }
  if (self->current != NULL)
    hl_pipeline_send (self->pipeline, self->current);
  return self->current = hl_pipeline_receive (self->pipeline, cancellable);
}
