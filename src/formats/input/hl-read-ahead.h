/* Chunks of a file, read and decoded on a thread of their own, a few ahead of the parser. */

#pragma once

#include <gio/gio.h>

#include "formats/input/hl-decoder.h"

#define HL_CHUNK_SIZE ((gsize)1 << 20)
#define HL_CHUNK_PADDING 64

typedef struct _HlReadAhead HlReadAhead;

typedef struct
{
  char *data; /* writable, and followed by HL_CHUNK_PADDING zeros */
  gsize length;
  guint64 file_offset; /* how much of the file was read by its end */
  gboolean is_last;
  const GError *error; /* why it is the last, if the file is not at its end */
  gboolean is_plain;   /* the bytes are the file's own */
  guint nesting;
} HlChunk;

/* Takes FD. */
HlReadAhead *hl_read_ahead_new (int fd);
/* Reads only when asked and on the asking thread, so that SOURCE can be shared. */
HlReadAhead *hl_read_ahead_new_in_turn (HlReadFunc read, gpointer source, guint nesting);
/* The bytes from START up to END as they are, read on the asking thread. FD is not taken. */
HlReadAhead *hl_read_ahead_new_range (int fd, guint64 start, guint64 end);
/* Does not wait for a read that is blocked. */
void hl_read_ahead_free (HlReadAhead *self);

/* The next chunk, which takes back the one before; NULL if cancelled. The first holds
 * HL_CHUNK_SIZE bytes, or the whole file. */
HlChunk *hl_read_ahead_next (HlReadAhead *self, GCancellable *cancellable);
