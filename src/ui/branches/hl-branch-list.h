/* The rows of a survey. It sorts nothing itself.
 *
 * Signals:
 *   chosen (const HlBranch *)
 *   sorted (HlBranchRank, gboolean reversed)    the user clicked a column's title
 */

#pragma once

#include "analysis/branches/hl-branch-survey.h"
#include "ui/branches/hl-fitted-list.h"

#define HL_TYPE_BRANCH_LIST (hl_branch_list_get_type ())
G_DECLARE_FINAL_TYPE (HlBranchList, hl_branch_list, HL, BRANCH_LIST, HlFittedList)

/* References SURVEY and INDEXES, which may both be NULL. */
void hl_branch_list_set_rows (HlBranchList *self,
                              HlBranchSurvey *survey,
                              GArray *indexes,
                              gboolean short_names);
/* Marks the column that goes with RANK, if any does. */
void hl_branch_list_show_rank (HlBranchList *self, HlBranchRank rank, gboolean reversed);
