#include "ui/overview/hl-tile-row.h"

#define SPACING 6

struct _HlTileRow
{
  HlWrapBox parent_instance;
};

G_DEFINE_FINAL_TYPE (HlTileRow, hl_tile_row, HL_TYPE_WRAP_BOX)

static int
flow (GtkWidget *box, int width, gboolean allocate)
{
  int height = HL_WRAP_BOX_CLASS (hl_tile_row_parent_class)->flow (box, G_MAXSHORT, FALSE);
  gboolean is_rtl = gtk_widget_get_direction (box) == GTK_TEXT_DIR_RTL;
  int x = 0;

  for (GtkWidget *child = gtk_widget_get_first_child (box); allocate && child != NULL;
       child = gtk_widget_get_next_sibling (child))
    {
      int size;

      gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &size, NULL, NULL);
      size = MIN (size, width);
      gtk_widget_set_child_visible (child, x + size <= width);
      if (x + size <= width)
        gtk_widget_size_allocate (
            child, &(GtkAllocation){ is_rtl ? width - x - size : x, 0, size, height }, -1);
      x += size + SPACING;
    }
  return height;
}

static void
hl_tile_row_class_init (HlTileRowClass *klass)
{
  HL_WRAP_BOX_CLASS (klass)->flow = flow;
}

static void
hl_tile_row_init (HlTileRow *self)
{
}
