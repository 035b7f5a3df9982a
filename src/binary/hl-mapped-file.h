/* Tells whether a file is the one that a process mapped, where no build id was recorded. */

#pragma once

#include "binary/hl-elf.h"

/* Each is 0 if unknown. */
typedef struct
{
  guint64 inode;
  guint64 generation; /* file systems reuse the numbers of inodes */
  guint64 length;     /* of its code, as it was loaded */
  gint64 not_after;   /* it was mapped no later, in microseconds since 1970 */
  gboolean is_local;  /* to this machine */
} HlMappedFile;

/* In microseconds since 1970; 0 if PATH is NULL or not there. */
gint64 hl_file_get_modified (const char *path);

gboolean hl_mapped_file_has_inode (const HlMappedFile *self, const char *path);
gboolean hl_mapped_file_predates (const HlMappedFile *self, const char *path);
/* Whether ELF can be the file that was mapped from PATH. One that IS_GIVEN may be a copy.
 */
gboolean hl_mapped_file_fits (const HlMappedFile *self,
                              const char *path,
                              const HlElf *elf,
                              gboolean is_given);
