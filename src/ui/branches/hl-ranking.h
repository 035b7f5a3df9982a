/* The branches or the loops of a program in one order, as the Branches view asks for them. */

#pragma once

#include "analysis/branches/hl-branch-survey.h"
#include "analysis/branches/hl-loop-survey.h"

/* Until the work is done, it holds what that starts from. */
typedef struct
{
  HlProjection *projection;
  gboolean of_loops;
  guint rank; /* an HlLoopRank or an HlBranchRank */
  gboolean reversed;
  char *search; /* may be NULL */
  gboolean short_names;

  HlBranchSurvey *branches; /* either may be NULL, unless it is the one that was ranked */
  HlLoopSurvey *loops;
  GArray *indexes;
} HlRanking;

/* It shares the surveys of EARLIER, which may be NULL, if that is of the same projection. */
HlRanking *hl_ranking_new (HlProjection *projection, const HlRanking *earlier);
void hl_ranking_unref (gpointer self);
/* The work of a job: gives another reference to its input. */
gpointer hl_ranking_complete (gpointer self, GCancellable *cancellable, GError **error);
