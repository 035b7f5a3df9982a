/* A table whose columns give way when it is narrow. */

#pragma once

#include "ui/widgets/hl-table.h"

#define HL_TYPE_FITTED_LIST (hl_fitted_list_get_type ())
G_DECLARE_DERIVABLE_TYPE (HlFittedList, hl_fitted_list, HL, FITTED_LIST, GtkWidget)

struct _HlFittedListClass
{
  GtkWidgetClass parent_class;

  /* The width has changed. */
  void (*show_rows) (HlFittedList *self);
};

HlTable *hl_fitted_list_get_table (HlFittedList *self);
/* How many digits fit side by side. */
int hl_fitted_list_get_room (HlFittedList *self);
