/* What the findings about memory share: each names the few own lines with most of one event. */
#pragma once

#include "analysis/overview/hl-memory-table.h"
#include "report/overview/hl-findings.h"

typedef struct
{
  const HlProjection *projection; /* in the finding's event */
  const HlMemoryRow *row;
  const char *site; /* "till.c:20 in load" */
  const char *cost;
  const char *share;
} HlMemoryCase;

/* Sets the title, message and advice of FINDING, or else gives FALSE to pass the line over. */
typedef gboolean (*HlMemoryJudge) (const HlMemoryCase *self, HlFinding *finding);

/* Appends nothing unless the profile has an event with MEANING. */
void hl_memory_findings_add (const HlProjection *projection,
                             HlMeaning meaning,
                             HlMemoryJudge judge,
                             GArray *findings,
                             GCancellable *cancellable);
/* The case's cost of another MEANING, which the profile has. */
char *hl_memory_case_format (const HlMemoryCase *self, HlMeaning meaning);
