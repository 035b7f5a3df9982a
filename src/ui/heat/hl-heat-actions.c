#include "ui/heat/hl-heat-view-private.h"

#include <glib/gi18n.h>

#include "report/hl-format.h"

typedef struct
{
  char *text;
  guint32 n_rows;
  gboolean is_cut;
} Copy;

/* The table's row at the cursor. HL_NONE also while the grid is about to be replaced by one with
 * other function indexes. */
static guint32
get_row (HlHeatView *self)
{
  gint64 row = hl_heat_canvas_get_cursor (self->canvas).row;

  if (self->grid == NULL || row < 0 || row >= self->grid->n_rows
      || !hl_projections_share_functions (self->grid->table->projection,
                                          hl_view_get_projection (HL_VIEW (self))))
    return HL_NONE;
  return self->grid->rows[row];
}

static guint32
get_column (HlHeatView *self)
{
  gint64 column = hl_heat_canvas_get_cursor (self->canvas).column;

  if (self->grid == NULL || column < 0 || column >= self->grid->n_columns)
    return HL_NONE;
  return self->grid->columns[column];
}

static guint32
get_function (HlHeatView *self)
{
  guint32 row = get_row (self);

  return row != HL_NONE ? self->grid->table->rows[row].function : HL_NONE;
}

static gboolean
can_look_inside (HlHeatView *self)
{
  g_auto (HlHeatQuery) inside = HL_HEAT_QUERY_INIT;

  return get_row (self) != HL_NONE
         && hl_heat_table_drill (self->grid->table, get_row (self), &inside);
}

static void
look_inside (GtkWidget *widget, const char *name, GVariant *parameter)
{
  HlHeatView *self = (HlHeatView *)widget;
  guint32 position = (guint32)hl_heat_canvas_get_cursor (self->canvas).row;
  g_auto (HlHeatLabel) label = { 0 };
  HlHeatQuery inside;

  /* A second request before the new level is shown would enter the same row twice. */
  if (get_row (self) == HL_NONE || self->row_to_show != HL_NONE
      || !hl_heat_table_drill (self->grid->table, get_row (self), &inside))
    return;

  label = hl_heat_label_row (self->grid, position, TRUE);
  self->row_to_show = 0;
  hl_heat_path_bar_enter (self->path_bar, &inside, label.title, position);
}

static void
go_to_depth (HlHeatView *self, guint depth)
{
  if (depth >= hl_heat_path_bar_get_depth (self->path_bar))
    return;
  self->row_to_show = hl_heat_path_bar_leave (self->path_bar, depth);
  gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
}

static void
go_to (GtkWidget *widget, const char *name, GVariant *parameter)
{
  go_to_depth ((HlHeatView *)widget, g_variant_get_uint32 (parameter));
}

static void
go_up (GtkWidget *widget, const char *name, GVariant *parameter)
{
  HlHeatView *self = (HlHeatView *)widget;

  go_to_depth (self, hl_heat_path_bar_get_depth (self->path_bar) - 1);
}

/* Doing it again shows all columns. */
static void
filter_column (GtkWidget *widget, const char *name, GVariant *parameter)
{
  HlHeatView *self = (HlHeatView *)widget;
  HlSelection *selection = hl_view_get_selection (HL_VIEW (self));
  g_auto (HlFilter) filter = HL_FILTER_INIT;
  const HlEvent *event;

  hl_filter_copy (&filter, &hl_selection_get_view_options (selection)->filter);
  if (get_column (self) == HL_NONE)
    return;
  event = self->grid->table->columns[get_column (self)].event;
  if (event != NULL)
    gtk_widget_activate_action (widget, "win.event", "s", event->name);
  else if (hl_heat_table_toggle_column (self->grid->table, get_column (self), &filter))
    hl_selection_set_filter (selection, &filter);
}

static void
sort (GtkWidget *widget, const char *name, GVariant *parameter)
{
  HlHeatView *self = (HlHeatView *)widget;
  gint64 at = hl_heat_canvas_get_cursor (self->canvas).column;
  HlHeatSort order = at == HL_HEAT_NAME    ? HL_HEAT_SORT_NAME
                     : at == HL_HEAT_TOTAL ? HL_HEAT_SORT_TOTAL
                                           : HL_HEAT_SORT_COLUMN;
  const HlHeatArrangement *shown;

  if (self->grid == NULL || (at >= 0 && get_column (self) == HL_NONE))
    return;
  shown = &self->grid->arrangement;
  hl_heat_view_set_sort (self, order, get_column (self),
                         shown->sort == order && !shown->reversed
                             && (at < 0 || shown->sort_column == get_column (self)));
}

static void
sort_by_imbalance (GtkWidget *widget, const char *name, GVariant *parameter)
{
  HlHeatView *self = (HlHeatView *)widget;

  hl_heat_view_set_sort (
      self, self->sort != HL_HEAT_SORT_IMBALANCE ? HL_HEAT_SORT_IMBALANCE : HL_HEAT_SORT_NATURAL, 0,
      FALSE);
}

static void
show_source (GtkWidget *widget, const char *name, GVariant *parameter)
{
  HlHeatView *self = (HlHeatView *)widget;
  HlPlace place = { .address = HL_NO_ADDRESS };
  const HlHeatRow *row;
  gboolean has_line;

  if (get_function (self) == HL_NONE)
    return;
  row = &self->grid->table->rows[get_row (self)];
  has_line = self->grid->table->query.by == HL_HEAT_BY_LINE && !row->is_other;
  place.file = row->name;
  place.line = (guint32)row->position;
  hl_selection_reveal (hl_view_get_selection (HL_VIEW (self)), row->function,
                       has_line ? &place : NULL);
}

static void
select_spot (GtkWidget *widget, const char *name, GVariant *parameter)
{
  HlHeatView *self = (HlHeatView *)widget;

  if (hl_heat_canvas_get_cursor (self->canvas).row == HL_HEAT_HEADER)
    sort (widget, name, parameter);
  else if (get_function (self) != HL_NONE)
    hl_selection_select (hl_view_get_selection (HL_VIEW (self)), get_function (self));
}

static void
activate_spot (GtkWidget *widget, const char *name, GVariant *parameter)
{
  HlHeatView *self = (HlHeatView *)widget;
  HlHeatSpot cursor = hl_heat_canvas_get_cursor (self->canvas);

  if (cursor.row >= 0 || cursor.column < 0)
    select_spot (widget, name, parameter);

  if (cursor.column >= 0)
    filter_column (widget, name, parameter);
  else if (can_look_inside (self))
    look_inside (widget, name, parameter);
  else if (self->grid != NULL && self->grid->table->query.by == HL_HEAT_BY_LINE)
    show_source (widget, name, parameter);
}

static void
free_copy (gpointer data)
{
  g_free (((Copy *)data)->text);
  g_free (data);
}

static gpointer
write_copy (gpointer input, GCancellable *cancellable, GError **error)
{
  const HlHeatGrid *grid = input;
  GString *text = g_string_new (NULL);
  Copy *copy = g_new (Copy, 1);

  copy->n_rows = hl_heat_write_tsv (grid, text);
  copy->is_cut = copy->n_rows < grid->n_rows;
  copy->text = g_string_free (text, FALSE);
  return copy;
}

static void
offer_copy (gpointer owner, gpointer result, const GError *error)
{
  Copy *copy = result;
  g_autofree char *count = hl_format_count (copy->n_rows);
  g_autofree char *message = g_strdup_printf (
      copy->is_cut ? ngettext ("Copied the top %s row", "Copied the top %s rows", copy->n_rows)
                   : ngettext ("Copied %s row", "Copied %s rows", copy->n_rows),
      count);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (owner), copy->text);
  gtk_widget_activate_action (owner, "win.toast", "s", message);
  free_copy (copy);
}

static void
copy_table (GtkWidget *widget, const char *name, GVariant *parameter)
{
  static const HlJobKind kind
      = { write_copy, offer_copy, (GDestroyNotify)hl_heat_grid_unref, free_copy };
  HlHeatView *self = (HlHeatView *)widget;

  if (self->grid != NULL)
    hl_job_start (&self->copy_job, &kind, self, hl_heat_grid_ref (self->grid));
}

static void
show_options (GtkWidget *widget, const char *name, GVariant *parameter)
{
  hl_heat_toolbar_show_options (((HlHeatView *)widget)->toolbar);
}

void
hl_heat_view_update_actions (HlHeatView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  gtk_widget_action_set_enabled (widget, "heat.look-inside", can_look_inside (self));
  gtk_widget_action_set_enabled (widget, "heat.show-source", get_function (self) != HL_NONE);
  gtk_widget_action_set_enabled (widget, "heat.filter-column", get_column (self) != HL_NONE);
}

void
hl_heat_view_install_actions (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "heat.select", NULL, select_spot);
  gtk_widget_class_install_action (widget_class, "heat.activate", NULL, activate_spot);
  gtk_widget_class_install_action (widget_class, "heat.look-inside", NULL, look_inside);
  gtk_widget_class_install_action (widget_class, "heat.go-up", NULL, go_up);
  gtk_widget_class_install_action (widget_class, "heat.go-to", "u", go_to);
  gtk_widget_class_install_action (widget_class, "heat.filter-column", NULL, filter_column);
  gtk_widget_class_install_action (widget_class, "heat.sort", NULL, sort);
  gtk_widget_class_install_action (widget_class, "heat.sort-by-imbalance", NULL, sort_by_imbalance);
  gtk_widget_class_install_action (widget_class, "heat.show-source", NULL, show_source);
  gtk_widget_class_install_action (widget_class, "heat.copy", NULL, copy_table);
  gtk_widget_class_install_action (widget_class, "heat.show-options", NULL, show_options);

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "heat.copy",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Up, GDK_ALT_MASK, "heat.go-up", NULL);
}

void
hl_heat_view_set_sort (HlHeatView *self, HlHeatSort sort, guint32 column, gboolean reversed)
{
  self->sort = sort;
  self->sort_column = column;
  self->is_reversed = reversed;
  hl_view_queue_update (HL_VIEW (self), HL_CHANGE_PROJECTION);
}
