#pragma once

#include "analysis/findings/hl-summary.h"
#include "charts/hl-chart.h"
#include "model/hl-selection.h"

/* The overview for export: SUMMARY's top functions or changes in the columns of the function list,
 * with its findings below. The text form lists every function. */
#define HL_TYPE_OVERVIEW_CHART (hl_overview_chart_get_type ())
G_DECLARE_FINAL_TYPE (HlOverviewChart, hl_overview_chart, HL, OVERVIEW_CHART, HlChart)

/* SELECTION says how to write names and numbers. */
HlChart *hl_overview_chart_new (const HlSummary *summary,
                                HlSelection *selection,
                                const PangoFontDescription *font);
