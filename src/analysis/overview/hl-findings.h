#pragma once

#include "analysis/hl-projection.h"

typedef enum
{
  HL_FINDING_HOT_FUNCTION,
  HL_FINDING_HOT_LINE,
  HL_FINDING_HOT_CALL,
  HL_FINDING_UNPREDICTABLE_BRANCH,
  HL_FINDING_THREAD_IMBALANCE,
  HL_FINDING_THREAD_WAITING,
} HlFindingKind;

/* Something that stands out in a profile. docs/findings.md states the rules. */
typedef struct
{
  HlFindingKind kind;
  double importance;
  guint32 function;
  HlPlace place; /* in that function; its line is 0 if the finding has none */
  HlCost cost;   /* of the function, line, call or thread */

  gboolean has_calls; /* the cost of a line is with its calls */
  gboolean is_shared; /* other functions have a part of that cost, as a lambda may */
  gboolean is_lower_bound;
  guint32 callee;
  guint64 count; /* calls made, or times that the branch ran */

  guint64 taken;
  gboolean is_indirect; /* a jump through a table or a pointer */
  gboolean has_misses;
  guint64 misses;
  guint64 all_misses;

  guint32 thread;    /* HL_NONE in the other kinds */
  double multiple;   /* of the median thread */
  double busy_share; /* of its life; 0 if unknown */
} HlFinding;

/* The findings (HlFinding), the most important first. */
GArray *hl_findings_new (const HlProjection *projection, GCancellable *cancellable);
