#include "ui/widgets/hl-table.h"

#include "ui/widgets/hl-blank-model.h"
#include "ui/widgets/hl-table-columns.h"
#include "base/hl-plain-text.h"

/* GTK builds all of its row widgets at once, which would hold up a frame. So a long model starts
 * with what fills a screen, and grows. */
#define ROWS_PER_FRAME 32
#define MOST_ROW_WIDGETS 200
/* Rows that nobody can see yet wait for this long, so that the other views come first. */
#define GROWTH_DELAY (200 * G_TIME_SPAN_MILLISECOND)

struct _HlTable
{
  AdwBin parent_instance;

  GtkScrolledWindow *scroller;
  GtkColumnView *view;
  GtkLabel *placeholder;
  GtkWidget *menu; /* a popover, once it was needed */
  GMenuModel *menu_model;

  const HlTableSource *source;
  gpointer owner;
  HlBlankModel *model;
  GtkSingleSelection *selection;
  PangoLayout *layout;
  GHashTable *items; /* HlTableCell to GtkListItem, for those that are bound */
  HlTableColumns *columns;
  guint n_rows;
  guint first_column;
  guint wanted_row; /* to scroll to, once rows have a height */
  guint scroll_tick;
  guint scroll_source;
  guint late_row;     /* to select, once the model has grown that far */
  guint rest_tick;    /* while the model has only the first rows */
  gint64 first_drawn; /* the time of the frame with the first rows, or 0 */
  gboolean is_updating;
  gboolean is_showing;  /* cells are filled once, at the end */
  gboolean wants_focus; /* once it has rows */
};

G_DEFINE_FINAL_TYPE (HlTable, hl_table, ADW_TYPE_BIN)

/* The list inside the column view, which has the actions that scroll. */
static GtkWidget *
get_list (HlTable *self)
{
  GtkWidget *child = gtk_widget_get_first_child (GTK_WIDGET (self->view));

  while (child != NULL && !GTK_IS_LIST_VIEW (child))
    child = gtk_widget_get_next_sibling (child);
  return child;
}

static guint
get_row (HlTable *self, GtkWidget *cell)
{
  GtkListItem *item = g_hash_table_lookup (self->items, cell);
  guint row = item != NULL ? gtk_list_item_get_position (item) : HL_NONE;

  return row < self->n_rows ? row : HL_NONE;
}

static guint
get_row_at (HlTable *self, double x, double y)
{
  return get_row (self, gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT));
}

/* COLUMN may be HL_NONE for any. */
static GtkWidget *
find_cell (HlTable *self, guint row, guint column)
{
  GHashTableIter iter;
  gpointer cell;

  g_hash_table_iter_init (&iter, self->items);
  while (row != HL_NONE && g_hash_table_iter_next (&iter, &cell, NULL))
    if (get_row (self, cell) == row
        && (column == HL_NONE || hl_table_cell_get_column (cell) == column))
      return cell;
  return NULL;
}

static void
fill_cell (gpointer cell, gpointer item, gpointer table)
{
  HlTable *self = table;
  HlCellContent content = { 0 };
  guint row = get_row (self, cell);

  if (row != HL_NONE)
    self->source->fill (self->owner, row, hl_table_cell_get_column (cell), &content);
  hl_table_cell_set_content (cell, &content);
}

static void
paint_cell (HlTableCell *cell, cairo_t *cr, gpointer table)
{
  HlTable *self = table;
  guint row = get_row (self, GTK_WIDGET (cell));

  if (row != HL_NONE)
    self->source->paint (self->owner, row, GTK_WIDGET (cell), cr);
}

static void
on_setup (HlTable *self, GtkListItem *item, GtkListItemFactory *factory)
{
  gtk_list_item_set_child (
      item,
      hl_table_cell_new (self->layout, hl_table_column_of_factory (factory), paint_cell, self));
}

/* NULL for a cell that is in no row. */
static GtkWidget *
get_row_widget (HlTable *self, GtkWidget *cell)
{
  GtkWidget *list = get_list (self);

  while (cell != NULL && gtk_widget_get_parent (cell) != list)
    cell = gtk_widget_get_parent (cell);
  return cell;
}

/* The keyboard is on whole rows, which a screen reader would otherwise find nameless. */
static void
label_by_cells (GtkWidget *row)
{
  g_autoptr (GString) label = g_string_new (NULL);

  for (GtkWidget *slot = gtk_widget_get_first_child (row); slot != NULL;
       slot = gtk_widget_get_next_sibling (slot))
    {
      GtkWidget *cell = gtk_widget_get_first_child (slot);
      g_autofree char *words = cell != NULL ? hl_table_cell_describe (HL_TABLE_CELL (cell)) : NULL;

      if (words != NULL && *words != '\0')
        g_string_append_printf (label, label->len > 0 ? ", %s" : "%s", words);
    }
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL, label->str,
                                  -1);
}

static void
on_bind (HlTable *self, GtkListItem *item)
{
  GtkWidget *cell = gtk_list_item_get_child (item);
  GtkWidget *row = get_row_widget (self, cell);

  g_hash_table_insert (self->items, cell, item);
  if (self->is_showing)
    return;
  fill_cell (cell, item, self);
  if (row != NULL && gtk_widget_get_parent (cell) == gtk_widget_get_last_child (row))
    label_by_cells (row);
}

static void
on_unbind (HlTable *self, GtkListItem *item)
{
  g_hash_table_remove (self->items, gtk_list_item_get_child (item));
}

static void
on_sorter_changed (HlTable *self)
{
  guint column;
  gboolean reversed;

  if (!self->is_updating && hl_table_columns_get_sort (self->columns, &column, &reversed))
    self->source->sort (self->owner, column, reversed);
}

static GtkListItemFactory *
make_factory (gpointer table)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();

  g_signal_connect_swapped (factory, "setup", G_CALLBACK (on_setup), table);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (on_bind), table);
  g_signal_connect_swapped (factory, "unbind", G_CALLBACK (on_unbind), table);
  return factory;
}

static void
on_selected (HlTable *self)
{
  guint row = gtk_single_selection_get_selected (self->selection);

  if (self->is_updating || row >= self->n_rows)
    return;
  self->late_row = HL_NONE;
  if (self->source->selected != NULL)
    self->source->selected (self->owner, row);
}

static void
on_activate (HlTable *self, guint row)
{
  if (row < self->n_rows)
    self->source->activated (self->owner, row);
}

static void
show_menu (HlTable *self, const GdkRectangle *target)
{
  if (self->menu_model == NULL)
    return;
  if (self->menu == NULL)
    {
      self->menu = gtk_popover_menu_new_from_model (self->menu_model);
      gtk_popover_set_has_arrow (GTK_POPOVER (self->menu), FALSE);
      gtk_widget_set_halign (self->menu, GTK_ALIGN_START);
      gtk_widget_set_parent (self->menu, GTK_WIDGET (self));
    }
  gtk_popover_set_pointing_to (GTK_POPOVER (self->menu), target);
  gtk_popover_popup (GTK_POPOVER (self->menu));
}

static void
on_menu_key (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlTable *self = HL_TABLE (widget);
  GtkWidget *cell = find_cell (self, gtk_single_selection_get_selected (self->selection), HL_NONE);
  graphene_rect_t bounds;

  if (cell != NULL && gtk_widget_compute_bounds (cell, widget, &bounds))
    show_menu (self, &(GdkRectangle){ 24,
                                      CLAMP (bounds.origin.y + bounds.size.height, 0,
                                             gtk_widget_get_height (widget) - 1),
                                      1, 1 });
}

static void
on_secondary_pressed (HlTable *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  guint row = get_row_at (self, x, y);

  if (row == HL_NONE || self->menu_model == NULL)
    return;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_single_selection_set_selected (self->selection, row);
  show_menu (self, &(GdkRectangle){ x, y, 1, 1 });
}

/* A click anywhere toggles a bold node, which is only a heading. */
static void
on_released (HlTable *self, int n_presses, double x, double y)
{
  guint row = get_row_at (self, x, y);
  GtkWidget *cell = self->source->toggle != NULL ? find_cell (self, row, self->first_column) : NULL;
  const HlCellContent *content
      = cell != NULL ? hl_table_cell_get_content (HL_TABLE_CELL (cell)) : NULL;

  if (content != NULL && content->node >= HL_NODE_CLOSED
      && gtk_widget_translate_coordinates (GTK_WIDGET (self), cell, x, y, &x, &y)
      && (content->is_bold || hl_table_cell_is_on_expander (HL_TABLE_CELL (cell), x)))
    self->source->toggle (self->owner, row);
}

static HlCellContent
get_node (HlTable *self, guint row)
{
  HlCellContent content = { 0 };

  self->source->fill (self->owner, row, self->first_column, &content);
  hl_cell_content_clear (&content);
  return content;
}

/* Right opens a node or enters it, and Left closes it or goes to its parent. */
static gboolean
on_key (HlTable *self, guint key, guint code, GdkModifierType state)
{
  guint row = gtk_single_selection_get_selected (self->selection), next = row;
  HlCellContent node;

  if ((key != GDK_KEY_Left && key != GDK_KEY_Right) || self->source->toggle == NULL
      || row >= self->n_rows || (state & gtk_accelerator_get_default_mod_mask ()) != 0
      || (node = get_node (self, row)).node == HL_NODE_NONE)
    return FALSE;

  if (node.node == (key == GDK_KEY_Left ? HL_NODE_OPEN : HL_NODE_CLOSED))
    self->source->toggle (self->owner, row);
  else if (key == GDK_KEY_Right)
    next += node.node == HL_NODE_OPEN && row + 1 < self->n_rows;
  else if (node.depth > 0)
    while (next > 0 && get_node (self, next).depth >= node.depth)
      next--;
  if (next != row)
    {
      hl_table_scroll_to (self, next);
      gtk_single_selection_set_selected (self->selection, next);
    }
  return TRUE;
}

static gboolean
hl_table_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_key, GtkTooltip *tooltip)
{
  HlTable *self = HL_TABLE (widget);
  gboolean is_covered = self->menu != NULL && gtk_widget_get_visible (self->menu);
  GtkWidget *cell = gtk_widget_pick (widget, x, y, GTK_PICK_DEFAULT);
  guint row = is_covered ? HL_NONE : get_row (self, cell);
  g_autofree char *text = row != HL_NONE ? self->source->describe (
                              self->owner, row, hl_table_cell_get_column (HL_TABLE_CELL (cell)))
                                         : NULL;
  g_autofree char *lines = text != NULL ? hl_plain_lines (text) : NULL;

  gtk_tooltip_set_text (tooltip, lines);
  return lines != NULL;
}

static gboolean
focus_selected_row (HlTable *self)
{
  GtkWidget *row = get_row_widget (
      self, find_cell (self, gtk_single_selection_get_selected (self->selection), HL_NONE));

  return (row != NULL && gtk_widget_grab_focus (row))
         || (self->n_rows > 0
             && gtk_widget_child_focus (GTK_WIDGET (self->view), GTK_DIR_TAB_FORWARD));
}

/* The table is one stop of the Tab key, which GTK would lead through every row. */
static gboolean
hl_table_focus (GtkWidget *widget, GtkDirectionType direction)
{
  if (direction != GTK_DIR_TAB_FORWARD && direction != GTK_DIR_TAB_BACKWARD)
    return GTK_WIDGET_CLASS (hl_table_parent_class)->focus (widget, direction);
  return gtk_widget_get_focus_child (widget) == NULL && focus_selected_row (HL_TABLE (widget));
}

static guint
count_listed (HlTable *self)
{
  return g_list_model_get_n_items (G_LIST_MODEL (self->model));
}

static gboolean
scroll_again (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  HlTable *self = HL_TABLE (widget);

  self->scroll_tick = 0;
  if (gtk_widget_get_mapped (widget))
    hl_table_scroll_to (self, self->wanted_row);
  return G_SOURCE_REMOVE;
}

/* A long jump fills every row widget anew, so it does not share a round with the drawing. */
static gboolean
scroll (gpointer data)
{
  HlTable *self = data;
  GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view));

  self->scroll_source = 0;
  if (self->wanted_row >= self->n_rows)
    return G_SOURCE_REMOVE;
  /* A list that has not been laid out takes its rows to have no height. */
  if (!gtk_widget_get_mapped (data) || gtk_adjustment_get_page_size (adjustment) == 0
      || self->wanted_row >= count_listed (self))
    {
      if (self->scroll_tick == 0)
        self->scroll_tick = gtk_widget_add_tick_callback (data, scroll_again, NULL, NULL);
      return G_SOURCE_REMOVE;
    }
  gtk_widget_activate_action (get_list (self), "list.scroll-to-item", "u", self->wanted_row);
  /* The arrow keys go on from the focused row, not from the selected one. */
  if (self->wanted_row == gtk_single_selection_get_selected (self->selection)
      && (self->wants_focus
          || (gtk_widget_get_state_flags (data) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0))
    focus_selected_row (self);
  self->wants_focus = FALSE;
  return G_SOURCE_REMOVE;
}

static void
list_rows (HlTable *self, guint n_rows)
{
  hl_blank_model_resize (self->model, n_rows);
  if (self->late_row < n_rows)
    hl_table_select (self, self->late_row);
}

static void
stop_growing (HlTable *self)
{
  if (self->rest_tick != 0)
    gtk_widget_remove_tick_callback (GTK_WIDGET (self), self->rest_tick);
  self->rest_tick = 0;
}

static void
add_the_rest (HlTable *self)
{
  stop_growing (self);
  list_rows (self, self->n_rows);
}

static gboolean
lacks_rows (HlTable *self)
{
  GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view));

  return self->late_row != HL_NONE
         || (self->wanted_row != HL_NONE && self->wanted_row >= count_listed (self))
         || gtk_adjustment_get_value (adjustment) + gtk_adjustment_get_page_size (adjustment)
                >= gtk_adjustment_get_upper (adjustment);
}

static gboolean
add_more_when_drawn (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  HlTable *self = HL_TABLE (widget);
  guint more = count_listed (self) + ROWS_PER_FRAME;
  gint64 now = gdk_frame_clock_get_frame_time (clock);

  if (self->first_drawn == 0)
    self->first_drawn = now;
  else if (now - self->first_drawn < GROWTH_DELAY && !lacks_rows (self))
    return G_SOURCE_CONTINUE;
  else if (more >= MIN (self->n_rows, MOST_ROW_WIDGETS))
    add_the_rest (self);
  else
    list_rows (self, more);
  return G_SOURCE_CONTINUE;
}

static void
resize_model (HlTable *self)
{
  GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view));
  guint first_rows = MAX (count_listed (self), ROWS_PER_FRAME);

  if (gtk_adjustment_get_value (adjustment) * count_listed (self)
      > gtk_adjustment_get_upper (adjustment) * self->n_rows)
    hl_table_rewind (self);
  if (self->n_rows <= first_rows || first_rows >= MOST_ROW_WIDGETS)
    add_the_rest (self);
  else if (self->rest_tick == 0 || count_listed (self) < first_rows)
    {
      stop_growing (self);
      list_rows (self, first_rows);
      self->first_drawn = 0;
      self->rest_tick
          = gtk_widget_add_tick_callback (GTK_WIDGET (self), add_more_when_drawn, NULL, NULL);
    }
}

/* Row widgets are as slow to take down as to build, so an empty table hides them for later. */
static void
set_empty (HlTable *self, gboolean is_empty)
{
  GtkWidget *list = get_list (self);

  if (is_empty)
    {
      /* GTK 4.8 leaks a page that was hidden with the focus if a part of it is then hidden too. */
      if (gtk_widget_get_focus_child (list) != NULL)
        gtk_root_set_focus (gtk_widget_get_root (list), NULL);
      stop_growing (self);
      hl_table_select (self, HL_NONE);
    }
  else if (!gtk_widget_get_visible (list))
    hl_table_rewind (self);
  gtk_widget_set_visible (list, !is_empty);
  gtk_widget_set_visible (GTK_WIDGET (self->placeholder), is_empty);
  gtk_widget_set_can_target (GTK_WIDGET (self->scroller), !is_empty);
  gtk_scrolled_window_set_policy (self->scroller, GTK_POLICY_AUTOMATIC,
                                  is_empty ? GTK_POLICY_EXTERNAL : GTK_POLICY_AUTOMATIC);
}

static void
hl_table_dispose (GObject *object)
{
  HlTable *self = HL_TABLE (object);

  self->is_updating = TRUE;
  self->n_rows = 0;
  g_clear_handle_id (&self->scroll_source, g_source_remove);
  g_clear_pointer (&self->menu, gtk_widget_unparent);
  G_OBJECT_CLASS (hl_table_parent_class)->dispose (object);
}

static void
hl_table_finalize (GObject *object)
{
  HlTable *self = HL_TABLE (object);

  g_clear_object (&self->menu_model);
  g_object_unref (self->selection);
  g_object_unref (self->layout);
  g_hash_table_unref (self->items);
  hl_table_columns_free (self->columns);
  G_OBJECT_CLASS (hl_table_parent_class)->finalize (object);
}

static void
hl_table_class_init (HlTableClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_table_dispose;
  G_OBJECT_CLASS (klass)->finalize = hl_table_finalize;
  widget_class->focus = hl_table_focus;
  widget_class->query_tooltip = hl_table_query_tooltip;

  gtk_widget_class_install_action (widget_class, "menu.popup", NULL, on_menu_key);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Menu, 0, "menu.popup", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, "menu.popup",
                                       NULL);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/heatline/Heatline/widgets/hl-table.ui");
  gtk_widget_class_bind_template_child (widget_class, HlTable, scroller);
  gtk_widget_class_bind_template_child (widget_class, HlTable, view);
  gtk_widget_class_bind_template_child (widget_class, HlTable, placeholder);
  gtk_widget_class_bind_template_callback (widget_class, on_activate);
  gtk_widget_class_bind_template_callback (widget_class, on_key);
  gtk_widget_class_bind_template_callback (widget_class, on_released);
  gtk_widget_class_bind_template_callback (widget_class, on_secondary_pressed);
}

static void
hl_table_init (HlTable *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->items = g_hash_table_new (NULL, NULL);
  self->columns = hl_table_columns_new (self->view, make_factory, self);
  self->late_row = HL_NONE;
  self->layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), NULL);
  pango_layout_set_ellipsize (self->layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_auto_dir (self->layout, FALSE);

  self->model = hl_blank_model_new ();
  self->selection = gtk_single_selection_new (G_LIST_MODEL (self->model));
  gtk_single_selection_set_autoselect (self->selection, FALSE);
  gtk_single_selection_set_can_unselect (self->selection, TRUE);
  gtk_column_view_set_model (self->view, GTK_SELECTION_MODEL (self->selection));
  g_signal_connect_swapped (self->selection, "selection-changed", G_CALLBACK (on_selected), self);
  g_signal_connect_swapped (gtk_column_view_get_sorter (self->view), "changed",
                            G_CALLBACK (on_sorter_changed), self);
}

void
hl_table_set_source (HlTable *self, const HlTableSource *source, gpointer owner, const char *label)
{
  self->source = source;
  self->owner = owner;
  gtk_column_view_set_single_click_activate (self->view, source->selected == NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->view), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  -1);
}

void
hl_table_set_menu (HlTable *self, GMenuModel *menu)
{
  g_set_object (&self->menu_model, menu);
}

void
hl_table_show (HlTable *self, guint n_rows, const HlTableColumn *columns)
{
  self->is_updating = self->is_showing = TRUE;
  self->n_rows = n_rows;
  if (columns != NULL && !hl_table_columns_are (self->columns, columns))
    {
      self->first_column = columns->id;
      hl_blank_model_resize (self->model, 0);
      hl_table_columns_set (self->columns, columns, self->source->sort != NULL);
    }
  set_empty (self, n_rows == 0);
  if (self->late_row >= n_rows)
    self->late_row = HL_NONE;
  if (n_rows > 0)
    resize_model (self);
  self->is_updating = self->is_showing = FALSE;
  if (n_rows == 0)
    return;
  g_hash_table_foreach (self->items, fill_cell, self);
  for (GtkWidget *row = gtk_widget_get_first_child (get_list (self)); row != NULL;
       row = gtk_widget_get_next_sibling (row))
    label_by_cells (row);
}

void
hl_table_set_placeholder (HlTable *self, const char *text)
{
  gtk_label_set_text (self->placeholder, text);
}

gboolean
hl_table_set_sort (HlTable *self, guint column, gboolean reversed)
{
  gboolean is_there;

  self->is_updating = TRUE;
  is_there = hl_table_columns_set_sort (self->columns, column, reversed);
  self->is_updating = FALSE;
  return is_there;
}

void
hl_table_select (HlTable *self, guint row)
{
  gboolean was_updating = self->is_updating;

  self->late_row = row >= count_listed (self) ? row : HL_NONE;
  self->is_updating = TRUE;
  gtk_single_selection_set_selected (self->selection, row);
  self->is_updating = was_updating;
}

guint
hl_table_get_selected (HlTable *self)
{
  return gtk_single_selection_get_selected (self->selection);
}

void
hl_table_scroll_to (HlTable *self, guint row)
{
  self->wanted_row = row;
  if (self->scroll_source == 0)
    self->scroll_source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, scroll, self, NULL);
}

void
hl_table_rewind (HlTable *self)
{
  if (count_listed (self) > 0)
    gtk_widget_activate_action (get_list (self), "list.scroll-to-item", "u", 0);
}

gboolean
hl_table_enter (HlTable *self)
{
  if (self->late_row < self->n_rows)
    add_the_rest (self);
  if (gtk_single_selection_get_selected (self->selection) >= self->n_rows && self->n_rows > 0)
    gtk_single_selection_set_selected (self->selection, 0);
  return focus_selected_row (self);
}

void
hl_table_enter_when_filled (HlTable *self)
{
  self->wants_focus = TRUE;
}

gboolean
hl_table_take_down_next (GtkWidget *widget)
{
  if (HL_IS_TABLE (widget) && count_listed (HL_TABLE (widget)) > 0)
    {
      hl_table_show (HL_TABLE (widget), 0, NULL);
      hl_blank_model_resize (HL_TABLE (widget)->model, 0);
      return TRUE;
    }
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (hl_table_take_down_next (child))
      return TRUE;
  return FALSE;
}
