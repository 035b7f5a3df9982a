/* The Overview for export: all its sections, with the top functions or changes in the columns of
 * the function list. The text form lists every function. */
#pragma once

#include "charts/hl-chart.h"
#include "report/overview/hl-overview.h"

#define HL_TYPE_OVERVIEW_CHART (hl_overview_chart_get_type ())
G_DECLARE_FINAL_TYPE (HlOverviewChart, hl_overview_chart, HL, OVERVIEW_CHART, HlChart)

/* How many functions the overview should have for it. */
#define HL_OVERVIEW_CHART_ROWS 20

/* FONT may be NULL. */
HlChart *hl_overview_chart_new (const HlOverview *overview,
                                gboolean percent,
                                gboolean short_names,
                                const PangoFontDescription *font);
