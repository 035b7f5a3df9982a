/* What a pack holds of the sources and binaries that its profile names. */

#pragma once

#include "binary/hl-excerpt.h"

typedef struct
{
  char *checksum; /* of its text; see hl_packed_files_sum_text () */
  gint64 modified;
} HlPackedSource;

/* Once it is filled, any thread may read it. */
typedef struct _HlPackedFiles
{
  GHashTable *sources;  /* by the profile's name: each that was found, with or without its text */
  GHashTable *texts;    /* by checksum */
  GHashTable *excerpts; /* by object */
} HlPackedFiles;

HlPackedFiles *hl_packed_files_new (void);
HlPackedFiles *hl_packed_files_ref (HlPackedFiles *self);
void hl_packed_files_unref (HlPackedFiles *self);

/* The first that is added for a FILE stays. */
void hl_packed_files_add_source (HlPackedFiles *self,
                                 const char *file,
                                 const char *checksum,
                                 gint64 modified);
/* Takes TEXT, whose lines each end with a line feed. */
void hl_packed_files_take_text (HlPackedFiles *self, char *text);
char *hl_packed_files_sum_text (const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlPackedFiles, hl_packed_files_unref)
