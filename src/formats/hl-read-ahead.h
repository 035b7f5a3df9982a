#pragma once

#include <gio/gio.h>

/* Reads and inflates a file on a thread of its own, a few chunks ahead of the parser. */
typedef struct _HlReadAhead HlReadAhead;

typedef enum
{
  HL_CHUNK_MORE,
  HL_CHUNK_LAST,
  HL_CHUNK_GZIP_CUT,
  HL_CHUNK_GZIP_DAMAGED,
  HL_CHUNK_FAILED,
} HlChunkStatus;

typedef struct
{
  char *data; /* writable, and followed by HL_INPUT_PADDING zeros */
  gsize length;
  guint64 file_offset; /* how much of the file was read by its end */
  HlChunkStatus status;
  int error_number; /* if it failed */
} HlChunk;

/* Takes FD. */
HlReadAhead *hl_read_ahead_new (int fd);
/* Does not wait for a read that is blocked. */
void hl_read_ahead_free (HlReadAhead *self);

/* The next chunk, which takes back the one before; NULL if cancelled. None follows one whose status
 * is not HL_CHUNK_MORE. The first holds HL_INPUT_HEAD_LENGTH bytes, or the whole file. */
HlChunk *hl_read_ahead_next (HlReadAhead *self, GCancellable *cancellable);
