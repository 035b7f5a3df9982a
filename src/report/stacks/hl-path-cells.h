/* The call tree in words and figures. */

#pragma once

#include "analysis/stacks/hl-path-tree.h"
#include "report/hl-cells.h"

/* The call tree's columns, for the window and for pictures. */
typedef enum
{
  HL_PATH_NAME,
  HL_PATH_TOTAL,
  HL_PATH_SELF,
  HL_PATH_CHANGE,
  HL_PATH_N_COLUMNS,
} HlPathColumn;

/* Fills COLUMNS, ends them with a zeroed one, and gives their number. */
guint hl_path_columns_list (const HlProjection *projection,
                            HlTableColumn columns[HL_PATH_N_COLUMNS + 1]);
void hl_cell_set_path (HlCellContent *cell,
                       const HlProjection *projection,
                       const HlPathNode *node,
                       HlPathColumn column,
                       gboolean percent,
                       gboolean short_names);
/* Sentences on how to read the tree, one a line. */
char *hl_path_tree_get_note (HlPathTree *tree);
/* A sentence on the negligible paths that ROWS leave out, or NULL. */
char *hl_path_rows_describe_negligible (const HlPathRows *rows, const HlProjection *projection);
/* Lines of plain text: the function, and the cost of this path to it. */
char *hl_path_node_describe (const HlProjection *projection, const HlPathNode *node);
