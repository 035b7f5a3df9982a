/* The numbers of the Heat view and the `heat` command. */

#pragma once

#include "analysis/heat/hl-heat-cells.h"
#include "analysis/heat/hl-heat-query.h"
#include "analysis/hl-projection.h"

/* Self cost by bucket and thread. It never changes, so any thread may read it. Rows are in no
 * order; see HlHeatGrid. Columns come largest first, but parts, times and events in order. */
typedef struct
{
  HlProjection *projection;
  HlHeatQuery query;

  HlCost samples;    /* of all threads, within the filter's time and parts */
  HlCost active;     /* the same without idle threads, if the filter leaves those out */
  HlCost counted;    /* what passes the whole filter */
  HlHeatValue total; /* of all cells: less than `counted` only if the query drops some */
  double median;     /* of the columns' totals */

  HlHeatRow *rows;
  guint32 n_rows;
  HlHeatColumn *columns;
  guint32 n_columns;

  /*< private >*/
  guint8 *cells; /* packed, row by row */
  gsize *row_starts;
} HlHeatTable;

/* NULL only if cancelled. */
HlHeatTable *
hl_heat_table_new (HlProjection *projection, const HlHeatQuery *query, GCancellable *cancellable);
HlHeatTable *hl_heat_table_ref (HlHeatTable *self);
void hl_heat_table_unref (HlHeatTable *self);

/* Unpacks the cells of ROW that are not empty, by rising column, and gives their number. CELLS has
 * room for one in each column. */
guint32 hl_heat_table_get_cells (const HlHeatTable *self, guint32 row, HlHeatCell *cells);
HlHeatValue hl_heat_table_get_cell (const HlHeatTable *self, guint32 row, guint32 column);

/* The name that scripts see: "memcpy", "80001000", "+ 001c", "crew.c:12" or "<other>". */
char *hl_heat_table_name_row (const HlHeatTable *self, guint32 row);
/* The same where no object stands beside it, which an offset needs: "00001000 (libc.so.6)". */
char *hl_heat_table_name_row_alone (const HlHeatTable *self, guint32 row);
/* NULL if unknown, or if the row has no single one. */
const char *hl_heat_table_get_row_file (const HlHeatTable *self, guint32 row);
const char *hl_heat_table_get_row_object (const HlHeatTable *self, guint32 row);

/* Whether its one column stands for a profile without threads, and so only repeats the totals. */
gboolean hl_heat_table_has_no_threads (const HlHeatTable *self);
/* Whether its costs are numbers of samples. */
gboolean hl_heat_table_counts_samples (const HlHeatTable *self);
/* The column that stands for the same as one of another table, or HL_NONE. */
guint32 hl_heat_table_find_column (const HlHeatTable *self, const HlHeatColumn *other);
/* Narrows FILTER to COLUMN, or widens it again if that is all it keeps. FALSE if the column stands
 * for nothing that a filter can choose. */
gboolean hl_heat_table_toggle_column (const HlHeatTable *self, guint32 column, HlFilter *filter);
/* Fills INSIDE with the query that looks into ROW. FALSE, with nothing to clear, if it has no
 * finer buckets. */
gboolean hl_heat_table_drill (const HlHeatTable *self, guint32 row, HlHeatQuery *inside);

/* Whether a function index means the same in both. */
gboolean hl_projections_share_functions (const HlProjection *a, const HlProjection *b);
/* Sorts COSTS, of which there may be fewer than N_ALL: the others are 0. */
double hl_heat_median (HlCost *costs, guint32 n_costs, guint32 n_all);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlHeatTable, hl_heat_table_unref)
