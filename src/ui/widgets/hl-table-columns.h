/* The columns of an HlTable: their headers, and the one that sorts. */

#pragma once

#include "ui/widgets/hl-table-cell.h"

typedef struct _HlTableColumns HlTableColumns;
typedef GtkListItemFactory *(*HlFactoryFunc) (gpointer data);

HlTableColumns *
hl_table_columns_new (GtkColumnView *view, HlFactoryFunc make_factory, gpointer data);
void hl_table_columns_free (HlTableColumns *self);

/* WANTED ends with one that has no title. */
gboolean hl_table_columns_are (const HlTableColumns *self, const HlTableColumn *wanted);
void hl_table_columns_set (HlTableColumns *self, const HlTableColumn *wanted, gboolean can_sort);

/* These are FALSE if no column sorts, or none has that ID. */
gboolean hl_table_columns_get_sort (HlTableColumns *self, guint *id, gboolean *reversed);
gboolean hl_table_columns_set_sort (HlTableColumns *self, guint id, gboolean reversed);

const HlTableColumn *hl_table_column_of_factory (GtkListItemFactory *factory);
