/* Walks a container's GFC stream, which has the link register of most samples of the first CPU. */

#pragma once

#include "formats/input/hl-input.h"
#include "formats/symbian/hl-symbian-cursor.h"

typedef struct
{
  HlSymbianCursor cursor;
  guint32 period_ms;
  guint64 time_ms;
  guint32 link;
  guint64 first; /* `link` holds for the samples from first to before end, counted from 1 */
  guint64 end;
} HlSymbianGfc;

/* FALSE if STREAM is empty or cannot be used. INPUT is for warnings. */
gboolean hl_symbian_gfc_init (HlSymbianGfc *self,
                              const GByteArray *stream,
                              guint32 period_ms,
                              HlInput *input,
                              HlBuilder *builder);

/* Whether SAMPLE, counted from 0, has a link register. Lowers COUNT to the number of samples from
 * there on with the same answer. Ask in rising order. */
gboolean hl_symbian_gfc_find (HlSymbianGfc *self, guint64 sample, guint64 *count, guint32 *link);

/* Warns if the stream is cut or damaged. */
void hl_symbian_gfc_finish (HlSymbianGfc *self, HlInput *input, HlBuilder *builder);
