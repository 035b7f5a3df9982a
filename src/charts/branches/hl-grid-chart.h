/* A plain table as a picture, for the branches and for the loops. */

#pragma once

#include "base/hl-cell.h"
#include "charts/hl-chart.h"
#include "report/hl-label.h"

/* The rows of a picture, unless the user chooses. */
#define HL_GRID_CHART_ROWS 40

#define HL_TYPE_GRID_CHART (hl_grid_chart_get_type ())
G_DECLARE_DERIVABLE_TYPE (HlGridChart, hl_grid_chart, HL, GRID_CHART, HlChart)

struct _HlGridChartClass
{
  HlChartClass parent_class;

  /* Both start zeroed. The LABEL is for a cell that `is_painted`. */
  void (*fill) (HlGridChart *self, guint row, guint column, HlCellContent *cell, HlLabel *label);
  char *(*describe) (HlGridChart *self, guint row);
};

/* FONT may be NULL. */
void hl_grid_chart_set_rows (HlGridChart *self, guint n_rows, const PangoFontDescription *font);
void hl_grid_chart_add_column (HlGridChart *self, guint id, const char *title, gboolean is_text);
