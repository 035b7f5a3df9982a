/* What a compiler said of a source line while it optimised it. */

#pragma once

#include "base/hl-types.h"

/* Only code with this share of the total is given its remarks. */
#define HL_LEAST_REMARKED_SHARE 0.005
#define HL_MAX_REMARKS 4

/* The most telling first. */
typedef enum
{
  HL_REMARK_SCALAR_REASON, /* why a loop was not vectorised */
  HL_REMARK_VECTORIZED,
  HL_REMARK_SCALAR, /* only that it was not */
  HL_REMARK_MISSED, /* any other optimisation */
  HL_REMARK_APPLIED,
} HlRemarkKind;

typedef struct
{
  guint32 line;
  HlRemarkKind kind;
  const char *text; /* one line of printable UTF-8 */
} HlRemark;

/* By line, and then by kind. */
static inline int
hl_remark_compare (gconstpointer first, gconstpointer second)
{
  const HlRemark *a = first, *b = second;

  return HL_COMPARE (a->line, b->line) ?: HL_COMPARE (a->kind, b->kind);
}
