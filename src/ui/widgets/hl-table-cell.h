#pragma once

#include <gtk/gtk.h>

#include "charts/hl-palette.h"

/* A bar underlines its number, so that it never runs through the digits. */
#define HL_CELL_BAR_HEIGHT 3

typedef enum
{
  HL_CELL_PLAIN,
  HL_CELL_MEMBER, /* indented under its group */
  HL_CELL_CLOSED_GROUP,
  HL_CELL_OPEN_GROUP,
} HlCellRole;

/* What a cell shows. It owns the text and the detail. All text is plain, and may be NULL. */
typedef struct
{
  char *text;
  char *detail;       /* dimmed, after the text, where there is room */
  const char *badge;  /* a word in a frame, which always finds room */
  double bar;         /* the share of the cell to fill */
  gboolean is_change; /* the bar is signed, and takes the diverging colours */
  gboolean keeps_end; /* too long a text loses its start */
  gboolean is_bold;
  gboolean is_dim;
  HlCellRole role;
} HlCellContent;

void hl_cell_content_clear (HlCellContent *self);
HlColor hl_cell_get_bar_color (const HlCellContent *self, const HlPalette *palette);
HlColor hl_cell_get_track_color (const HlPalette *palette);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlCellContent, hl_cell_content_clear)

/* One cell of an HlTable. A column view keeps some 200 rows alive, so a cell is a single widget
 * whose size does not depend on its text, and all of them share one layout. */
#define HL_TYPE_TABLE_CELL (hl_table_cell_get_type ())
G_DECLARE_FINAL_TYPE (HlTableCell, hl_table_cell, HL, TABLE_CELL, GtkWidget)

/* A cell of numbers is DIGITS wide and aligned to the end; 0 makes a cell of names. A screen
 * reader says TITLE before a number. */
GtkWidget *hl_table_cell_new (PangoLayout *layout, int digits, const char *title);
/* Takes over CONTENT's text. */
void hl_table_cell_set_content (HlTableCell *self, const HlCellContent *content);
const HlCellContent *hl_table_cell_get_content (HlTableCell *self);
/* What a screen reader says. */
char *hl_table_cell_describe (HlTableCell *self);
