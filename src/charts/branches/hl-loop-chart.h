/* The table of loops as a picture. */

#pragma once

#include "charts/branches/hl-grid-chart.h"
#include "report/branches/hl-loop-cells.h"

#define HL_TYPE_LOOP_CHART (hl_loop_chart_get_type ())
G_DECLARE_FINAL_TYPE (HlLoopChart, hl_loop_chart, HL, LOOP_CHART, HlGridChart)

/* A picture of the first MAX_ROWS of INDEXES; its TSV has them all. FONT may be NULL. Having no
 * rows is an HL_ERROR_NO_DATA. */
HlChart *hl_loop_chart_new (HlLoopSurvey *survey,
                            GArray *indexes,
                            guint max_rows,
                            const HlLoopStyle *style,
                            const PangoFontDescription *font,
                            GError **error);
