#pragma once

#include "analysis/stacks/hl-path-tree.h"
#include "charts/hl-function-look.h"
#include "charts/hl-chart.h"

#define HL_TREE_CHART_ROWS 300

/* The rows that are open, at most N_ROWS, as a page to export. */
HlChart *hl_tree_chart_new (HlPathTree *tree, const HlLabelStyle *style, guint n_rows);
