/* Sentences on why costs changed: the lines that did, and the calls that became more or costlier.
 */

#pragma once

#include "analysis/compare/hl-line-changes.h"

typedef struct
{
  const char *title; /* translated: a word or two */
  char *text;
  guint32 function; /* where to look */
  HlPlace place;    /* its line is 0 if there is none */
} HlChangeReason;

/* The few (HlChangeReason) that say most. LINES are those of hl_changed_lines_new (). */
GArray *hl_change_reasons_new (const HlProjection *projection,
                               const GArray *lines,
                               GCancellable *cancellable);

/* "2.0", or NULL for NAN. */
char *hl_format_exponent (double exponent);
