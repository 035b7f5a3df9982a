/* The columns of the function list, and what stands in them. A column's id is the HlFunctionOrder
 * by which it sorts, or this one. */

#pragma once

#include "report/hl-function-rows.h"
#include "base/hl-cell.h"

#define HL_RATIO_COLUMN 100
#define HL_MAX_FUNCTION_COLUMNS 8

/* Fills COLUMNS, with the end mark. TOTAL_CHANGE adds that column when comparing. */
void hl_function_columns_list (const HlFunctionRows *rows,
                               gboolean total_change,
                               HlTableColumn *columns);
/* ROW is one of hl_function_rows_flatten (). */
void hl_function_columns_fill (const HlFunctionRows *rows,
                               gboolean percent,
                               gboolean short_names,
                               guint32 row,
                               guint column,
                               HlCellContent *cell);
char *hl_function_columns_describe (const HlFunctionRows *rows, guint32 row);
