/* The call tree as a picture. */

#pragma once

#include "analysis/stacks/hl-path-tree.h"
#include "charts/hl-function-look.h"
#include "charts/hl-chart.h"

#define HL_TREE_CHART_ROWS 300

HlChart *hl_tree_chart_new (HlPathTree *tree, const HlPathRows *rows, const HlLabelStyle *style);
