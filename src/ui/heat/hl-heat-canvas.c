#include "ui/heat/hl-heat-canvas.h"

#include <math.h>

/* More rows or columns than any table has. */
#define FAR G_MAXINT32

struct _HlHeatCanvas
{
  HlCanvas parent_instance;

  HlHeatLayout *layout;
  GMenuModel *menu;
  guint32 function;
  HlHeatSpot cursor;
  HlHeatSpot hover;
  gboolean is_hovered;
};

G_DEFINE_FINAL_TYPE (HlHeatCanvas, hl_heat_canvas, HL_TYPE_CANVAS)

static guint cursor_moved_signal;

static HlHeatViewport
get_viewport (HlHeatCanvas *self)
{
  HlCanvas *area = HL_CANVAS (self);
  GtkWidget *widget = GTK_WIDGET (self);

  return (HlHeatViewport){
    .width = gtk_widget_get_width (widget),
    .height = gtk_widget_get_height (widget),
    .scroll_x = round (hl_canvas_get_offset (area, GTK_ORIENTATION_HORIZONTAL)),
    .scroll_y = round (hl_canvas_get_offset (area, GTK_ORIENTATION_VERTICAL)),
    .function = self->function,
    .cursor
    = gtk_widget_get_state_flags (widget) & GTK_STATE_FLAG_FOCUS_WITHIN ? &self->cursor : NULL,
    .hover = self->is_hovered ? &self->hover : NULL,
  };
}

static gboolean
find_spot (HlHeatCanvas *self, double x, double y, HlHeatSpot *spot)
{
  HlHeatViewport viewport = get_viewport (self);

  return self->layout != NULL && hl_heat_layout_find_spot (self->layout, &viewport, x, y, spot);
}

static GdkRectangle
get_rectangle (HlHeatCanvas *self, HlHeatSpot spot)
{
  HlHeatViewport viewport = get_viewport (self);
  cairo_rectangle_t box = hl_heat_layout_get_box (self->layout, &viewport, spot);

  return (GdkRectangle){ (int)box.x, (int)box.y, (int)box.width, (int)box.height };
}

static void
place_cursor (HlHeatCanvas *self, HlHeatSpot spot)
{
  const HlHeatGrid *grid = self->layout->grid;

  self->cursor.row = CLAMP (spot.row, HL_HEAT_HEADER, (gint64)hl_heat_grid_count_rows (grid) - 1);
  self->cursor.column
      = CLAMP (spot.column, HL_HEAT_NAME, (gint64)hl_heat_grid_count_columns (grid) - 1);
  hl_canvas_announce (HL_CANVAS (self), hl_heat_describe_spot (grid, self->cursor));
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit (self, cursor_moved_signal, 0);
}

static void
reveal (HlHeatCanvas *self, GtkOrientation orientation, gint64 index, double size)
{
  if (index >= 0)
    hl_canvas_reveal (HL_CANVAS (self), orientation, (double)index * size,
                      (double)(index + 1) * size);
}

void
hl_heat_canvas_move_cursor (HlHeatCanvas *self, HlHeatSpot spot)
{
  if (self->layout == NULL)
    return;
  place_cursor (self, spot);
  reveal (self, GTK_ORIENTATION_VERTICAL, self->cursor.row, self->layout->row_height);
  reveal (self, GTK_ORIENTATION_HORIZONTAL, MAX (self->cursor.column, 0),
          self->layout->column_width);
}

/* Rows, pages and columns. Only a single step up leads into the header. */
static void
move_by (GtkWidget *widget, const char *name, GVariant *parameter)
{
  HlHeatCanvas *self = HL_HEAT_CANVAS (widget);
  HlHeatSpot spot = self->cursor;
  int rows, pages, columns;
  double page;

  if (self->layout == NULL)
    return;
  g_variant_get (parameter, "(iii)", &rows, &pages, &columns);
  page = (gtk_widget_get_height (widget) - self->layout->header_height) / self->layout->row_height;
  spot.row += rows + pages * MAX ((gint64)page - 1, 1);
  spot.column += columns;
  if (pages != 0)
    spot.row = MAX (spot.row, 0);
  hl_heat_canvas_move_cursor (self, spot);
}

static void
hl_heat_canvas_ask_for_menu (HlCanvas *canvas)
{
  HlHeatCanvas *self = HL_HEAT_CANVAS (canvas);
  GdkRectangle rectangle;

  if (self->layout == NULL || self->menu == NULL)
    return;
  hl_heat_canvas_move_cursor (self, self->cursor);
  rectangle = get_rectangle (self, self->cursor);
  hl_canvas_show_menu (canvas, self->menu, &rectangle);
}

static void
hl_heat_canvas_press (HlCanvas *canvas, int n_press, double x, double y, GtkGesture *gesture)
{
  HlHeatCanvas *self = HL_HEAT_CANVAS (canvas);
  GtkWidget *widget = GTK_WIDGET (self);
  guint button = gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture));
  HlHeatSpot spot;

  if (!find_spot (self, x, y, &spot))
    return;
  place_cursor (self, spot);

  if (button == GDK_BUTTON_SECONDARY)
    hl_heat_canvas_ask_for_menu (canvas);
  else if (button != GDK_BUTTON_PRIMARY)
    return;
  else if (spot.row >= 0 && hl_heat_layout_is_on_arrow (self->layout, x))
    {
      if (n_press == 1)
        gtk_widget_activate_action (widget, "heat.look-inside", NULL);
    }
  else if (n_press == 2 && (spot.row >= 0 || spot.column >= 0))
    gtk_widget_activate_action (widget, "heat.activate", NULL);
  else
    gtk_widget_activate_action (widget, "heat.select", NULL);
}

static char *
hl_heat_canvas_describe (HlCanvas *canvas, int x, int y, gboolean by_keyboard, GdkRectangle *area)
{
  HlHeatCanvas *self = HL_HEAT_CANVAS (canvas);
  HlHeatSpot spot;

  if (!find_spot (self, x, y, &spot))
    return NULL;
  *area = get_rectangle (self, spot);
  return hl_heat_describe_spot (self->layout->grid, spot);
}

static void
hl_heat_canvas_point (HlCanvas *area, double x, double y)
{
  HlHeatCanvas *self = HL_HEAT_CANVAS (area);
  HlHeatSpot spot = { 0 };
  gboolean is_hovered = find_spot (self, x, y, &spot);

  if (is_hovered != self->is_hovered || spot.row != self->hover.row
      || spot.column != self->hover.column)
    gtk_widget_queue_draw (GTK_WIDGET (self));
  self->is_hovered = is_hovered;
  self->hover = spot;
}

static void
hl_heat_canvas_fit (HlCanvas *area, int width, int height)
{
  HlHeatCanvas *self = HL_HEAT_CANVAS (area);
  HlHeatLayout *layout = self->layout;
  double frozen;

  if (layout == NULL)
    return;

  hl_heat_layout_fit (layout, width);
  frozen = layout->name_width + layout->total_width;
  hl_canvas_configure (area, GTK_ORIENTATION_HORIZONTAL, hl_heat_layout_get_width (layout) - frozen,
                       width - frozen);
  hl_canvas_configure (area, GTK_ORIENTATION_VERTICAL,
                       hl_heat_layout_get_height (layout) - layout->header_height,
                       height - layout->header_height);
}

static void
hl_heat_canvas_paint (HlCanvas *area, cairo_t *cr, const HlPalette *palette)
{
  HlHeatCanvas *self = HL_HEAT_CANVAS (area);
  HlHeatViewport viewport = get_viewport (self);

  if (self->layout != NULL)
    hl_heat_layout_paint (self->layout, &viewport, cr, palette);
}

static void
hl_heat_canvas_dispose (GObject *object)
{
  HlHeatCanvas *self = HL_HEAT_CANVAS (object);

  g_clear_pointer (&self->layout, hl_heat_layout_free);
  g_clear_object (&self->menu);
  G_OBJECT_CLASS (hl_heat_canvas_parent_class)->dispose (object);
}

static void
add_keys (GtkWidgetClass *widget_class)
{
  static const struct
  {
    guint key;
    GdkModifierType modifiers;
    int rows, pages, columns;
  } moves[] = {
    { GDK_KEY_Up, 0, -1, 0, 0 },
    { GDK_KEY_Down, 0, 1, 0, 0 },
    { GDK_KEY_Left, 0, 0, 0, -1 },
    { GDK_KEY_Right, 0, 0, 0, 1 },
    { GDK_KEY_Page_Up, 0, 0, -1, 0 },
    { GDK_KEY_Page_Down, 0, 0, 1, 0 },
    { GDK_KEY_Home, 0, 0, 0, -FAR },
    { GDK_KEY_End, 0, 0, 0, FAR },
    { GDK_KEY_Home, GDK_CONTROL_MASK, 0, -FAR, 0 },
    { GDK_KEY_End, GDK_CONTROL_MASK, 0, FAR, 0 },
  };
  static const struct
  {
    guint key;
    GdkModifierType modifiers;
    const char *action;
  } commands[] = {
    { GDK_KEY_space, 0, "heat.select" },
    { GDK_KEY_Return, 0, "heat.activate" },
    { GDK_KEY_KP_Enter, 0, "heat.activate" },
    { GDK_KEY_Down, GDK_ALT_MASK, "heat.look-inside" },
    { GDK_KEY_BackSpace, 0, "heat.go-up" },
    { GDK_KEY_t, 0, "heat.filter-column" },
    { GDK_KEY_s, 0, "heat.sort" },
    { GDK_KEY_u, 0, "heat.sort-by-imbalance" },
    { GDK_KEY_o, 0, "heat.show-options" },
    { GDK_KEY_Return, GDK_CONTROL_MASK, "heat.show-source" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (moves); i++)
    gtk_widget_class_add_binding_action (widget_class, moves[i].key, moves[i].modifiers,
                                         "canvas.move", "(iii)", moves[i].rows, moves[i].pages,
                                         moves[i].columns);
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    gtk_widget_class_add_binding_action (widget_class, commands[i].key, commands[i].modifiers,
                                         commands[i].action, NULL);
}

static void
hl_heat_canvas_class_init (HlHeatCanvasClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  HlCanvasClass *area_class = HL_CANVAS_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_heat_canvas_dispose;
  area_class->describe = hl_heat_canvas_describe;
  area_class->press = hl_heat_canvas_press;
  area_class->ask_for_menu = hl_heat_canvas_ask_for_menu;
  area_class->fit = hl_heat_canvas_fit;
  area_class->paint = hl_heat_canvas_paint;
  area_class->point = hl_heat_canvas_point;

  cursor_moved_signal = g_signal_new ("cursor-moved", HL_TYPE_HEAT_CANVAS, G_SIGNAL_RUN_LAST, 0,
                                      NULL, NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GRID);
  gtk_widget_class_install_action (widget_class, "canvas.move", "(iii)", move_by);
  add_keys (widget_class);
}

static void
hl_heat_canvas_init (HlHeatCanvas *self)
{
  self->function = HL_NONE;
  self->cursor = (HlHeatSpot){ 0, HL_HEAT_NAME };
}

void
hl_heat_canvas_set_layout (HlHeatCanvas *self, HlHeatLayout *layout)
{
  g_autoptr (HlHeatLayout) old = g_steal_pointer (&self->layout);
  HlHeatSpot spot = self->cursor;

  self->layout = layout;
  hl_canvas_refit (HL_CANVAS (self));
  if (layout == NULL)
    return;

  if (old != NULL && spot.column >= 0 && spot.column < old->grid->n_columns)
    {
      guint32 column = hl_heat_table_find_column (
          layout->grid->table, &old->grid->table->columns[old->grid->columns[spot.column]]);

      for (guint32 i = 0; i < layout->grid->n_columns; i++)
        if (layout->grid->columns[i] == column)
          spot.column = i;
    }
  place_cursor (self, spot);
}

void
hl_heat_canvas_set_menu (HlHeatCanvas *self, GMenuModel *menu)
{
  g_set_object (&self->menu, menu);
}

static gboolean
is_row_of (const HlHeatGrid *grid, gint64 row, guint32 function)
{
  return row >= 0 && row < grid->n_rows && grid->table->rows[grid->rows[row]].function == function;
}

void
hl_heat_canvas_set_function (HlHeatCanvas *self, guint32 function, gboolean reveals)
{
  const HlHeatGrid *grid = self->layout != NULL ? self->layout->grid : NULL;

  self->function = function;
  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (!reveals || grid == NULL || function == HL_NONE
      || is_row_of (grid, self->cursor.row, function))
    return;

  for (guint32 row = 0; row < grid->n_rows; row++)
    if (is_row_of (grid, row, function))
      {
        place_cursor (self, (HlHeatSpot){ row, self->cursor.column });
        reveal (self, GTK_ORIENTATION_VERTICAL, row, self->layout->row_height);
        return;
      }
}

void
hl_heat_canvas_scroll_to_top (HlHeatCanvas *self)
{
  hl_canvas_reveal (HL_CANVAS (self), GTK_ORIENTATION_VERTICAL, 0, 0);
  if (self->layout != NULL)
    place_cursor (self, (HlHeatSpot){ MIN (self->cursor.row, 0), self->cursor.column });
}

HlHeatSpot
hl_heat_canvas_get_cursor (HlHeatCanvas *self)
{
  return self->cursor;
}
