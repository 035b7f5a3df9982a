#pragma once

#include "analysis/overview/hl-summary.h"
#include "charts/hl-chart.h"

/* The overview for export: SUMMARY's top functions or changes in the columns of the function list,
 * with its findings below. The text form lists every function. */
#define HL_TYPE_OVERVIEW_CHART (hl_overview_chart_get_type ())
G_DECLARE_FINAL_TYPE (HlOverviewChart, hl_overview_chart, HL, OVERVIEW_CHART, HlChart)

/* How many functions the summary should have for it. */
#define HL_OVERVIEW_CHART_ROWS 20

/* FONT may be NULL. */
HlChart *hl_overview_chart_new (const HlSummary *summary,
                                gboolean percent,
                                gboolean short_names,
                                const PangoFontDescription *font);
