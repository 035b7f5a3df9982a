#pragma once

#include "formats/hl-formats.h"

gboolean hl_formats_is_empty (HlInput *input);
/* NULL for an unknown format. */
HlReaderClass *hl_formats_recognize (HlInput *input);
/* Sets ERROR to what is best said of such an input, and gives FALSE. */
gboolean hl_formats_refuse_unknown (HlInput *input, const char *path, GError **error);

/* How the files of a profile may be shared out among threads. */
typedef struct
{
  guint most_batches;
  guint64 least_bytes; /* of a batch */
} HlBatching;

/* hl_formats_read (), which chooses BATCHING for the machine. */
HlProfile *hl_formats_read_batches (const char *const *paths,
                                    const HlReadOptions *options,
                                    HlBatching batching,
                                    HlProgressFunc progress,
                                    gpointer progress_data,
                                    GCancellable *cancellable,
                                    GError **error);
