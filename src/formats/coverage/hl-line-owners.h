/* Finds the function that a counted line belongs to, where coverage data says only where functions
 * start, and at best where they end. */

#pragma once

#include "base/hl-types.h"

typedef struct
{
  const char *name;
  guint32 start;
  guint32 end;      /* 0 if unknown */
  guint32 function; /* the builder's */
  guint64 count;
  gboolean has_count;
  gboolean is_anonymous; /* a callback or a closure, which stands within a statement */
} HlCoveredFunction;

typedef struct
{
  guint32 line;
  guint32 function;
  guint64 count;
} HlCoveredLine;

/* Both are of one source file, and sorted by line. Sets OWNERS, for each line, to the index of a
 * function or to HL_NONE. It may set the ends that it finds. */
void hl_line_owners_find (HlCoveredFunction *functions,
                          guint n_functions,
                          const HlCoveredLine *lines,
                          guint n_lines,
                          guint32 *owners);
