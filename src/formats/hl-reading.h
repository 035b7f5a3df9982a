#pragma once

#include "formats/hl-reader.h"

/* Files of one format, read in turn into one builder. */
typedef struct _HlReading HlReading;

typedef void (*HlReadingFunc) (gpointer data);

/* The arguments may be NULL, and must outlive it. PROGRESS is called as bytes are read. */
HlReading *hl_reading_new (const HlReadOptions *options,
                           GCancellable *cancellable,
                           HlReadingFunc progress,
                           gpointer progress_data);
void hl_reading_free (HlReading *self);

gboolean hl_reading_add_file (HlReading *self, const char *path, GError **error);
/* Any thread may ask. */
guint64 hl_reading_count_bytes (HlReading *self);
/* As if LATER's files had been added; their reader must have `absorb`. FALSE, with nothing changed,
 * if that would have met an error or a limit. LATER is then good only for freeing. */
gboolean hl_reading_absorb (HlReading *self, HlReading *later);
/* FIRST_PATH is named if no file had content. */
HlProfile *hl_reading_finish (HlReading *self, const char *first_path, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlReading, hl_reading_free)
