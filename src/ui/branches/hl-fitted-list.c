#include "ui/branches/hl-fitted-list.h"

typedef struct
{
  GtkWidget *table;
  int width;
  guint fit_source;
} HlFittedListPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (HlFittedList, hl_fitted_list, GTK_TYPE_WIDGET)

static HlFittedListPrivate *
get_private (gpointer self)
{
  return hl_fitted_list_get_instance_private (self);
}

static gboolean
fit_when_idle (gpointer self)
{
  get_private (self)->fit_source = 0;
  HL_FITTED_LIST_GET_CLASS (self)->show_rows (self);
  return G_SOURCE_REMOVE;
}

static void
hl_fitted_list_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  HlFittedListPrivate *priv = get_private (widget);

  gtk_widget_allocate (priv->table, width, height, baseline, NULL);
  if (width != priv->width && priv->fit_source == 0)
    priv->fit_source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, fit_when_idle, widget, NULL);
  priv->width = width;
}

static void
hl_fitted_list_measure (GtkWidget *widget,
                        GtkOrientation orientation,
                        int for_size,
                        int *minimum,
                        int *natural,
                        int *minimum_baseline,
                        int *natural_baseline)
{
  gtk_widget_measure (get_private (widget)->table, orientation, for_size, minimum, natural, NULL,
                      NULL);
}

/* GTK would answer Shift+Tab by grabbing the focus again. */
static gboolean
hl_fitted_list_focus (GtkWidget *widget, GtkDirectionType direction)
{
  return gtk_widget_child_focus (get_private (widget)->table, direction);
}

static gboolean
hl_fitted_list_grab_focus (GtkWidget *widget)
{
  return hl_table_enter (HL_TABLE (get_private (widget)->table));
}

static void
hl_fitted_list_dispose (GObject *object)
{
  g_clear_handle_id (&get_private (object)->fit_source, g_source_remove);
  g_clear_pointer (&get_private (object)->table, gtk_widget_unparent);
  G_OBJECT_CLASS (hl_fitted_list_parent_class)->dispose (object);
}

static void
hl_fitted_list_class_init (HlFittedListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_fitted_list_dispose;
  widget_class->focus = hl_fitted_list_focus;
  widget_class->grab_focus = hl_fitted_list_grab_focus;
  widget_class->measure = hl_fitted_list_measure;
  widget_class->size_allocate = hl_fitted_list_size_allocate;
}

static void
hl_fitted_list_init (HlFittedList *self)
{
  GtkWidget *table = get_private (self)->table = g_object_new (HL_TYPE_TABLE, NULL);

  gtk_widget_add_css_class (table, "branch-table");
  gtk_widget_set_parent (table, GTK_WIDGET (self));
}

HlTable *
hl_fitted_list_get_table (HlFittedList *self)
{
  return HL_TABLE (get_private (self)->table);
}

int
hl_fitted_list_get_room (HlFittedList *self)
{
  g_autoptr (PangoLayout) digit = gtk_widget_create_pango_layout (GTK_WIDGET (self), "0");
  int digit_width;

  pango_layout_get_pixel_size (digit, &digit_width, NULL);
  return get_private (self)->width / MAX (digit_width, 1);
}
