/* The syntax of a line of folded stacks, and the dialect of a file. */

#pragma once

#include "base/hl-types.h"

#define HL_FOLDED_MAX_VALUES 3

typedef struct
{
  guint64 whole;
  double fraction; /* from 0 up to 1 */
  gboolean is_negative;
  gboolean is_too_large;
} HlFoldedValue;

/* "outer;inner COUNT". Austin may give several values, joined by commas. */
typedef struct
{
  const char *stack;
  const char *stack_end;
  HlFoldedValue values[HL_FOLDED_MAX_VALUES];
  guint n_values;
} HlFoldedLine;

/* What a file's first lines tell of all. */
typedef struct
{
  gboolean is_folded;
  gboolean has_two_counts;     /* of an older and a newer run */
  gboolean may_have_one_count; /* all the same, after a name that ends in a number */
  gboolean is_austin;
  gboolean counts_memory; /* Austin's memory mode */
} HlFoldedDialect;

/* Where the text from START to END ends without its blanks. */
static inline const char *
hl_folded_trim (const char *start, const char *end)
{
  while (end > start && g_ascii_isspace (end[-1]))
    end--;
  return end;
}

/* These take a trimmed line. */
gboolean hl_folded_line_parse (HlFoldedLine *self, const char *start, const char *end);
gboolean hl_folded_line_is_ignored (const char *start, const char *end);
/* HEAD is followed by a NUL. */
HlFoldedDialect hl_folded_sniff (const char *head, gsize length);

/* The end of the leading frames of STACK that name its process and thread; STACK if it has none.
 * PROCESS and THREAD are set to the starts of the last of each kind, or to NULL. */
const char *hl_folded_skip_owner (const char *stack,
                                  const char *end,
                                  const char **process,
                                  const char **thread);
