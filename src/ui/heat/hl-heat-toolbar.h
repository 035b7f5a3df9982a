/* The heading of the heat table, with the choice of rows and columns and the other options. */

#pragma once

#include "charts/heat/hl-heat-layout.h"
#include "ui/hl-view.h"

#define HL_TYPE_HEAT_TOOLBAR (hl_heat_toolbar_get_type ())
G_DECLARE_FINAL_TYPE (HlHeatToolbar, hl_heat_toolbar, HL, HEAT_TOOLBAR, GtkWidget)

typedef struct
{
  HlHeatBy by;
  HlHeatPer per;
  HlHeatScale scale;
  double cutoff;
  gboolean shows_idle;
  gboolean shows_other;
  gboolean total_only;
  gboolean percent;
  gboolean by_imbalance;
} HlHeatChoices;

/* The signal "changed" says that the user changed one; setting them does not emit it. */
HlHeatChoices hl_heat_toolbar_get_choices (HlHeatToolbar *self);
void hl_heat_toolbar_set_choices (HlHeatToolbar *self, const HlHeatChoices *choices);
void hl_heat_toolbar_show_counts (HlHeatToolbar *self, const HlHeatTable *table);
void hl_heat_toolbar_set_busy (HlHeatToolbar *self, gboolean is_busy);
void hl_heat_toolbar_show_options (HlHeatToolbar *self);
