#include "ui/widgets/hl-wrap-box.h"

#define SPACING 6

G_DEFINE_TYPE (HlWrapBox, hl_wrap_box, GTK_TYPE_WIDGET)

/* The largest minimum or natural size among the children. */
static int
measure_largest (GtkWidget *box, GtkOrientation orientation, gboolean natural)
{
  int largest = 0;

  for (GtkWidget *child = gtk_widget_get_first_child (box); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    {
      int sizes[2];

      gtk_widget_measure (child, orientation, -1, &sizes[0], &sizes[1], NULL, NULL);
      largest = MAX (largest, sizes[natural ? 1 : 0]);
    }
  return largest;
}

static int
flow (GtkWidget *box, int width, gboolean allocate)
{
  int row_height = measure_largest (box, GTK_ORIENTATION_VERTICAL, TRUE);
  gboolean is_rtl = gtk_widget_get_direction (box) == GTK_TEXT_DIR_RTL;
  int x = 0;
  int y = 0;

  for (GtkWidget *child = gtk_widget_get_first_child (box); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    {
      int minimum, size;

      if (!gtk_widget_should_layout (child))
        continue;
      gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, &minimum, &size, NULL, NULL);
      size = MAX (minimum, MIN (size, width));
      if (x > 0 && size > width - x)
        {
          x = 0;
          y += row_height + SPACING;
        }
      if (allocate)
        gtk_widget_size_allocate (
            child, &(GtkAllocation){ is_rtl ? width - x - size : x, y, size, row_height }, -1);
      x += size + SPACING;
    }
  return y + row_height;
}

static GtkSizeRequestMode
hl_wrap_box_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
hl_wrap_box_measure (GtkWidget *widget,
                     GtkOrientation orientation,
                     int for_size,
                     int *minimum,
                     int *natural,
                     int *minimum_baseline,
                     int *natural_baseline)
{
  if (orientation == GTK_ORIENTATION_VERTICAL)
    *minimum = *natural = HL_WRAP_BOX_GET_CLASS (widget)->flow (
        widget, for_size < 0 ? G_MAXSHORT : for_size, FALSE);
  else
    {
      *minimum = measure_largest (widget, orientation, FALSE);
      *natural = measure_largest (widget, orientation, TRUE);
    }
}

static void
hl_wrap_box_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  HL_WRAP_BOX_GET_CLASS (widget)->flow (widget, width, TRUE);
}

static void
hl_wrap_box_dispose (GObject *object)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (object))) != NULL)
    gtk_widget_unparent (child);
  G_OBJECT_CLASS (hl_wrap_box_parent_class)->dispose (object);
}

static void
hl_wrap_box_class_init (HlWrapBoxClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_wrap_box_dispose;
  klass->flow = flow;
  widget_class->get_request_mode = hl_wrap_box_get_request_mode;
  widget_class->measure = hl_wrap_box_measure;
  widget_class->size_allocate = hl_wrap_box_size_allocate;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
hl_wrap_box_init (HlWrapBox *self)
{
}
