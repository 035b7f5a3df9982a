/* Decodes the records of one sample stream, which becomes a part. */

#pragma once

#include "formats/symbian/hl-symbian-header.h"
#include "formats/symbian/hl-symbian-recorder.h"
#include "formats/symbian/hl-symbian-threads.h"

typedef struct _HlSymbianStream HlSymbianStream;

/* RECORDER has begun this stream. INPUT names the part and is for warnings. */
HlSymbianStream *hl_symbian_stream_new (const HlSymbianHeader *header,
                                        HlSymbianRecorder *recorder,
                                        HlSymbianThreads *threads,
                                        HlInput *input,
                                        HlBuilder *builder);
void hl_symbian_stream_free (HlSymbianStream *self);

/* Takes the next bytes, from the header's first on; they may end anywhere. FALSE once the stream
 * has proved damaged, so that there is no use in more. */
gboolean hl_symbian_stream_feed (HlSymbianStream *self, const guint8 *bytes, gsize length);
/* Warns if the stream did not end with a whole record. */
void hl_symbian_stream_finish (HlSymbianStream *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlSymbianStream, hl_symbian_stream_free)
