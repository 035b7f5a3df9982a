#include "ui/widgets/hl-legend-bar.h"

#include <math.h>

struct _HlLegendBar
{
  GtkWidget parent_instance;

  HlLegend legend;
  PangoLayout *text; /* NULL until there is a legend */
};

G_DEFINE_FINAL_TYPE (HlLegendBar, hl_legend_bar, GTK_TYPE_WIDGET)

static void
hl_legend_bar_measure (GtkWidget *widget,
                       GtkOrientation orientation,
                       int for_size,
                       int *minimum,
                       int *natural,
                       int *minimum_baseline,
                       int *natural_baseline)
{
  HlLegendBar *self = HL_LEGEND_BAR (widget);

  if (self->text == NULL)
    return;
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *natural = (int)ceil (hl_legend_measure (&self->legend, self->text));
  else
    *minimum = *natural = (int)ceil (hl_draw_get_line_height (self->text));
}

static void
hl_legend_bar_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  HlLegendBar *self = HL_LEGEND_BAR (widget);
  int width = gtk_widget_get_width (widget);
  cairo_t *cr;

  if (self->text == NULL)
    return;
  cr = gtk_snapshot_append_cairo (
      snapshot, &GRAPHENE_RECT_INIT (0, 0, width, gtk_widget_get_height (widget)));
  hl_legend_paint_within (&self->legend, cr, self->text, hl_theme_get_palette (), 0, 0, width);
  cairo_destroy (cr);
}

static void
hl_legend_bar_finalize (GObject *object)
{
  hl_legend_clear (&HL_LEGEND_BAR (object)->legend);
  g_clear_object (&HL_LEGEND_BAR (object)->text);
  G_OBJECT_CLASS (hl_legend_bar_parent_class)->finalize (object);
}

static void
hl_legend_bar_class_init (HlLegendBarClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = hl_legend_bar_finalize;
  GTK_WIDGET_CLASS (klass)->measure = hl_legend_bar_measure;
  GTK_WIDGET_CLASS (klass)->snapshot = hl_legend_bar_snapshot;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void
hl_legend_bar_init (HlLegendBar *self)
{
  gtk_widget_add_css_class (GTK_WIDGET (self), "caption");
  gtk_widget_set_valign (GTK_WIDGET (self), GTK_ALIGN_CENTER);
}

void
hl_legend_bar_take (HlLegendBar *self, const HlLegend *legend)
{
  g_autoptr (PangoFontDescription) font = hl_theme_copy_font (GTK_WIDGET (self));
  g_autofree char *label = legend->low != NULL ? g_strdup_printf ("%s: %s – %s", legend->title,
                                                                  legend->low, legend->high)
                                               : g_strjoinv (", ", (char **)legend->keys);

  hl_legend_clear (&self->legend);
  self->legend = *legend;
  g_clear_object (&self->text);
  self->text = hl_draw_new_layout (font);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}
