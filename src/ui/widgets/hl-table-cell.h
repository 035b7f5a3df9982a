/* One cell of an HlTable. A column view keeps some 200 rows alive, so a cell is a single widget
 * whose size does not depend on its text, and all of them share one layout. */

#pragma once

#include <gtk/gtk.h>

#include "base/hl-cell.h"

#define HL_TYPE_TABLE_CELL (hl_table_cell_get_type ())
G_DECLARE_FINAL_TYPE (HlTableCell, hl_table_cell, HL, TABLE_CELL, GtkWidget)

typedef void (*HlCellPaintFunc) (HlTableCell *cell, cairo_t *cr, gpointer data);

/* A screen reader says COLUMN's title before a number. PAINT draws content that `is_painted`. */
GtkWidget *hl_table_cell_new (PangoLayout *layout,
                              const HlTableColumn *column,
                              HlCellPaintFunc paint,
                              gpointer data);
guint hl_table_cell_get_column (HlTableCell *self);
/* Whether X lies on the arrow that opens and closes a node. */
gboolean hl_table_cell_is_on_expander (HlTableCell *self, double x);
/* Takes over CONTENT's text. */
void hl_table_cell_set_content (HlTableCell *self, const HlCellContent *content);
const HlCellContent *hl_table_cell_get_content (HlTableCell *self);
/* What a screen reader says. */
char *hl_table_cell_describe (HlTableCell *self);
