#include "ui/overview/hl-overview-rows.h"

#include "ui/hl-view.h"
#include "base/hl-plain-text.h"
#include "ui/widgets/hl-table-cell.h"
#include "charts/overview/hl-overview-items.h"
#include "ui/overview/hl-tile-row.h"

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

static void
append_paragraph (GtkWidget *box, const char *text)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  GtkLabel *label = GTK_LABEL (append_label (box, text, NULL));

  /* A hyphen would read as part of a name. */
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  gtk_label_set_attributes (label, attributes);
  gtk_label_set_wrap (label, TRUE);
  gtk_label_set_wrap_mode (label, PANGO_WRAP_WORD_CHAR);
}

static void
append_caption (GtkWidget *box, const char *text, PangoEllipsizeMode ellipsis)
{
  GtkWidget *label = append_label (box, text, "caption");

  gtk_widget_add_css_class (label, "dim-label");
  gtk_label_set_ellipsize (GTK_LABEL (label), ellipsis);
}

static GtkWidget *
create_note (const char *title, const HlOverviewRow *note)
{
  g_autofree char *icon_name
      = note->icon != NULL ? g_strdup_printf ("heatline-%s-symbolic", note->icon) : NULL;
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *words = gtk_box_new (GTK_ORIENTATION_VERTICAL, 1);
  GtkWidget *row = wrap_in_row (box, title, note->text);

  if (title != NULL)
    {
      GtkWidget *heading = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);

      append_label (heading, title, "caption-heading");
      if (note->remark != NULL)
        append_caption (heading, note->remark, PANGO_ELLIPSIZE_END);
      gtk_box_append (GTK_BOX (words), heading);
    }
  append_paragraph (words, note->text);
  if (note->trail != NULL)
    append_caption (words, note->trail, PANGO_ELLIPSIZE_START);
  if (note->advice != NULL)
    append_paragraph (words, note->advice);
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

  hl_overview_paint_bar (cr, hl_theme_get_palette (), &(cairo_rectangle_t){ 0, 0, width, height },
                         bar->share, bar->is_change);
}

static GtkWidget *
create_bar (const char *name,
            const char *value,
            const HlOverviewRow *content,
            GtkSizeGroup *details)
{
  const char *detail = content->text;
  gboolean is_change = content->kind == HL_OVERVIEW_CHANGE;
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);
  GtkWidget *row = wrap_in_row (box, name, value);
  GtkWidget *label = append_label (box, name, NULL);
  GtkWidget *bar
      = g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", HL_OVERVIEW_BAR_WIDTH,
                      "content-height", HL_OVERVIEW_BAR_HEIGHT, "valign", GTK_ALIGN_CENTER,
                      "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

  gtk_label_set_ellipsize (GTK_LABEL (label), hl_draw_choose_ellipsis (name));
  gtk_label_set_max_width_chars (GTK_LABEL (label), 16);
  gtk_widget_set_hexpand (label, TRUE);
  if (content->remark != NULL)
    gtk_widget_set_margin_end (
        append_label (box, content->remark, content->bar != 0 ? NULL : "dim-label"), 8);
  if (detail != NULL)
    {
      label = append_label (box, detail, "numeric");
      /* A change's detail is numbers, which must stay whole. */
      if (!is_change)
        gtk_label_set_ellipsize (GTK_LABEL (label), PANGO_ELLIPSIZE_START);
      else
        gtk_size_group_add_widget (details, label);
      gtk_label_set_xalign (GTK_LABEL (label), 1);
      gtk_label_set_max_width_chars (GTK_LABEL (label), 24);
      gtk_widget_add_css_class (label, "dim-label");
    }
  gtk_drawing_area_set_draw_func (
      GTK_DRAWING_AREA (bar), draw_bar,
      g_memdup2 (&(Bar){ CLAMP (content->bar, -1, 1), is_change }, sizeof (Bar)), g_free);
  gtk_box_append (GTK_BOX (box), bar);

  label = append_label (box, value, "numeric");
  if (is_change && content->bar == 0)
    gtk_widget_add_css_class (label, "dim-label");
  gtk_label_set_xalign (GTK_LABEL (label), 1);
  gtk_label_set_width_chars (GTK_LABEL (label), VALUE_CHARACTERS);
  return row;
}

static GtkWidget *
create_list_row (const HlOverviewRow *row, const HlOverviewDisplay *display, GtkSizeGroup *details)
{
  const char *name = display->short_names && row->short_name != NULL ? row->short_name : row->name;
  const char *value = display->percent && row->percent != NULL ? row->percent : row->value;
  GtkWidget *widget = row->kind == HL_OVERVIEW_NOTE ? create_note (name, row)
                                                    : create_bar (name, value, row, details);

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

static GtkWidget *
create_sentence (const HlOverviewRow *row)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *label = append_label (box, row->text,
                                   row->kind == HL_OVERVIEW_HEADLINE ? "heading"
                                   : row->kind == HL_OVERVIEW_HINT   ? "dim-label"
                                                                     : NULL);
  GtkWidget *button;

  gtk_label_set_wrap (GTK_LABEL (label), TRUE);
  gtk_widget_set_hexpand (label, TRUE);
  if (row->action == NULL)
    return box;
  button = g_object_new (GTK_TYPE_BUTTON, "label", row->name, "action-name", row->action, "valign",
                         GTK_ALIGN_CENTER, NULL);
  g_object_bind_property (button, "sensitive", button, "visible", G_BINDING_SYNC_CREATE);
  gtk_box_append (GTK_BOX (box), button);
  return box;
}

GtkWidget *
hl_overview_section_widget_new (const HlOverviewSection *section, const HlOverviewDisplay *display)
{
  const HlOverviewRow *rows = (HlOverviewRow *)(gpointer)section->rows->data;
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  g_autoptr (GtkSizeGroup) details = gtk_size_group_new (GTK_SIZE_GROUP_HORIZONTAL);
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

      if (hl_overview_row_is_sentence (row))
        {
          gtk_box_append (GTK_BOX (box), create_sentence (row));
          continue;
        }
      if (i == 0 || rows[i - 1].kind != row->kind)
        {
          group = row->kind == HL_OVERVIEW_FACT ? g_object_new (HL_TYPE_TILE_ROW, NULL)
                                                : create_list (heading, display);
          gtk_box_append (GTK_BOX (box), group);
        }
      if (row->kind == HL_OVERVIEW_FACT)
        gtk_widget_set_parent (create_tile (row->value, row->name, row->tooltip), group);
      else
        gtk_list_box_append (GTK_LIST_BOX (group), create_list_row (row, display, details));
    }
  return box;
}
