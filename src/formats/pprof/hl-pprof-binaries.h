/* Names the locations that a pprof profile leaves as addresses, from the binaries of its mappings.
 */

#pragma once

#include "binary/hl-debug-info.h"
#include "formats/hl-reader.h"

typedef struct _HlPprofBinaries HlPprofBinaries;

typedef struct
{
  const char *file;
  const char *build_id;
  guint64 start;
  guint64 limit;
  guint64 offset;
} HlPprofMapping;

/* END is when the recording ended, in microseconds since 1970; 0 if unknown. */
HlPprofBinaries *hl_pprof_binaries_new (HlReader *reader, gint64 end);
void hl_pprof_binaries_free (HlPprofBinaries *self);

/* Gives the symbol at ADDRESS or NULL, and sets the FRAMES (HlSourceFrame) there, if any are known.
 * The texts of MAPPING must outlive SELF. */
const char *hl_pprof_binaries_find (HlPprofBinaries *self,
                                    const HlPprofMapping *mapping,
                                    guint64 address,
                                    GArray *frames);
/* Names those that were needed and are not here. */
void hl_pprof_binaries_remark (HlPprofBinaries *self, HlInput *input, HlBuilder *builder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlPprofBinaries, hl_pprof_binaries_free)
