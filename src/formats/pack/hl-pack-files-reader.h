/* Takes the rows of a pack's sources and code. */

#pragma once

#include "formats/pack/hl-pack-tables.h"
#include "formats/pack/hl-packed-files.h"

/* Set `files`, and zero the rest. */
typedef struct
{
  HlPackedFiles *files;

  /*< private >*/
  HlPackedSource *source; /* the last, unless an earlier pack had it */
  GString *text;          /* of the last source, so far */
  HlExcerpt *excerpt;
  HlExcerpt *unwanted;
  GArray *places; /* the excerpt's index of each */
} HlPackFilesReader;

/* Ends the last source. */
void hl_pack_files_reader_clear (HlPackFilesReader *self);

/* Each gives FALSE for a row that makes no sense. */
#define HL_DECLARE_TAKE(name, Row)                                                                 \
  gboolean hl_pack_take_##name (HlPackFilesReader *self, const Row *row);
HL_FOR_EACH_FILE_TABLE (HL_DECLARE_TAKE)
