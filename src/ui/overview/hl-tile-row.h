/* One row of children at their natural widths. The last are left out where it is too narrow, so
 * that it never pushes down what follows. Children are added with gtk_widget_set_parent (). */

#pragma once

#include "ui/widgets/hl-wrap-box.h"

#define HL_TYPE_TILE_ROW (hl_tile_row_get_type ())
G_DECLARE_FINAL_TYPE (HlTileRow, hl_tile_row, HL, TILE_ROW, HlWrapBox)
