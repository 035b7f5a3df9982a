#include "ui/overview/hl-overview-rows.h"

#include <math.h>

#include "ui/hl-view.h"
#include "base/hl-plain-text.h"
#include "ui/widgets/hl-table-cell.h"
#include "charts/hl-draw.h"
#include "ui/widgets/hl-wrap-box.h"

#define BAR_WIDTH 72
#define BAR_HEIGHT 8
#define VALUE_CHARACTERS 8
#define LINK_KEY "hl-overview-link"
#define TOOLTIP_KEY "hl-overview-tooltip"

typedef struct
{
  double share;
  gboolean is_change;
} Bar;

static GtkWidget *
append_label (GtkWidget *box, const char *text, const char *style)
{
  g_autofree char *plain = hl_plain_line (text);
  GtkWidget *label = gtk_label_new (plain);

  gtk_label_set_xalign (GTK_LABEL (label), 0);
  if (style != NULL)
    gtk_widget_add_css_class (label, style);
  gtk_box_append (GTK_BOX (box), label);
  return label;
}

static GtkWidget *
wrap_in_row (GtkWidget *child, const char *name, const char *value)
{
  GtkWidget *row = gtk_list_box_row_new ();
  g_autofree char *both = name != NULL ? g_strjoin (": ", name, value, NULL) : g_strdup (value);
  g_autofree char *label = hl_plain_line (both);

  gtk_list_box_row_set_child (GTK_LIST_BOX_ROW (row), child);
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  return row;
}

void
hl_overview_set_tooltip (GtkWidget *widget, const char *tooltip)
{
  char *plain = tooltip != NULL ? hl_plain_lines (tooltip) : NULL;

  g_object_set_data_full (G_OBJECT (widget), TOOLTIP_KEY, plain, g_free);
  if (plain != NULL)
    gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                    plain, -1);
}

gboolean
hl_overview_fill_tooltip (GtkWidget *page, int x, int y, GtkTooltip *tooltip)
{
  GtkWidget *widget = gtk_widget_pick (page, x, y, GTK_PICK_DEFAULT);
  graphene_rect_t bounds;

  while (widget != NULL && g_object_get_data (G_OBJECT (widget), TOOLTIP_KEY) == NULL)
    widget = gtk_widget_get_parent (widget);
  if (widget == NULL || !gtk_widget_compute_bounds (widget, page, &bounds))
    return FALSE;
  gtk_tooltip_set_text (tooltip, g_object_get_data (G_OBJECT (widget), TOOLTIP_KEY));
  gtk_tooltip_set_tip_area (tooltip, &(GdkRectangle){ bounds.origin.x, bounds.origin.y,
                                                      bounds.size.width, bounds.size.height });
  return TRUE;
}

static GtkWidget *
create_tile (const char *figure, const char *caption, const char *tooltip)
{
  GtkWidget *tile = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *label;

  gtk_widget_add_css_class (append_label (tile, figure, "title-3"), "numeric");
  label = append_label (tile, caption, "caption");
  gtk_widget_add_css_class (label, "dim-label");
  gtk_label_set_ellipsize (GTK_LABEL (label), PANGO_ELLIPSIZE_END);
  gtk_label_set_max_width_chars (GTK_LABEL (label), 36);
  gtk_widget_add_css_class (tile, "card");
  gtk_widget_add_css_class (tile, "overview-tile");
  hl_overview_set_tooltip (tile, tooltip);
  return tile;
}

static GtkWidget *
create_note (const char *title, const char *text, const char *view)
{
  g_autofree char *icon_name = view != NULL ? g_strdup_printf ("heatline-%s-symbolic", view) : NULL;
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *words = gtk_box_new (GTK_ORIENTATION_VERTICAL, 1);
  GtkWidget *row = wrap_in_row (box, title, text);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  GtkWidget *label;

  if (title != NULL)
    append_label (words, title, "caption-heading");
  label = append_label (words, text, NULL);
  /* A hyphen would read as part of a name. */
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  gtk_label_set_attributes (GTK_LABEL (label), attributes);
  gtk_label_set_wrap (GTK_LABEL (label), TRUE);
  gtk_label_set_wrap_mode (GTK_LABEL (label), PANGO_WRAP_WORD_CHAR);
  gtk_widget_set_hexpand (words, TRUE);

  gtk_box_append (GTK_BOX (box), gtk_image_new_from_icon_name (
                                     icon_name != NULL ? icon_name : "dialog-warning-symbolic"));
  gtk_box_append (GTK_BOX (box), words);
  if (icon_name != NULL)
    gtk_box_append (GTK_BOX (box), gtk_image_new_from_icon_name ("go-next-symbolic"));
  return row;
}

static void
draw_bar (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const Bar *bar = data;
  const HlPalette *palette = hl_theme_get_palette ();
  double size = fabs (bar->share);
  double length = MAX (size * width / (bar->is_change ? 2 : 1), size > 0 ? 2 : 0);

  hl_draw_rounded_rectangle (cr, 0, 0, width, height, height / 2.0);
  cairo_clip (cr);
  hl_draw_set_color (cr, hl_cell_get_track_color (palette));
  cairo_paint (cr);

  /* The faint end of a ramp would not show on the track. */
  if (bar->is_change)
    {
      hl_draw_set_color (cr, hl_palette_change (palette, copysign (0.6 + 0.4 * size, bar->share)));
      cairo_rectangle (cr, width / 2.0, 0, copysign (length, bar->share), height);
    }
  else
    {
      hl_draw_set_color (cr, hl_palette_heat (palette, 0.4 + 0.6 * size));
      cairo_rectangle (cr, 0, 0, length, height);
    }
  cairo_fill (cr);
}

static GtkWidget *
create_bar (
    const char *name, const char *detail, const char *value, double share, gboolean is_change)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);
  GtkWidget *row = wrap_in_row (box, name, value);
  GtkWidget *label = append_label (box, name, NULL);
  GtkWidget *bar = g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", BAR_WIDTH,
                                 "content-height", BAR_HEIGHT, "valign", GTK_ALIGN_CENTER,
                                 "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

  gtk_label_set_ellipsize (GTK_LABEL (label), hl_draw_choose_ellipsis (name));
  gtk_label_set_max_width_chars (GTK_LABEL (label), 16);
  gtk_widget_set_hexpand (label, TRUE);
  if (detail != NULL)
    {
      label = append_label (box, detail, "numeric");
      /* A change's detail is numbers, which must stay whole. */
      if (!is_change)
        gtk_label_set_ellipsize (GTK_LABEL (label), PANGO_ELLIPSIZE_START);
      gtk_label_set_max_width_chars (GTK_LABEL (label), 24);
      gtk_widget_add_css_class (label, "dim-label");
    }
  gtk_drawing_area_set_draw_func (
      GTK_DRAWING_AREA (bar), draw_bar,
      g_memdup2 (&(Bar){ CLAMP (share, -1, 1), is_change }, sizeof (Bar)), g_free);
  gtk_box_append (GTK_BOX (box), bar);

  label = append_label (box, value, "numeric");
  gtk_label_set_xalign (GTK_LABEL (label), 1);
  gtk_label_set_width_chars (GTK_LABEL (label), VALUE_CHARACTERS);
  return row;
}

static GtkWidget *
create_list_row (const HlOverviewRow *row, const HlOverviewDisplay *display)
{
  const char *name = display->short_names && row->short_name != NULL ? row->short_name : row->name;
  const char *value = display->percent && row->percent != NULL ? row->percent : row->value;
  GtkWidget *widget = row->kind == HL_OVERVIEW_NOTE ? create_note (name, row->text, row->icon)
                                                    : create_bar (name, row->text, value, row->bar,
                                                                  row->kind == HL_OVERVIEW_CHANGE);

  hl_overview_set_tooltip (widget, row->tooltip);
  gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (widget), row->link.kind != HL_LINK_NONE);
  g_object_set_data_full (G_OBJECT (widget), LINK_KEY, g_memdup2 (&row->link, sizeof row->link),
                          g_free);
  return widget;
}

const HlLink *
hl_overview_get_link (GtkListBoxRow *row)
{
  return g_object_get_data (G_OBJECT (row), LINK_KEY);
}

static GtkWidget *
create_list (GtkWidget *heading, const HlOverviewDisplay *display)
{
  GtkWidget *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);

  gtk_widget_add_css_class (list, "boxed-list");
  if (heading != NULL)
    gtk_accessible_update_relation (GTK_ACCESSIBLE (list), GTK_ACCESSIBLE_RELATION_LABELLED_BY,
                                    heading, NULL, -1);
  g_signal_connect_swapped (list, "row-activated", display->activate, display->owner);
  return list;
}

GtkWidget *
hl_overview_section_widget_new (const HlOverviewSection *section, const HlOverviewDisplay *display)
{
  const HlOverviewRow *rows = (HlOverviewRow *)(gpointer)section->rows->data;
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  GtkWidget *heading = NULL;
  GtkWidget *group = NULL; /* of the neighbours that are of one kind */

  if (section->title != NULL)
    {
      heading = append_label (box, section->title, "heading");
      gtk_label_set_ellipsize (GTK_LABEL (heading), PANGO_ELLIPSIZE_END);
    }
  if (section->rows->len == 0)
    gtk_label_set_wrap (GTK_LABEL (append_label (box, section->placeholder, "dim-label")), TRUE);

  for (guint i = 0; i < section->rows->len; i++)
    {
      const HlOverviewRow *row = &rows[i];

      if (row->kind == HL_OVERVIEW_TEXT)
        {
          gtk_label_set_wrap (GTK_LABEL (append_label (box, row->text, NULL)), TRUE);
          continue;
        }
      if (i == 0 || rows[i - 1].kind != row->kind)
        {
          group = row->kind == HL_OVERVIEW_FACT ? g_object_new (HL_TYPE_WRAP_BOX, NULL)
                                                : create_list (heading, display);
          gtk_box_append (GTK_BOX (box), group);
        }
      if (row->kind == HL_OVERVIEW_FACT)
        gtk_widget_set_parent (create_tile (row->value, row->name, row->tooltip), group);
      else
        gtk_list_box_append (GTK_LIST_BOX (group), create_list_row (row, display));
    }
  return box;
}
