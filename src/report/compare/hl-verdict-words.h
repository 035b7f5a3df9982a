/* What is said of the totals of a comparison, in the window, the exports and `diff` alike. */

#pragma once

#include "analysis/compare/hl-event-changes.h"

/* A row of the table of totals. All text is translated. */
typedef struct
{
  char *name;
  char *before;
  char *after;
  char *change;  /* as a share of the total before */
  char *verdict; /* with its margin, if there is one */
  double level;  /* from -1 to 1; 0 unless the change is news */
  guint32 event; /* HL_NONE for the elapsed time */
} HlVerdictRow;

typedef struct
{
  char *headline;
  GArray *rows; /* HlVerdictRow: the projection's event, then the others that matter */
  char *method; /* what the verdicts rest on; may be NULL */
  gboolean wants_repeats;
} HlVerdictWords;

/* TOTALS are those of hl_projection_compare_totals (). */
void
hl_verdict_words_init (HlVerdictWords *self, const HlProjection *projection, const GArray *totals);
void hl_verdict_words_clear (HlVerdictWords *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlVerdictWords, hl_verdict_words_clear)
