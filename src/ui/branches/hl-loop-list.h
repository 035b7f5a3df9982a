/* The rows of a survey of loops. It sorts nothing itself.
 *
 * Signals:
 *   chosen (const HlProgramLoop *, gboolean in_flow_graph)
 *   sorted (HlLoopRank, gboolean reversed)    the user clicked a column's title
 */

#pragma once

#include "report/branches/hl-loop-cells.h"
#include "ui/branches/hl-fitted-list.h"

#define HL_TYPE_LOOP_LIST (hl_loop_list_get_type ())
G_DECLARE_FINAL_TYPE (HlLoopList, hl_loop_list, HL, LOOP_LIST, HlFittedList)

/* References SURVEY and INDEXES, which may both be NULL. */
void hl_loop_list_set_rows (HlLoopList *self,
                            HlLoopSurvey *survey,
                            GArray *indexes,
                            const HlLoopStyle *style);
/* Marks the column that goes with RANK. */
void hl_loop_list_show_rank (HlLoopList *self, HlLoopRank rank, gboolean reversed);
