#include "ui/widgets/hl-table-columns.h"

#include "base/hl-plain-text.h"

#define COLUMN_KEY "hl-column"
#define TITLE_KEY "hl-column-title"

struct _HlTableColumns
{
  GtkColumnView *view;
  HlFactoryFunc make_factory;
  gpointer data;
  char *summary; /* to tell whether they changed */
};

HlTableColumns *
hl_table_columns_new (GtkColumnView *view, HlFactoryFunc make_factory, gpointer data)
{
  return g_memdup2 (&(HlTableColumns){ view, make_factory, data }, sizeof (HlTableColumns));
}

void
hl_table_columns_free (HlTableColumns *self)
{
  g_free (self->summary);
  g_free (self);
}

const HlTableColumn *
hl_table_column_of_factory (GtkListItemFactory *factory)
{
  return g_object_get_data (G_OBJECT (factory), COLUMN_KEY);
}

static guint
get_id (GtkColumnViewColumn *column)
{
  return hl_table_column_of_factory (gtk_column_view_column_get_factory (column))->id;
}

/* GTK 4.8 does not tell which column sorts, so its sorter notes that on what it is to compare. */
static int
report_column (gconstpointer a, gconstpointer b, gpointer column)
{
  g_object_set_data ((GObject *)a, COLUMN_KEY, column);
  return -1;
}

/* GTK has no way to align a title, so this reaches for the box inside the newest header button. */
static void
align_last_title_to_end (HlTableColumns *self)
{
  GtkWidget *header = gtk_widget_get_first_child (GTK_WIDGET (self->view));
  GtkWidget *button = header != NULL ? gtk_widget_get_last_child (header) : NULL;
  GtkWidget *box = button != NULL ? gtk_widget_get_first_child (button) : NULL;

  if (GTK_IS_BOX (box))
    {
      gtk_widget_set_halign (box, GTK_ALIGN_END);
      gtk_box_reorder_child_after (GTK_BOX (box), gtk_widget_get_last_child (box), NULL);
    }
}

static void
append_column (HlTableColumns *self, const HlTableColumn *wanted, gboolean can_sort)
{
  GtkListItemFactory *factory = self->make_factory (self->data);
  HlTableColumn *kept = g_memdup2 (wanted, sizeof *wanted);
  char *title = hl_plain_line (wanted->title);
  g_autoptr (GtkColumnViewColumn) column = NULL;

  kept->title = title;
  g_object_set_data_full (G_OBJECT (factory), COLUMN_KEY, kept, g_free);
  g_object_set_data_full (G_OBJECT (factory), TITLE_KEY, title, g_free);

  column = gtk_column_view_column_new (title, factory);
  gtk_column_view_column_set_expand (column, wanted->digits == 0 || wanted->expands);
  gtk_column_view_column_set_resizable (column, wanted->is_text);
  if (can_sort)
    {
      g_autoptr (GtkSorter) sorter
          = GTK_SORTER (gtk_custom_sorter_new (report_column, column, NULL));

      gtk_column_view_column_set_sorter (column, sorter);
    }
  gtk_column_view_append_column (self->view, column);
  if (wanted->digits > 0 && !wanted->is_text)
    align_last_title_to_end (self);
}

static char *
summarize (const HlTableColumn *columns)
{
  GString *summary = g_string_new (NULL);

  for (; columns->title != NULL; columns++)
    g_string_append_printf (summary, "%u %d %s\n", columns->id, columns->digits, columns->title);
  return g_string_free (summary, FALSE);
}

gboolean
hl_table_columns_are (const HlTableColumns *self, const HlTableColumn *wanted)
{
  g_autofree char *summary = summarize (wanted);

  return g_strcmp0 (summary, self->summary) == 0;
}

void
hl_table_columns_set (HlTableColumns *self, const HlTableColumn *wanted, gboolean can_sort)
{
  GListModel *old = gtk_column_view_get_columns (self->view);

  g_free (self->summary);
  self->summary = summarize (wanted);
  gtk_column_view_sort_by_column (self->view, NULL, GTK_SORT_ASCENDING);
  while (g_list_model_get_n_items (old) > 0)
    {
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (old, 0);

      gtk_column_view_remove_column (self->view, column);
    }
  for (; wanted->title != NULL; wanted++)
    append_column (self, wanted, can_sort);
}

gboolean
hl_table_columns_get_sort (HlTableColumns *self, guint *id, gboolean *reversed)
{
  g_autoptr (GObject) probe = g_object_new (G_TYPE_OBJECT, NULL);
  GtkOrdering order
      = gtk_sorter_compare (gtk_column_view_get_sorter (self->view), probe, self->view);

  if (order == GTK_ORDERING_EQUAL)
    return FALSE;
  *id = get_id (g_object_get_data (probe, COLUMN_KEY));
  *reversed = order == GTK_ORDERING_LARGER;
  return TRUE;
}

gboolean
hl_table_columns_set_sort (HlTableColumns *self, guint id, gboolean reversed)
{
  GListModel *columns = gtk_column_view_get_columns (self->view);

  gtk_column_view_sort_by_column (self->view, NULL, GTK_SORT_ASCENDING);
  for (guint i = 0; i < g_list_model_get_n_items (columns); i++)
    {
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (columns, i);

      if (get_id (column) == id)
        {
          gtk_column_view_sort_by_column (self->view, column,
                                          reversed ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
          return TRUE;
        }
    }
  return FALSE;
}
