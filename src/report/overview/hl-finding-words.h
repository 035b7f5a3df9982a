/* The pieces that the sentences of findings share. */
#pragma once

#include "report/overview/hl-findings.h"

typedef struct
{
  char *function; /* each of these three is NULL if the finding has none */
  char *place;    /* "crew.c:43" */
  char *thread;
  char *share; /* of its cost */
  char *count;
} HlFindingWords;

HlFindingWords hl_finding_words_make (const HlProjection *projection,
                                      const HlFinding *finding,
                                      gboolean is_lower_bound);
void hl_finding_words_clear (HlFindingWords *self);

/* Short enough for a sentence: a chain of callers is only hinted at. */
char *hl_finding_name_function (const HlProjection *projection, guint32 function);
/* "crew.c:43", or NULL without a line. */
char *
hl_finding_name_place (const HlProjection *projection, guint32 function, const HlPlace *place);
/* "crew.c:43 in work", or only the function. */
char *
hl_finding_describe_site (const HlProjection *projection, guint32 function, const HlPlace *place);
/* "saves at most 28 %", or NULL if that is unknown. */
char *hl_finding_describe_gain (const HlFinding *finding, const HlProjection *projection);
/* "main › run (35×) › malloc (2.10 M×)", or NULL if it would name only one function. */
char *hl_finding_describe_chain (const HlFinding *finding, const HlProjection *projection);
/* "27,000", "2.10 M" */
char *hl_finding_format_times (guint64 count);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlFindingWords, hl_finding_words_clear)
