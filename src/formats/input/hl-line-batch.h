/* The lines of a range of a file, each distinct text once. Where lines repeat, as the frames of
 * stacks do, other threads can thus spare a reader most of its work, whatever state it keeps. */

#pragma once

#include "base/hl-string-table.h"
#include "formats/input/hl-input.h"

typedef struct
{
  HlStringTable *texts;
  GArray *lines; /* guint32: an index among the texts */
} HlLineBatch;

/* For an HlRangeKind. Any line can start a range. */
#define HL_LINE_BATCH_BYTES ((guint64)8 << 20)
const char *hl_line_batch_find_start (const char *start, const char *end);
gpointer hl_line_batch_read (gconstpointer plan, HlInput *input, guint64 *length);
void hl_line_batch_free (gpointer batch);
