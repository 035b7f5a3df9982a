/* What the heat view shares with its actions. */

#pragma once

#include "model/hl-job.h"
#include "ui/heat/hl-heat-canvas.h"
#include "ui/heat/hl-heat-path-bar.h"
#include "ui/heat/hl-heat-toolbar.h"
#include "ui/heat/hl-heat-view.h"
#include "ui/widgets/hl-legend-bar.h"
#include "ui/widgets/hl-note-bar.h"

struct _HlHeatView
{
  HlView parent_instance;

  HlHeatToolbar *toolbar;
  HlHeatPathBar *path_bar;
  GtkWidget *add_symbols;
  GtkStack *stack;
  AdwStatusPage *status;
  HlHeatCanvas *canvas;
  HlLegendBar *legend;
  HlNoteBar *hint;
  GMenuModel *menu;

  GSettings *settings;
  HlJob job;
  HlJob copy_job;
  HlHeatGrid *grid;         /* what is shown; may be NULL */
  HlProjection *projection; /* the newest one seen, which the path bar's functions are of */

  HlHeatSort sort;
  guint32 sort_column; /* of the shown table */
  gboolean is_reversed;
  gboolean has_chosen; /* the user picked the rows or columns */
  guint32 row_to_show; /* once the next grid is there; may be HL_NONE */
};

void hl_heat_view_install_actions (GtkWidgetClass *widget_class);
/* Enables the actions that can be done at the cursor. */
void hl_heat_view_update_actions (HlHeatView *self);
void hl_heat_view_set_sort (HlHeatView *self, HlHeatSort sort, guint32 column, gboolean reversed);
