#include "ui/stacks/hl-tree-view.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "charts/stacks/hl-tree-chart.h"
#include "model/hl-job.h"
#include "model/hl-settings.h"
#include "report/hl-format.h"
#include "report/stacks/hl-path-cells.h"
#include "report/hl-search.h"
#include "ui/stacks/hl-stack-tools.h"
#include "ui/hl-stack-menu.h"
#include "ui/widgets/hl-note-bar.h"
#include "ui/widgets/hl-table.h"

#define MAX_MATCHES 200
/* What a new tree opens by itself. */
#define LEAST_OPEN_SHARE 0.1
#define OPEN_ROWS 15

struct _HlTreeView
{
  HlView parent_instance;

  GtkBox *tools;
  GtkToggleButton *top_down_button;
  GtkToggleButton *bottom_up_button;
  GtkSearchBar *search_bar;
  GtkEditable *search_entry;
  HlTable *table;
  HlNoteBar *note;
  GMenu *row_menu;

  GSettings *settings;
  HlJob job;
  HlPathTree *tree; /* may be NULL */
  GArray *rows;
  guint32 cursor; /* a node, or HL_NONE */
};

G_DEFINE_FINAL_TYPE (HlTreeView, hl_tree_view, HL_TYPE_VIEW)

/* Whatever may open much is done on a new tree in the background, which then replaces the old. */
typedef struct
{
  HlProjection *projection;
  gboolean is_bottom_up;
  HlOpenPaths *open; /* may be NULL */
  guint32 function;  /* to follow, or HL_NONE */
  char *search;      /* may be NULL */
  gboolean short_names;
  gboolean opens_hottest;
} Request;

typedef struct
{
  HlPathTree *tree;
  guint32 cursor;
  gboolean selects; /* the user moved the cursor */
  GArray *rows;
} Result;

static void
free_request (gpointer data)
{
  Request *request = data;

  hl_projection_unref (request->projection);
  g_clear_pointer (&request->open, hl_open_paths_free);
  g_free (request->search);
  g_free (request);
}

static void
free_result (gpointer data)
{
  Result *result = data;

  hl_job_discard (result->tree, (GDestroyNotify)hl_path_tree_free);
  g_array_unref (result->rows);
  g_free (result);
}

static guint32
open_matches (const Request *request, HlPathTree *tree, GCancellable *cancellable)
{
  const HlProjection *projection = request->projection;
  g_autofree guint8 *is_wanted = g_new0 (guint8, (gsize)projection->n_functions + 1);
  g_autoptr (GArray) matches = NULL;

  for (guint32 i = 0; i < projection->n_functions; i++)
    is_wanted[i] = request->search == NULL
                       ? i == request->function
                       : hl_projection_lists (projection, i)
                             && hl_search_matches_function (
                                 request->search, &projection->functions[i], request->short_names);
  matches = hl_path_tree_open_matches (tree, is_wanted, request->search != NULL ? MAX_MATCHES : 1,
                                       cancellable);
  return matches->len > 0 ? g_array_index (matches, guint32, 0) : HL_NONE;
}

static gpointer
build_tree (gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;
  HlPathTree *tree = hl_path_tree_new (request->projection, request->is_bottom_up, HL_NONE);
  Result result = { tree, HL_NONE, request->opens_hottest || request->search != NULL };

  if (request->open != NULL)
    result.cursor = hl_path_tree_restore (tree, request->open);
  else if (request->search == NULL && !request->is_bottom_up)
    hl_path_tree_open_costliest (tree, LEAST_OPEN_SHARE, OPEN_ROWS);

  if (request->opens_hottest)
    result.cursor
        = hl_path_tree_open_hottest (tree, result.cursor != HL_NONE ? result.cursor : 0) ?: HL_NONE;
  else if (request->search != NULL || result.cursor == HL_NONE
           || hl_path_tree_get (tree, result.cursor)->function != request->function)
    result.cursor = open_matches (request, tree, cancellable);
  result.rows = hl_path_tree_list_rows (tree);
  return g_memdup2 (&result, sizeof result);
}

static const HlPathNode *
get_node (HlTreeView *self, guint row)
{
  return hl_path_tree_get (self->tree, g_array_index (self->rows, guint32, row));
}

/* FALSE while the tree is of other functions than the selection's. */
static gboolean
is_current (HlTreeView *self)
{
  const HlProjection *projection = hl_view_get_projection (HL_VIEW (self));

  return self->tree != NULL && projection != NULL
         && hl_path_tree_get_projection (self->tree)->functions == projection->functions;
}

static guint
find_cursor (HlTreeView *self)
{
  for (guint i = 0; i < self->rows->len; i++)
    if (g_array_index (self->rows, guint32, i) == self->cursor)
      return i;
  return HL_NONE;
}

static void
show_rows (HlTreeView *self)
{
  HlTableColumn columns[HL_PATH_N_COLUMNS + 1];

  hl_path_columns_list (hl_path_tree_get_projection (self->tree), columns);
  hl_table_show (self->table, self->rows->len, columns);
  hl_table_select (self->table, find_cursor (self));
}

static void
select_row (gpointer owner, guint row)
{
  HlTreeView *self = owner;

  self->cursor = g_array_index (self->rows, guint32, row);
  if (is_current (self))
    hl_selection_select (hl_view_get_selection (owner), get_node (self, row)->function);
}

static void
drop_tree (HlTreeView *self)
{
  hl_job_cancel (&self->job);
  hl_job_discard (g_steal_pointer (&self->tree), (GDestroyNotify)hl_path_tree_free);
  g_clear_pointer (&self->rows, g_array_unref);
}

static void
show_tree (gpointer owner, gpointer data, const GError *error)
{
  HlTreeView *self = owner;
  g_autofree Result *result = data;
  g_autofree char *note = hl_path_tree_get_note (result->tree);
  guint row;

  if (self->rows != NULL && result->rows->len < self->rows->len)
    hl_table_rewind (self->table);
  drop_tree (self);
  self->tree = result->tree;
  self->rows = result->rows;
  self->cursor = result->cursor;
  hl_table_set_placeholder (self->table,
                            _ ("Nothing has a cost in this event and with these filters."));
  hl_note_bar_set_text (self->note, note);
  show_rows (self);
  if ((row = find_cursor (self)) == HL_NONE)
    return;
  hl_table_scroll_to (self->table, row);
  if (result->selects)
    select_row (self, row);
  if (gtk_widget_get_focus_child (GTK_WIDGET (self->table)) != NULL)
    hl_table_enter_when_filled (self->table);
}

/* SEARCH, which may be NULL, closes all else. */
static void
request_tree (HlTreeView *self, const char *search, gboolean opens_hottest)
{
  static const HlJobKind kind = { build_tree, show_tree, free_request, free_result };
  HlSelection *selection = hl_view_get_selection (HL_VIEW (self));
  gboolean is_bottom_up = gtk_toggle_button_get_active (self->bottom_up_button);
  gboolean keeps_open = search == NULL && is_current (self)
                        && hl_path_tree_is_bottom_up (self->tree) == is_bottom_up;
  Request request = {
    .projection = hl_selection_get_projection (selection),
    .is_bottom_up = is_bottom_up,
    .function = hl_selection_get_function (selection),
    .short_names = hl_selection_get_short_names (selection),
    .opens_hottest = opens_hottest,
  };

  if (request.projection == NULL)
    return;
  hl_projection_ref (request.projection);
  request.open = keeps_open ? hl_path_tree_save (self->tree, self->cursor) : NULL;
  request.search = g_strdup (search);
  hl_job_start (&self->job, &kind, self, g_memdup2 (&request, sizeof request));
}

static gboolean
is_match (HlTreeView *self, guint row)
{
  const char *search = gtk_editable_get_text (self->search_entry);

  return *search != '\0'
         && hl_search_matches_function (
             search,
             &hl_path_tree_get_projection (self->tree)->functions[get_node (self, row)->function],
             hl_selection_get_short_names (hl_view_get_selection (HL_VIEW (self))));
}

static void
fill_cell (gpointer owner, guint row, guint column, HlCellContent *cell)
{
  HlTreeView *self = owner;
  HlSelection *selection = hl_view_get_selection (owner);
  const HlProjection *projection = hl_path_tree_get_projection (self->tree);

  if (column == HL_PATH_CHANGE && projection->base == NULL)
    return;
  hl_cell_set_path (cell, projection, get_node (self, row), column,
                    hl_selection_get_percent (selection), hl_selection_get_short_names (selection));
  cell->is_dim |= column == HL_PATH_NAME && *gtk_editable_get_text (self->search_entry) != '\0'
                  && !is_match (self, row);
}

static char *
describe_row (gpointer owner, guint row, guint column)
{
  HlTreeView *self = owner;

  return hl_path_node_describe (hl_path_tree_get_projection (self->tree), get_node (self, row));
}

static void
activate_row (gpointer owner, guint row)
{
  if (is_current (owner))
    hl_selection_reveal (hl_view_get_selection (owner), get_node (owner, row)->function, NULL);
}

static void
toggle_row (gpointer owner, guint row)
{
  HlTreeView *self = owner;

  hl_path_tree_get (self->tree, g_array_index (self->rows, guint32, row))->is_open ^= 1;
  g_array_unref (self->rows);
  self->rows = hl_path_tree_list_rows (self->tree);
  show_rows (self);
}

static void
on_search_changed (HlTreeView *self)
{
  const char *search = gtk_editable_get_text (self->search_entry);

  request_tree (self, *search != '\0' ? search : NULL, FALSE);
}

static void
on_next_match (HlTreeView *self)
{
  guint n_rows = self->tree != NULL ? self->rows->len : 0,
        start = n_rows > 0 ? find_cursor (self) + 1 : 0;

  for (guint i = 0; i < n_rows; i++)
    {
      guint row = (start + i) % n_rows;

      if (!is_match (self, row))
        continue;
      hl_table_select (self->table, row);
      hl_table_scroll_to (self->table, row);
      select_row (self, row);
      return;
    }
  gtk_widget_error_bell (GTK_WIDGET (self));
}

static void
on_direction_toggled (HlTreeView *self)
{
  if (!gtk_toggle_button_get_active (self->bottom_up_button))
    gtk_toggle_button_set_active (self->top_down_button, TRUE);
  hl_view_queue_update (HL_VIEW (self), HL_CHANGE_PROJECTION);
}

static void
hl_tree_view_update (HlView *view, HlChanges changes)
{
  HlTreeView *self = HL_TREE_VIEW (view);

  if ((changes & HL_CHANGE_PROJECTION) || !is_current (self) || self->cursor == HL_NONE
      || hl_path_tree_get (self->tree, self->cursor)->function
             != hl_selection_get_function (hl_view_get_selection (view)))
    request_tree (self, NULL, FALSE);
  else if (changes & (HL_CHANGE_DISPLAY | HL_CHANGE_STYLE))
    show_rows (self);
}

static void
hl_tree_view_clear (HlView *view)
{
  HlTreeView *self = HL_TREE_VIEW (view);

  hl_table_set_placeholder (self->table, "");
  hl_table_show (self->table, 0, NULL);
  drop_tree (self);
}

static HlChart *
hl_tree_view_create_chart (HlView *view, GError **error)
{
  HlTreeView *self = HL_TREE_VIEW (view);
  HlSelection *selection = hl_view_get_selection (view);
  g_auto (HlLabelStyle) style
      = { hl_theme_copy_font (GTK_WIDGET (self)), hl_selection_get_percent (selection),
          hl_selection_get_short_names (selection) };
  g_auto (HlPathRows) rows = { 0 };

  if (self->tree != NULL)
    {
      hl_path_rows_init (&rows, self->tree, HL_TREE_CHART_ROWS);
      return hl_tree_chart_new (self->tree, &rows, &style);
    }
  g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA, _ ("There is no graph to export."));
  return NULL;
}

static void
hl_tree_view_find (HlView *view)
{
  gtk_search_bar_set_search_mode (HL_TREE_VIEW (view)->search_bar, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (HL_TREE_VIEW (view)->search_entry));
}

static void
run_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlTreeView *self = HL_TREE_VIEW (widget);

  if (g_str_equal (action, "tree.open-hottest"))
    request_tree (self, NULL, TRUE);
  else if (g_str_equal (action, "tree.search"))
    hl_tree_view_find (HL_VIEW (self));
  else
    gtk_toggle_button_set_active (self->bottom_up_button,
                                  !gtk_toggle_button_get_active (self->bottom_up_button));
}

static gboolean
hl_tree_view_grab_focus (GtkWidget *widget)
{
  hl_table_enter_when_filled (HL_TREE_VIEW (widget)->table);
  return TRUE;
}

static void
hl_tree_view_dispose (GObject *object)
{
  G_OBJECT_CLASS (hl_tree_view_parent_class)->dispose (object);
  g_clear_object (&HL_TREE_VIEW (object)->settings);
  drop_tree (HL_TREE_VIEW (object));
}

static void
hl_tree_view_class_init (HlTreeViewClass *klass)
{
  static const struct
  {
    const char *action;
    guint key;
  } commands[] = { { "tree.open-hottest", GDK_KEY_h },
                   { "tree.search", GDK_KEY_slash },
                   { "tree.turn-over", GDK_KEY_b } };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  HlViewClass *view_class = HL_VIEW_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_tree_view_dispose;
  widget_class->grab_focus = hl_tree_view_grab_focus;
  view_class->name = "tree";
  view_class->update = hl_tree_view_update;
  view_class->clear = hl_tree_view_clear;
  view_class->create_chart = hl_tree_view_create_chart;
  view_class->find = hl_tree_view_find;
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      gtk_widget_class_install_action (widget_class, commands[i].action, NULL, run_action);
      gtk_widget_class_add_binding_action (widget_class, commands[i].key, 0, commands[i].action,
                                           NULL);
    }

  g_type_ensure (HL_TYPE_TABLE);
  g_type_ensure (HL_TYPE_NOTE_BAR);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/stacks/hl-tree-view.ui");
  gtk_widget_class_bind_template_child (widget_class, HlTreeView, tools);
  gtk_widget_class_bind_template_child (widget_class, HlTreeView, top_down_button);
  gtk_widget_class_bind_template_child (widget_class, HlTreeView, bottom_up_button);
  gtk_widget_class_bind_template_child (widget_class, HlTreeView, search_bar);
  gtk_widget_class_bind_template_child (widget_class, HlTreeView, search_entry);
  gtk_widget_class_bind_template_child (widget_class, HlTreeView, table);
  gtk_widget_class_bind_template_child (widget_class, HlTreeView, note);
  gtk_widget_class_bind_template_child (widget_class, HlTreeView, row_menu);
  gtk_widget_class_bind_template_callback (widget_class, on_direction_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_next_match);
  gtk_widget_class_bind_template_callback (widget_class, gtk_widget_grab_focus);
}

static void
hl_tree_view_init (HlTreeView *self)
{
  static const HlTableSource source
      = { fill_cell, describe_row, activate_row, select_row, toggle_row };

  self->cursor = HL_NONE;
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_search_bar_connect_entry (self->search_bar, self->search_entry);
  hl_stack_tools_add_modes (self->tools);
  hl_stack_menu_insert (self->row_menu, 1);
  hl_table_set_source (self->table, &source, self, _ ("Call tree"));
  hl_table_set_menu (self->table, G_MENU_MODEL (self->row_menu));
  self->settings = hl_settings_new ();
  g_settings_bind (self->settings, "flame-bottom-up", self->bottom_up_button, "active",
                   G_SETTINGS_BIND_DEFAULT);
}
