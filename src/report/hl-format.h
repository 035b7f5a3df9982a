/* Numbers for people, in the user's locale. Never for JSON or TSV. */

#pragma once

#include "analysis/hl-projection.h"
#include "base/hl-text.h"

typedef enum
{
  HL_MARK_NONE,
  HL_MARK_ESTIMATE, /* "≈" */
  HL_MARK_AT_LEAST, /* "≥" */
  HL_MARK_AT_MOST,  /* "≤" */
} HlMark;

const char *hl_mark_get_sign (HlMark mark);
/* Puts MARK before a formatted number. Takes TEXT. */
char *hl_format_mark (HlMark mark, char *text);
/* The marks of a function's self or inclusive cost, and of an arc's numbers, from their flags. */
HlMark hl_mark_for_self (HlFunctionFlags flags);
HlMark hl_mark_for_inclusive (HlFunctionFlags flags);
HlMark hl_mark_for_arc (HlArcFlags flags);

/* "1,234,567" */
char *hl_format_count (guint64 count);
/* "987", "12.3 k", "1.23 M" */
char *hl_format_compact (double count);
/* "1.50 s" */
char *hl_format_duration (double nanoseconds);
/* In the event's unit: "1.50 s", "3.2 MB", or a count, whole or compact. */
char *hl_format_cost (const HlEvent *event, HlCost cost);
char *hl_format_cost_compact (const HlEvent *event, double cost);
/* Exact, and with its unit or the event's name: "537,962 instructions", "1.50 s (150,000,000)". */
char *hl_format_cost_long (const HlEvent *event, HlCost cost);

/* A share of the projection's total, or else a compact cost. */
char *hl_format_value (const HlProjection *projection, HlCost cost, gboolean percent);
/* The same with "≥" or "≈" where the function's flags call for it. */
char *hl_format_self (const HlProjection *projection, guint32 function, gboolean percent);
char *hl_format_inclusive (const HlProjection *projection, guint32 function, gboolean percent);
/* An arc's cost, whose share is only a bound if it is nested; and its count, as "6×" or "6
 * samples". */
char *hl_format_arc_cost (const HlProjection *projection, const HlArc *arc, gboolean percent);
char *hl_format_arc_count (const HlProjection *projection, const HlArc *arc);
/* A result of hl_projection_get_change (), signed: "+1.2 M", or a share of the base's total. */
char *hl_format_change (const HlProjection *projection, double change, gboolean percent);

/* "+1.2 %", "≈ −3 k" or "±0 %". */
char *hl_format_label_change (const HlProjection *projection,
                              double change,
                              gboolean percent,
                              gboolean is_estimate);
