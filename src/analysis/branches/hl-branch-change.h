/* Pairs each branch with its self in the older run, and tells how it changed. */

#pragma once

#include "analysis/code/hl-line-alignment.h"

/* A branch in the older run. */
typedef struct
{
  guint64 executed; /* 0 if it did not run then, or could not be found */
  guint64 taken;    /* how often it went where it now jumps, or to the arm that is now hottest */
  guint64 hottest;  /* how often it went its usual way of that time */
} HlBranchPast;

/* The past of each of NOW's branches. Those of one aligned line are paired by their place in the
 * code, their counts and where they lead. What stays in doubt has no past. */
HlBranchPast *hl_branches_find_past (const HlFunctionCode *before,
                                     const HlFunctionCode *now,
                                     const HlLineAlignment *alignment);

/* The same, quickly, if the branches (HlBranch) of BEFORE and of NOW are one code, wherever that
 * lies. Otherwise gives FALSE, and PASTS mean nothing. */
gboolean hl_branches_pair_same_code (const GArray *before, const GArray *now, HlBranchPast *pasts);

/* The taken share now, less that before; 0 unless it ran in both. */
double hl_branch_get_change (const HlBranch *branch, const HlBranchPast *past);
/* Whether its usual way is another one now, by more than a near-even or rare branch wavers. */
gboolean hl_branch_is_flipped (const HlBranch *branch, const HlBranchPast *past);
