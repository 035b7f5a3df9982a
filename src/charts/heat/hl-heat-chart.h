/* The heat table as a picture. */

#pragma once

#include "charts/heat/hl-heat-layout.h"
#include "charts/hl-chart.h"

#define HL_TYPE_HEAT_CHART (hl_heat_chart_get_type ())
G_DECLARE_FINAL_TYPE (HlHeatChart, hl_heat_chart, HL, HEAT_CHART, HlChart)

/* How many rows an image holds unless more are asked for, and how many it can hold. */
#define HL_HEAT_CHART_ROWS 60
#define HL_HEAT_CHART_MAX_ROWS 500

/* A larger table is cut, and a note says so. FUNCTION is highlighted, and may be HL_NONE. It is an
 * error if the table is empty. */
HlChart *hl_heat_chart_new (
    HlHeatGrid *grid, const HlHeatStyle *style, guint32 max_rows, guint32 function, GError **error);
