/* The columns of the table of loops: on screen, in its chart, and for scripts. */

#pragma once

#include "analysis/branches/hl-loop-survey.h"
#include "base/hl-cell.h"
#include "report/hl-report.h"

typedef enum
{
  HL_LOOP_COLUMN_FUNCTION,
  HL_LOOP_COLUMN_PLACE,
  HL_LOOP_COLUMN_SELF,
  HL_LOOP_COLUMN_INCLUSIVE,
  HL_LOOP_COLUMN_CHANGE,
  HL_LOOP_COLUMN_ENTERED,
  HL_LOOP_COLUMN_ITERATIONS,
  HL_LOOP_COLUMN_EACH,
  HL_LOOP_COLUMN_CODE,
  HL_LOOP_COLUMN_FACTORS, /* of the change */
  HL_LOOP_COLUMN_REMARK,
  HL_N_LOOP_COLUMNS,
} HlLoopColumn;

typedef struct
{
  gboolean is_nested;
  gboolean percent;
  gboolean short_names;
} HlLoopStyle;

const char *hl_loop_column_get_title (HlLoopColumn column);
gboolean hl_loop_column_is_text (HlLoopColumn column);
gboolean hl_loop_column_suits (HlLoopColumn column, const HlLoopSurvey *survey);
HlLoopRank hl_loop_column_get_rank (HlLoopColumn column);
const char *hl_loop_rank_get_title (HlLoopRank rank);

/* Of a reason, the text without the “not vectorized” that opens it. */
const char *hl_remark_get_gist (const HlRemark *remark);

void hl_loop_survey_fill_cell (const HlLoopSurvey *survey,
                               guint32 index,
                               HlLoopColumn column,
                               const HlLoopStyle *style,
                               HlCellContent *cell);
/* All that is known of a loop, exactly, on several lines. */
char *hl_loop_survey_describe (const HlLoopSurvey *survey, guint32 index);
/* What the survey lacks, in sentences; NULL if nothing. */
char *hl_loop_survey_explain (const HlLoopSurvey *survey);

/* For scripts: the first N_ROWS of INDEXES. */
void hl_loop_survey_report (const HlLoopSurvey *survey,
                            const GArray *indexes,
                            guint n_rows,
                            HlReport *report);
