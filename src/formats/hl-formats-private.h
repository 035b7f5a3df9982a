/* How the files that read profiles choose a reader. */

#pragma once

#include "formats/hl-formats.h"

gboolean hl_formats_is_empty (HlInput *input);
/* NULL for an unknown format. */
HlReaderClass *hl_formats_recognize (HlInput *input);
/* Sets ERROR to what is best said of such an input, and gives FALSE. */
gboolean hl_formats_refuse_unknown (HlInput *input, const char *path, GError **error);

/* hl_formats_read (), which chooses SHARING for the machine. */
HlProfile *hl_formats_read_shared (const char *const *paths,
                                   const HlReadOptions *options,
                                   HlSharing sharing,
                                   HlProgressFunc progress,
                                   gpointer progress_data,
                                   GCancellable *cancellable,
                                   GError **error);
