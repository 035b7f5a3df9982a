/* Files of one format, read in turn into one builder. */

#pragma once

#include "formats/hl-reader.h"

typedef struct _HlFileSequence HlFileSequence;

typedef void (*HlFileSequenceFunc) (gpointer data);

/* The arguments may be NULL, and must outlive it. PROGRESS is called as bytes are read. */
HlFileSequence *hl_file_sequence_new (const HlReadOptions *options,
                                      HlSharing sharing,
                                      GCancellable *cancellable,
                                      HlFileSequenceFunc progress,
                                      gpointer progress_data);
void hl_file_sequence_free (HlFileSequence *self);

gboolean hl_file_sequence_add_file (HlFileSequence *self, const char *path, GError **error);
/* Any thread may ask. */
guint64 hl_file_sequence_count_bytes (HlFileSequence *self);
/* As if LATER's files had been added; their reader must have `absorb`. FALSE, with nothing changed,
 * if that would have met an error or a limit. LATER is then good only for freeing. */
gboolean hl_file_sequence_absorb (HlFileSequence *self, HlFileSequence *later);
/* FIRST_PATH is named if no file had content. */
HlProfile *hl_file_sequence_finish (HlFileSequence *self, const char *first_path, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlFileSequence, hl_file_sequence_free)
