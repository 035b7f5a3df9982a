/* Puts its children in a row at their natural widths, and starts a new row where one is full.
 * Children are added with gtk_widget_set_parent (), or in a template. */

#pragma once

#include <gtk/gtk.h>

#define HL_TYPE_WRAP_BOX (hl_wrap_box_get_type ())
G_DECLARE_DERIVABLE_TYPE (HlWrapBox, hl_wrap_box, HL, WRAP_BOX, GtkWidget)

struct _HlWrapBoxClass
{
  GtkWidgetClass parent_class;

  /* Gives the height that the children take in WIDTH, and with ALLOCATE puts them there. */
  int (*flow) (GtkWidget *box, int width, gboolean allocate);
};
