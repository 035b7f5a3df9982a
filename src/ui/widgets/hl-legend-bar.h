/* The key to a chart's colours. */

#pragma once

#include "ui/widgets/hl-theme.h"

#define HL_TYPE_LEGEND_BAR (hl_legend_bar_get_type ())
G_DECLARE_FINAL_TYPE (HlLegendBar, hl_legend_bar, HL, LEGEND_BAR, GtkWidget)

/* Takes the text of LEGEND. */
void hl_legend_bar_take (HlLegendBar *self, const HlLegend *legend);
