/* How an analysis asks for the sources and binaries that a profile names. */

#pragma once

#include "analysis/code/hl-source-text.h"
#include "binary/hl-binary.h"
#include "profile/hl-profile.h"
#include "profile/hl-remark.h"

/* Hands an analysis the files that a profile names, on any thread. A file that is not here gives
 * G_IO_ERROR_NOT_FOUND. */
typedef struct _HlFiles HlFiles;

struct _HlFiles
{
  HlSourceText *(*read_source) (HlFiles *self,
                                const HlProfile *profile,
                                const char *file,
                                GError **error);
  HlBinary *(*open_binary) (HlFiles *self,
                            const HlProfile *profile,
                            const char *object,
                            GError **error);
  HlFiles *(*ref) (HlFiles *self);
  void (*unref) (HlFiles *self);
  /* Optional: the compiler's remarks (HlRemark) on FILE, by line, or NULL. They live as long as
   * SELF. It sets IS_EDITED if there are none because the file has changed. */
  const GArray *(*get_remarks) (HlFiles *self,
                                const HlProfile *profile,
                                const char *file,
                                gboolean *is_edited);
};
