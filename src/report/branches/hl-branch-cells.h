/* The columns of the table of branches, on screen and in its chart. */

#pragma once

#include "analysis/branches/hl-branch-survey.h"
#include "report/hl-label.h"

typedef enum
{
  HL_BRANCH_COLUMN_FUNCTION,
  HL_BRANCH_COLUMN_PLACE,
  HL_BRANCH_COLUMN_SPLIT, /* a label; the others are text */
  HL_BRANCH_COLUMN_CHANGE,
  HL_BRANCH_COLUMN_EXECUTED,
  HL_BRANCH_COLUMN_UNUSUAL,
  HL_BRANCH_COLUMN_MISPREDICTED,
  HL_N_BRANCH_COLUMNS,
} HlBranchColumn;

const char *hl_branch_column_get_title (HlBranchColumn column);
gboolean hl_branch_column_suits (HlBranchColumn column, const HlProjection *projection);
const char *hl_branch_rank_get_title (HlBranchRank rank);

/* For the column of labels, the text is the branch's description. */
char *hl_branch_survey_format_cell (const HlBranchSurvey *survey,
                                    guint32 index,
                                    HlBranchColumn column,
                                    gboolean short_names);
void hl_branch_survey_make_label (const HlBranchSurvey *survey,
                                  guint32 index,
                                  HlWords words,
                                  HlLabel *label);
/* What the survey leaves out, in sentences; NULL if nothing. */
char *hl_branch_survey_explain (const HlBranchSurvey *survey);
