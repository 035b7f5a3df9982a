/* The table of branches as a picture. */

#pragma once

#include "analysis/branches/hl-branch-survey.h"
#include "charts/branches/hl-grid-chart.h"

#define HL_TYPE_BRANCH_CHART (hl_branch_chart_get_type ())
G_DECLARE_FINAL_TYPE (HlBranchChart, hl_branch_chart, HL, BRANCH_CHART, HlGridChart)

/* A picture of the first MAX_ROWS of INDEXES, which RANK gave; its TSV has them all. FONT may be
 * NULL. Having no rows is an HL_ERROR_NO_DATA. */
HlChart *hl_branch_chart_new (HlBranchSurvey *survey,
                              GArray *indexes,
                              HlBranchRank rank,
                              guint max_rows,
                              gboolean short_names,
                              const PangoFontDescription *font,
                              GError **error);
