#include "ui/widgets/hl-column-box.h"

#define SPACING 16
#define MAX_COLUMNS 2
/* A column is this many times its least width, so that names are not cut short. */
#define COMFORT 1.8

struct _HlColumnBox
{
  HlWrapBox parent_instance;
};

G_DEFINE_FINAL_TYPE (HlColumnBox, hl_column_box, HL_TYPE_WRAP_BOX)

static GPtrArray *
list_shown (GtkWidget *box, int *least_width)
{
  GPtrArray *children = g_ptr_array_new ();

  *least_width = 0;
  for (GtkWidget *child = gtk_widget_get_first_child (box); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (gtk_widget_should_layout (child))
      {
        int width;

        gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);
        *least_width = MAX (*least_width, width);
        g_ptr_array_add (children, child);
      }
  return children;
}

static int
flow (GtkWidget *box, int width, gboolean allocate)
{
  int least, tops[MAX_COLUMNS] = { 0 }, bottom = 0;
  g_autoptr (GPtrArray) children = list_shown (box, &least);
  int n_fitting = (int)(((double)width + SPACING) / (least * COMFORT + SPACING));
  int n_columns = MAX (1, MIN (MIN (n_fitting, MAX_COLUMNS), (int)children->len));
  int size = MAX (least, (width - (n_columns - 1) * SPACING) / n_columns);
  gboolean is_rtl = gtk_widget_get_direction (box) == GTK_TEXT_DIR_RTL;

  for (guint i = 0; i < children->len; i++)
    {
      int column = 0, height, x;

      for (int other = 1; other < n_columns; other++)
        if (tops[other] < tops[column])
          column = other;
      x = column * (size + SPACING);
      gtk_widget_measure (children->pdata[i], GTK_ORIENTATION_VERTICAL, size, NULL, &height, NULL,
                          NULL);
      if (allocate)
        gtk_widget_size_allocate (
            children->pdata[i],
            &(GtkAllocation){ is_rtl ? width - x - size : x, tops[column], size, height }, -1);
      bottom = MAX (bottom, tops[column] + height);
      tops[column] += height + SPACING;
    }
  return bottom;
}

static void
hl_column_box_class_init (HlColumnBoxClass *klass)
{
  HL_WRAP_BOX_CLASS (klass)->flow = flow;
}

static void
hl_column_box_init (HlColumnBox *self)
{
}
