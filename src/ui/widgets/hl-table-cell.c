#include "ui/widgets/hl-table-cell.h"

#include <math.h>

#include "ui/widgets/hl-theme.h"
#include "base/hl-plain-text.h"

#define PADDING_X 6
#define PADDING_Y 4
#define INDENT 16
/* The room for a row's depth, in indents. */
#define DEPTH_LEVELS 3
#define MIN_NAME_DIGITS 8
#define MIN_DETAIL_WIDTH 44

struct _HlTableCell
{
  GtkWidget parent_instance;

  PangoLayout *layout;
  int digits;
  guint column;
  gboolean is_number;
  char *title;
  HlCellPaintFunc paint;
  gpointer paint_data;
  HlCellContent content;
};

G_DEFINE_FINAL_TYPE (HlTableCell, hl_table_cell, GTK_TYPE_WIDGET)

static gboolean
has_expander (const HlCellContent *content)
{
  return content->node == HL_NODE_OPEN || content->node == HL_NODE_CLOSED;
}

/* A deep tree keeps half of the cell for its names. Deeper rows start again, after their depth. */
static guint
count_levels (HlTableCell *self)
{
  return MAX (gtk_widget_get_width (GTK_WIDGET (self)) / 2 / INDENT, 2 * DEPTH_LEVELS);
}

static int
get_indent (HlTableCell *self)
{
  guint depth = self->content.depth, n_levels = count_levels (self);

  return INDENT
         * (int)(depth < n_levels ? depth
                                  : DEPTH_LEVELS + (depth - n_levels) % (n_levels - DEPTH_LEVELS));
}

static GdkRGBA
to_rgba (HlColor color)
{
  return (GdkRGBA){ color.red, color.green, color.blue, color.alpha };
}

static void
fill_rounded (GtkSnapshot *snapshot, const graphene_rect_t *area, HlColor color)
{
  GdkRGBA rgba = to_rgba (color);
  GskRoundedRect outline;

  gtk_snapshot_push_rounded_clip (
      snapshot, gsk_rounded_rect_init_from_rect (
                    &outline, area, MIN (3, MIN (area->size.width, area->size.height) / 2)));
  gtk_snapshot_append_color (snapshot, &rgba, area);
  gtk_snapshot_pop (snapshot);
}

/* Gives the width that TEXT takes within ROOM. */
static int
set_text (HlTableCell *self, const char *text, int room, gboolean bold, gboolean small)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  int width;

  if (self->is_number)
    pango_attr_list_insert (attributes, pango_attr_font_features_new ("tnum"));
  if (bold)
    pango_attr_list_insert (attributes, pango_attr_weight_new (PANGO_WEIGHT_BOLD));
  if (small)
    pango_attr_list_insert (attributes, pango_attr_scale_new (0.85));
  pango_layout_set_attributes (self->layout, attributes);
  pango_layout_set_width (self->layout, MAX (room, 1) * PANGO_SCALE);
  pango_layout_set_text (self->layout, text, -1);
  pango_layout_get_pixel_size (self->layout, &width, NULL);
  return width;
}

static void
show_text (HlTableCell *self, GtkSnapshot *snapshot, int x, HlColor color)
{
  GdkRGBA rgba = to_rgba (color);
  int height;

  pango_layout_get_pixel_size (self->layout, NULL, &height);
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (
      snapshot,
      &GRAPHENE_POINT_INIT (x, (int)((gtk_widget_get_height (GTK_WIDGET (self)) - height) / 2)));
  gtk_snapshot_append_layout (snapshot, self->layout, &rgba);
  gtk_snapshot_restore (snapshot);
}

static void
snapshot_number (HlTableCell *self, GtkSnapshot *snapshot, const HlPalette *palette, HlColor color)
{
  const HlCellContent *content = &self->content;
  int width = gtk_widget_get_width (GTK_WIDGET (self));
  int height = gtk_widget_get_height (GTK_WIDGET (self));
  int end = width - PADDING_X;
  int text_width = set_text (self, content->text, end, content->is_bold, FALSE);
  graphene_rect_t bar = GRAPHENE_RECT_INIT (PADDING_X, height - HL_CELL_BAR_HEIGHT - 1,
                                            end - PADDING_X, HL_CELL_BAR_HEIGHT);
  float length = roundf (MIN (fabs (content->bar), 1) * bar.size.width);

  if (length >= 1)
    {
      fill_rounded (snapshot, &bar, hl_cell_get_track_color (palette));
      bar.size.width = length;
      fill_rounded (snapshot, &bar, hl_cell_get_bar_color (content, palette));
    }
  show_text (self, snapshot, end - text_width, color);
}

static void
snapshot_expander (HlTableCell *self, GtkSnapshot *snapshot, HlColor color)
{
  int height = gtk_widget_get_height (GTK_WIDGET (self));
  cairo_t *cr = gtk_snapshot_append_cairo (
      snapshot, &GRAPHENE_RECT_INIT (get_indent (self), 0, PADDING_X + INDENT, height));

  cairo_translate (cr, get_indent (self) + PADDING_X + 5, height / 2.0);
  if (self->content.node == HL_NODE_OPEN)
    cairo_rotate (cr, G_PI_2);
  cairo_move_to (cr, -2, -4);
  cairo_line_to (cr, 2, 0);
  cairo_line_to (cr, -2, 4);
  hl_draw_set_color (cr, color);
  cairo_set_line_width (cr, 1.8);
  cairo_set_line_cap (cr, CAIRO_LINE_CAP_ROUND);
  cairo_stroke (cr);
  cairo_destroy (cr);
}

static void
snapshot_name (HlTableCell *self, GtkSnapshot *snapshot, const HlPalette *palette, HlColor color)
{
  const HlCellContent *content = &self->content;
  int height = gtk_widget_get_height (GTK_WIDGET (self));
  int start = PADDING_X + get_indent (self) + (content->node != HL_NODE_NONE ? INDENT : 0);
  int x = start;
  int end = gtk_widget_get_width (GTK_WIDGET (self)) - 2;
  g_autofree char *text = NULL;

  if (has_expander (content))
    snapshot_expander (self, snapshot, color);
  if (content->depth >= count_levels (self))
    {
      g_autofree char *depth = g_strdup_printf ("%u", content->depth);

      set_text (self, depth, DEPTH_LEVELS * INDENT, FALSE, TRUE);
      show_text (self, snapshot, PADDING_X, palette->dim_text);
    }
  if (content->badge != NULL)
    {
      int width = set_text (self, content->badge, (end - x) / 2, FALSE, TRUE) + 8;

      end -= width;
      fill_rounded (snapshot, &GRAPHENE_RECT_INIT (end, 4, width, height - 8),
                    hl_color_with_alpha (palette->text, 0.12));
      show_text (self, snapshot, end + 4, palette->text);
      end -= 4;
    }

  if (content->keeps_end)
    pango_layout_set_ellipsize (self->layout, PANGO_ELLIPSIZE_START);
  set_text (self, "", end - x, content->is_bold, FALSE);
  text = content->is_name
             ? hl_draw_fit_name (self->layout, content->text, end - x, HL_NAME_DROP_CLASS)
             : g_strdup (content->text);
  x += set_text (self, text, end - x, content->is_bold, FALSE);
  show_text (self, snapshot, start, color);
  pango_layout_set_ellipsize (self->layout, PANGO_ELLIPSIZE_END);

  x += PADDING_X;
  if (content->detail != NULL && end - x >= MIN_DETAIL_WIDTH)
    {
      set_text (self, content->detail, end - x, FALSE, TRUE);
      show_text (self, snapshot, x, palette->dim_text);
    }
}

static void
hl_table_cell_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  HlTableCell *self = HL_TABLE_CELL (widget);
  const HlPalette *palette = hl_theme_get_palette ();

  if (self->content.is_painted)
    {
      cairo_t *cr = gtk_snapshot_append_cairo (
          snapshot, &GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget),
                                         gtk_widget_get_height (widget)));

      self->paint (self, cr, self->paint_data);
      cairo_destroy (cr);
    }
  else if (self->content.text != NULL)
    (self->is_number ? snapshot_number : snapshot_name) (
        self, snapshot, palette, self->content.is_dim ? palette->dim_text : palette->text);
}

static void
hl_table_cell_measure (GtkWidget *widget,
                       GtkOrientation orientation,
                       int for_size,
                       int *minimum,
                       int *natural,
                       int *minimum_baseline,
                       int *natural_baseline)
{
  HlTableCell *self = HL_TABLE_CELL (widget);
  PangoFontMetrics *metrics
      = pango_context_get_metrics (pango_layout_get_context (self->layout), NULL, NULL);

  if (orientation == GTK_ORIENTATION_VERTICAL)
    *minimum = PANGO_PIXELS_CEIL (pango_font_metrics_get_ascent (metrics)
                                  + pango_font_metrics_get_descent (metrics))
               + 2 * PADDING_Y;
  else
    *minimum = PANGO_PIXELS_CEIL (pango_font_metrics_get_approximate_digit_width (metrics)
                                  * (self->digits > 0 ? self->digits : MIN_NAME_DIGITS))
               + PADDING_X;
  *natural = *minimum;
  pango_font_metrics_unref (metrics);
}

static void
hl_table_cell_finalize (GObject *object)
{
  HlTableCell *self = HL_TABLE_CELL (object);

  g_object_unref (self->layout);
  g_free (self->title);
  hl_cell_content_clear (&self->content);
  G_OBJECT_CLASS (hl_table_cell_parent_class)->finalize (object);
}

static void
hl_table_cell_class_init (HlTableCellClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = hl_table_cell_finalize;
  GTK_WIDGET_CLASS (klass)->measure = hl_table_cell_measure;
  GTK_WIDGET_CLASS (klass)->snapshot = hl_table_cell_snapshot;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_LABEL);
}

static void
hl_table_cell_init (HlTableCell *self)
{
}

GtkWidget *
hl_table_cell_new (PangoLayout *layout,
                   const HlTableColumn *column,
                   HlCellPaintFunc paint,
                   gpointer data)
{
  HlTableCell *self = g_object_new (HL_TYPE_TABLE_CELL, NULL);

  self->layout = g_object_ref (layout);
  self->column = column->id;
  self->digits = column->digits;
  self->is_number = column->digits > 0 && !column->is_text;
  self->title = g_strdup (column->title);
  self->paint = paint;
  self->paint_data = data;
  return GTK_WIDGET (self);
}

guint
hl_table_cell_get_column (HlTableCell *self)
{
  return self->column;
}

gboolean
hl_table_cell_is_on_expander (HlTableCell *self, double x)
{
  return has_expander (&self->content) && x >= get_indent (self)
         && x < get_indent (self) + PADDING_X + INDENT;
}

static char *
take_line (char *text)
{
  g_autofree char *taken = text;

  return taken != NULL ? hl_plain_line (taken) : NULL;
}

void
hl_table_cell_set_content (HlTableCell *self, const HlCellContent *content)
{
  g_autofree char *spoken = NULL;

  hl_cell_content_clear (&self->content);
  self->content = *content;
  self->content.text = take_line (content->text);
  self->content.detail = take_line (content->detail);

  spoken = hl_table_cell_describe (self);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, spoken, -1);
  if (has_expander (content))
    gtk_accessible_update_state (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_STATE_EXPANDED,
                                 content->node == HL_NODE_OPEN, -1);
  else
    gtk_accessible_reset_state (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_STATE_EXPANDED);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

const HlCellContent *
hl_table_cell_get_content (HlTableCell *self)
{
  return &self->content;
}

char *
hl_table_cell_describe (HlTableCell *self)
{
  if (self->is_number && self->content.text != NULL)
    return g_strjoin (" ", self->title, self->content.text, NULL);
  return g_strjoin (", ", self->content.text, self->content.badge, NULL);
}
