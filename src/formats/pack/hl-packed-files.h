/* What a pack holds of the sources and binaries that its profile names. */

#pragma once

#include "binary/hl-excerpt.h"
#include "profile/hl-remark.h"

typedef struct
{
  char *checksum; /* of its text; see hl_packed_files_sum_text () */
  gint64 modified;
  GArray *remarks; /* HlRemark, by line; they own their texts */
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

/* NULL if it has FILE already. */
HlPackedSource *hl_packed_files_add_source (HlPackedFiles *self,
                                            const char *file,
                                            const char *checksum,
                                            gint64 modified);
void hl_packed_source_add_remark (HlPackedSource *self, const HlRemark *remark);
/* Takes TEXT, whose lines each end with a line feed. */
void hl_packed_files_take_text (HlPackedFiles *self, char *text);
char *hl_packed_files_sum_text (const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlPackedFiles, hl_packed_files_unref)
