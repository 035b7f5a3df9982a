/* The levels that the user has looked into, as breadcrumbs, and the range and size of address
 * slices. It is hidden while it has neither to show. Its signal "changed" says that its query did.
 */

#pragma once

#include "analysis/heat/hl-heat-query.h"
#include "ui/hl-view.h"

#define HL_TYPE_HEAT_PATH_BAR (hl_heat_path_bar_get_type ())
G_DECLARE_FINAL_TYPE (HlHeatPathBar, hl_heat_path_bar, HL, HEAT_PATH_BAR, AdwBin)

/* Of the innermost level. Its columns are not the bar's concern. */
const HlHeatQuery *hl_heat_path_bar_get_query (HlHeatPathBar *self);
/* 0 at the top. */
guint hl_heat_path_bar_get_depth (HlHeatPathBar *self);

/* Starts afresh at the top. */
void hl_heat_path_bar_reset (HlHeatPathBar *self, HlHeatBy by);
/* Changes the rows of the innermost level that can have such rows, and leaves those within it. */
void hl_heat_path_bar_set_rows (HlHeatPathBar *self, HlHeatBy by);
/* Takes the text of QUERY. ROW is the grid row that was looked into. */
void
hl_heat_path_bar_enter (HlHeatPathBar *self, HlHeatQuery *query, const char *title, guint32 row);
/* Goes back to DEPTH, and gives the row by which that level was left. */
guint32 hl_heat_path_bar_leave (HlHeatPathBar *self, guint depth);
/* Leaves the levels that are inside a function, as when function indexes change. */
void hl_heat_path_bar_leave_functions (HlHeatPathBar *self);
