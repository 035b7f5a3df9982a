/* The one table and tree of all lists. */

#pragma once

#include <adwaita.h>

#include "base/hl-types.h"
#include "ui/widgets/hl-table-cell.h"

/* How a table learns of its rows, which it knows by position. */
typedef struct
{
  /* CONTENT starts zeroed. */
  void (*fill) (gpointer owner, guint row, guint column, HlCellContent *content);
  /* Plain text for a tooltip. */
  char *(*describe) (gpointer owner, guint row, guint column);
  void (*activated) (gpointer owner, guint row);

  /* The rest are optional. */

  /* The user moved the selection. Without this, a single click activates. */
  void (*selected) (gpointer owner, guint row);
  /* The user opened or closed a node, and the owner is to show its rows anew. So a tree is as lazy
   * as its owner, which lists only the rows under open nodes. */
  void (*toggle) (gpointer owner, guint row);
  /* The user chose a column. Unless REVERSED, the largest come first, and names from A to Z. */
  void (*sort) (gpointer owner, guint column, gboolean reversed);
  /* Draws a cell whose content `is_painted`. */
  void (*paint) (gpointer owner, guint row, GtkWidget *cell, cairo_t *cr);
} HlTableSource;

/* A scrolling table or tree of any length. */
#define HL_TYPE_TABLE (hl_table_get_type ())
G_DECLARE_FINAL_TYPE (HlTable, hl_table, HL, TABLE, AdwBin)

/* SOURCE is static. OWNER, which contains the table, is not referenced. */
void
hl_table_set_source (HlTable *self, const HlTableSource *source, gpointer owner, const char *label);
/* The context menu, which acts on the selected row. */
void hl_table_set_menu (HlTable *self, GMenuModel *menu);

/* Shows the owner's data anew. COLUMNS end in one without a title; NULL keeps them. */
void hl_table_show (HlTable *self, guint n_rows, const HlTableColumn *columns);
/* Shows a note in place of the rows while there are none. */
void hl_table_set_placeholder (HlTable *self, const char *text);
/* These do not call the source back. ROW may be HL_NONE. FALSE, and no column is marked, if there
 * is no such column. */
gboolean hl_table_set_sort (HlTable *self, guint column, gboolean reversed);
void hl_table_select (HlTable *self, guint row);
guint hl_table_get_selected (HlTable *self);
void hl_table_scroll_to (HlTable *self, guint row);
/* Goes to the top at once. Before far fewer rows are shown, that spares building row widgets anew.
 */
void hl_table_rewind (HlTable *self);
/* Moves the keyboard to the selected row, or else selects the first. */
gboolean hl_table_enter (HlTable *self);
void hl_table_enter_when_filled (HlTable *self);

/* Frees the row widgets of one table within WIDGET, which is about to go. FALSE if none has any. */
gboolean hl_table_take_down_next (GtkWidget *widget);
