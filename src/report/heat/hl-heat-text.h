/* The words and figures of a heat table, for people. */

#pragma once

#include "analysis/heat/hl-heat-grid.h"

/* The grid row of the columns' titles and totals, and the grid columns of the rows' own. */
#define HL_HEAT_HEADER (-1)
#define HL_HEAT_NAME (-2)
#define HL_HEAT_TOTAL (-1)

typedef struct
{
  gint64 row;
  gint64 column;
} HlHeatSpot;

typedef struct
{
  char *title;
  char *detail; /* such as a function's object or a thread's process; may be NULL */
} HlHeatLabel;

void hl_heat_label_clear (HlHeatLabel *self);

/* Splits the name of a thread into its own and, without the ids in brackets, its process's. */
HlHeatLabel hl_heat_label_thread (const char *name, const char *process);
HlHeatLabel hl_heat_label_row (const HlHeatGrid *grid, guint32 row, gboolean short_names);
HlHeatLabel hl_heat_label_column (const HlHeatGrid *grid, guint32 column);
/* The whole name of a grid column. */
char *hl_heat_name_column (const HlHeatGrid *grid, guint32 column);
/* "Function" */
const char *hl_heat_get_row_title (const HlHeatQuery *query);
/* "2.5×" the median column; NULL if there is nothing to compare it with. */
char *hl_heat_format_multiple (const HlHeatGrid *grid, guint32 column);
/* "Samples 16 · Active 12 (75.0 %) · Counted 12 (75.0 %)" */
char *hl_heat_describe_counts (const HlHeatTable *table);

HlHeatValue hl_heat_get_spot_value (const HlHeatGrid *grid, HlHeatSpot spot);
/* Lines of plain text with the full names and exact figures. */
char *hl_heat_describe_spot (const HlHeatGrid *grid, HlHeatSpot spot);

/* Appends the grid with exact costs, or changes when comparing. A huge one is cut, and its last row
 * sums the rest; gives the number of rows before that. */
guint32 hl_heat_write_tsv (const HlHeatGrid *grid, GString *text);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlHeatLabel, hl_heat_label_clear)
