/* The rows of a heat table that are shown, and their order. */

#pragma once

#include "analysis/heat/hl-heat-table.h"

/* When comparing, totals and columns go by the size of their change. */
typedef enum
{
  HL_HEAT_SORT_NATURAL, /* by name for addresses and a function's lines, otherwise by total */
  HL_HEAT_SORT_TOTAL,
  HL_HEAT_SORT_NAME,
  HL_HEAT_SORT_IMBALANCE, /* by how far a row's largest cell exceeds its median cell */
  HL_HEAT_SORT_COLUMN,
} HlHeatSort;

typedef struct
{
  double cutoff; /* percent of what was counted: rows and columns below it are hidden */
  gboolean hides_other;
  gboolean total_only;
  HlHeatSort sort;
  guint32 sort_column; /* of the table */
  gboolean reversed;
} HlHeatArrangement;

/* The rows and columns of a table that are shown, in order. What is hidden is summed in one more
 * row and column, so that the grid still adds up. It never changes.
 *
 * Grid rows run up to `n_rows`, then comes the rest if rows are hidden; columns likewise. */
typedef struct
{
  HlHeatTable *table;
  HlHeatArrangement arrangement; /* its sort is never the natural one */

  guint32 *rows; /* of the table */
  guint32 n_rows;
  guint32 n_hidden_rows;
  guint32 *columns;
  guint32 n_columns;
  guint32 n_hidden_columns; /* 0 if only totals are shown */

  /* The largest weights among what is shown, the rest aside. */
  double peak;
  double *column_peaks; /* by grid column */
  double total_peak;    /* of the rows' totals */

  /*< private >*/
  guint32 *positions; /* the grid column of each of the table's */
  HlHeatValue *rest_row;
  HlHeatValue rest_row_total;
  HlHeatValue rest_column_total;
} HlHeatGrid;

/* NULL only if cancelled. */
HlHeatGrid *hl_heat_grid_new (HlHeatTable *table,
                              const HlHeatArrangement *arrangement,
                              GCancellable *cancellable);
/* The same with no more than the first MAX_ROWS and MAX_COLUMNS shown. */
HlHeatGrid *hl_heat_grid_cut (const HlHeatGrid *self, guint32 max_rows, guint32 max_columns);
HlHeatGrid *hl_heat_grid_ref (HlHeatGrid *self);
void hl_heat_grid_unref (HlHeatGrid *self);

/* These include the rest. */
guint32 hl_heat_grid_count_rows (const HlHeatGrid *self);
guint32 hl_heat_grid_count_columns (const HlHeatGrid *self);

/* Fills VALUES, which has room for one more than `n_columns`, with the cells of a grid row. */
void hl_heat_grid_get_row (const HlHeatGrid *self, guint32 row, HlHeatValue *values);
HlHeatValue hl_heat_grid_get_row_total (const HlHeatGrid *self, guint32 row);
HlHeatValue hl_heat_grid_get_column_total (const HlHeatGrid *self, guint32 column);

/* What a value is sorted and coloured by: its cost, or the size of its change when comparing. */
double hl_heat_grid_weigh (const HlHeatGrid *self, HlHeatValue value);
/* Whether the changes of a grid ROW are no news, whatever they weigh, since code only moved. */
gboolean hl_heat_grid_has_only_moved (const HlHeatGrid *self, gint64 row);
/* The weight for a cell of a shown COLUMN. Another event weighs as the same share of the chosen
 * one.
 */
double hl_heat_grid_weigh_cell (const HlHeatGrid *self, HlHeatValue value, gint64 column);
/* NULL unless a shown COLUMN is an event's. */
const HlHeatColumn *hl_heat_grid_get_event_column (const HlHeatGrid *self, gint64 column);
/* The least total that CUTOFF percent of WHOLE leaves visible. */
HlCost hl_heat_get_threshold (double cutoff, HlCost whole);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlHeatGrid, hl_heat_grid_unref)
