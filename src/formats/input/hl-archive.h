/* Walks the members of zip and tar files. */

#pragma once

#include "formats/input/hl-input.h"

/* Of one archive and all those inside it, folders and links included. */
#define HL_MAX_ARCHIVE_MEMBERS 10000

/* The files in a zip or tar archive and in the archives that it holds, in the order stored. */
typedef struct _HlArchive HlArchive;

gboolean hl_archive_recognize (HlInput *input);

/* INPUT must outlive it. */
HlArchive *hl_archive_new (HlInput *input);
void hl_archive_free (HlArchive *self);

/* Sets MEMBER to the next file, good until the next call, or to NULL at the end. Folders, links,
 * jars and what macOS adds are passed over. Damage becomes a warning, unless BUILDER is NULL. */
gboolean hl_archive_next (HlArchive *self, HlBuilder *builder, HlInput **member, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlArchive, hl_archive_free)
