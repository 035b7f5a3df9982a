#include "ui/functions/hl-function-list.h"

#include <glib/gi18n.h>

#include "model/hl-job.h"
#include "report/hl-format.h"
#include "report/hl-function-columns.h"
#include "base/hl-plain-text.h"
#include "ui/widgets/hl-table.h"
#include "ui/hl-stack-menu.h"

/* A search opens the groups of its results, if there are no more than this. */
#define MAX_GROUPS_TO_OPEN 100

struct _HlFunctionList
{
  HlView parent_instance;

  GtkEditable *search;
  HlTable *table;
  GtkMenuButton *menu_button;
  GMenu *sort_menu;
  GMenu *column_menu;
  GMenuModel *row_menu;

  GActionGroup *options; /* the window's actions, whose states say what to list */
  HlJob job;
  HlFunctionRows *rows;
  GArray *shown;    /* guint32: the rows of the table */
  GHashTable *open; /* the names of open groups */
  gboolean was_comparing;
};

G_DEFINE_FINAL_TYPE (HlFunctionList, hl_function_list, HL_TYPE_VIEW)

static const char *const grouping_names[] = { "none", "object", "file", "class" };

static const struct
{
  guint column;
  const char *name;
} sort_names[] = {
  { HL_ORDER_SELF, "self" },
  { HL_ORDER_INCLUSIVE, "total" },
  { HL_ORDER_CALLED, "calls" },
  { HL_ORDER_NAME, "name" },
  { HL_ORDER_BASE_SELF, "before" },
  { HL_ORDER_SELF_CHANGE, "change" },
  { HL_ORDER_INCLUSIVE_CHANGE, "total-change" },
  { HL_RATIO_COLUMN, "ratio" },
};

typedef struct
{
  HlProjection *projection;
  HlFunctionQuery query;
  HlFunctionRows *previous;
} Request;

static HlSelection *
get_selection (HlFunctionList *self)
{
  return hl_view_get_selection (HL_VIEW (self));
}

static char *
get_choice (HlFunctionList *self, const char *option)
{
  g_autoptr (GVariant) state = g_action_group_get_action_state (self->options, option);

  return g_variant_dup_string (state, NULL);
}

static gboolean
get_flag (HlFunctionList *self, const char *option)
{
  g_autoptr (GVariant) state = g_action_group_get_action_state (self->options, option);

  return g_variant_get_boolean (state);
}

static const char *
get_sort_name (guint column)
{
  for (gsize i = 0; i < G_N_ELEMENTS (sort_names); i++)
    if (sort_names[i].column == column)
      return sort_names[i].name;
  g_return_val_if_reached ("");
}

static void
sort_by (gpointer owner, guint column, gboolean reversed)
{
  HlFunctionList *self = owner;

  g_action_group_change_action_state (self->options, "sort-by",
                                      g_variant_new_string (get_sort_name (column)));
  g_action_group_change_action_state (self->options, "sort-reversed",
                                      g_variant_new_boolean (reversed));
}

static HlFunctionQuery
read_query (HlFunctionList *self, const HlProjection *projection)
{
  g_autofree char *grouping = get_choice (self, "group-by");
  g_autofree char *order = get_choice (self, "sort-by");
  g_autofree char *ratio = get_choice (self, "ratio-column");
  HlFunctionQuery query = {
    .reversed = get_flag (self, "sort-reversed"),
    .ratio = hl_profile_find_event (projection->profile, ratio),
    .search = g_strdup (gtk_editable_get_text (self->search)),
    .short_names = hl_selection_get_short_names (get_selection (self)),
  };

  if (query.ratio != HL_NONE && projection->profile->events[query.ratio].kind != HL_EVENT_RATIO)
    query.ratio = HL_NONE;
  for (gsize i = 0; i < G_N_ELEMENTS (grouping_names); i++)
    if (g_str_equal (grouping, grouping_names[i]))
      query.grouping = i;
  for (gsize i = 0; i < G_N_ELEMENTS (sort_names); i++)
    if (g_str_equal (order, sort_names[i].name))
      {
        query.by_ratio = sort_names[i].column == HL_RATIO_COLUMN;
        if (!query.by_ratio
            && (projection->base != NULL || sort_names[i].column < HL_ORDER_BASE_SELF))
          query.order = sort_names[i].column;
      }
  return query;
}

static const char *
get_group_key (const HlFunctionGroup *group)
{
  return group->name != NULL ? group->name : "";
}

static guint32
get_row (HlFunctionList *self, guint position)
{
  return g_array_index (self->shown, guint32, position);
}

/* While a new list is being made, the indexes of the old one may mean other functions. */
static gboolean
is_current (HlFunctionList *self)
{
  HlProjection *projection = hl_view_get_projection (HL_VIEW (self));

  return self->rows != NULL && projection != NULL
         && self->rows->projection->functions == projection->functions;
}

static guint
get_sorted_column (const HlFunctionRows *rows)
{
  return rows->query.by_ratio ? HL_RATIO_COLUMN : rows->query.order;
}

static void
sort_by_default (HlFunctionList *self)
{
  sort_by (self, self->was_comparing ? HL_ORDER_SELF_CHANGE : HL_ORDER_SELF, FALSE);
}

static void
show_rows (HlFunctionList *self)
{
  HlTableColumn columns[HL_MAX_FUNCTION_COLUMNS];

  g_clear_pointer (&self->shown, g_array_unref);
  self->shown = hl_function_rows_flatten (self->rows, self->open);
  hl_function_columns_list (self->rows, get_flag (self, "total-change"), columns);
  hl_table_show (self->table, self->shown->len, columns);
  if (!hl_table_set_sort (self->table, get_sorted_column (self->rows), self->rows->query.reversed))
    sort_by_default (self);
}

/* Gives the position of the selected function, or HL_NONE. */
static guint
mark_selected (HlFunctionList *self)
{
  guint32 function = hl_selection_get_function (get_selection (self));
  guint position = HL_NONE;

  if (is_current (self))
    for (guint i = 0; i < self->shown->len && position == HL_NONE; i++)
      if (get_row (self, i) == function)
        position = i;
  hl_table_select (self->table, position);
  return position;
}

static void
follow_selection (HlFunctionList *self)
{
  const HlFunctionGroup *group = NULL;

  if (is_current (self))
    group = hl_function_rows_find_group (self->rows,
                                         hl_selection_get_function (get_selection (self)));
  if (group != NULL && g_hash_table_add (self->open, g_strdup (get_group_key (group))))
    show_rows (self);
  hl_table_scroll_to (self->table, mark_selected (self));
}

static void
append_choice (GMenu *menu, const char *title, const char *action, const char *value)
{
  g_autofree char *label = hl_plain_menu_label (title);
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target (item, action, "s", value);
  g_menu_append_item (menu, item);
}

static void
fill_menus (HlFunctionList *self)
{
  HlTableColumn columns[HL_MAX_FUNCTION_COLUMNS];
  const HlProfile *profile;

  g_menu_remove_all (self->sort_menu);
  g_menu_remove_all (self->column_menu);
  if (self->rows == NULL)
    return;

  profile = self->rows->projection->profile;
  hl_function_columns_list (self->rows, get_flag (self, "total-change"), columns);
  for (const HlTableColumn *column = columns; column->title != NULL; column++)
    append_choice (self->sort_menu, column->title, "win.sort-by", get_sort_name (column->id));

  if (self->rows->projection->base != NULL && hl_profile_has (profile, HL_HAS_CALLS))
    g_menu_append (self->column_menu, _ ("Show Change of _Total"), "win.total-change");
  for (guint32 i = 0; i < profile->n_events; i++)
    if (profile->events[i].kind == HL_EVENT_RATIO)
      append_choice (self->column_menu, profile->events[i].name, "win.ratio-column",
                     profile->events[i].name);
}

static void
on_menu_shown (GtkMenuButton *button, gpointer self)
{
  fill_menus (self);
}

static gpointer
make_rows (gpointer input, GCancellable *cancellable, GError **error)
{
  Request *request = input;
  HlFunctionRows *rows
      = hl_function_rows_new (request->projection, &request->query, request->previous, cancellable);

  if (rows == NULL)
    g_cancellable_set_error_if_cancelled (cancellable, error);
  return rows;
}

static void
take_rows (gpointer owner, gpointer result, const GError *error)
{
  HlFunctionList *self = owner;
  g_autoptr (HlFunctionRows) old = self->rows;
  HlFunctionRows *rows = self->rows = result;
  gboolean is_search = *rows->query.search != '\0';
  gboolean is_reordered
      = old != NULL ? old->projection == rows->projection : rows->projection->base != NULL;
  guint position;

  if (old == NULL || old->query.grouping != rows->query.grouping
      || !g_str_equal (old->query.search, rows->query.search))
    {
      g_hash_table_remove_all (self->open);
      for (guint i = 0;
           is_search && rows->groups->len <= MAX_GROUPS_TO_OPEN && i < rows->groups->len; i++)
        g_hash_table_add (self->open, g_strdup (get_group_key (
                                          &g_array_index (rows->groups, HlFunctionGroup, i))));
    }

  hl_table_set_placeholder (self->table,
                            is_search ? _ ("No function has such a name") : _ ("No functions"));
  show_rows (self);

  position = mark_selected (self);
  /* Whoever opens, sorts, searches or compares wants to see what comes first. */
  is_reordered |= !hl_selection_is_chosen (get_selection (self));
  hl_table_scroll_to (self->table, is_reordered || position == HL_NONE ? 0 : position);
}

static void
free_request (gpointer data)
{
  Request *request = data;

  hl_projection_unref (request->projection);
  g_clear_pointer (&request->previous, hl_function_rows_unref);
  g_free (request->query.search);
  g_free (request);
}

static void
request_rows (HlFunctionList *self)
{
  static const HlJobKind kind
      = { make_rows, take_rows, free_request, (GDestroyNotify)hl_function_rows_unref };
  HlProjection *projection = hl_view_get_projection (HL_VIEW (self));
  Request *request;

  if (projection == NULL)
    return;
  request = g_new (Request, 1);
  request->projection = hl_projection_ref (projection);
  request->query = read_query (self, projection);
  request->previous = self->rows != NULL ? hl_function_rows_ref (self->rows) : NULL;
  hl_job_start (&self->job, &kind, self, request);
}

static void
queue_rows (HlFunctionList *self)
{
  hl_view_queue_update (HL_VIEW (self), HL_CHANGE_PROJECTION);
}

static void
fill_cell (gpointer owner, guint position, guint column, HlCellContent *cell)
{
  HlFunctionList *self = owner;
  const HlFunctionGroup *group = hl_function_rows_get_group (self->rows, get_row (self, position));

  hl_function_columns_fill (self->rows, hl_selection_get_percent (get_selection (self)),
                            hl_selection_get_short_names (get_selection (self)),
                            get_row (self, position), column, cell);
  if (group != NULL)
    cell->node
        = g_hash_table_contains (self->open, get_group_key (group)) ? HL_NODE_OPEN : HL_NODE_CLOSED;
}

static char *
describe_row (gpointer owner, guint position, guint column)
{
  HlFunctionList *self = owner;

  return hl_function_columns_describe (self->rows, get_row (self, position));
}

static void
select_row (gpointer owner, guint position)
{
  HlFunctionList *self = owner;
  const HlFunctionGroup *group = hl_function_rows_get_group (self->rows, get_row (self, position));
  g_autoptr (GMenuModel) marks
      = group != NULL && group->name != NULL ? hl_ownership_menu_new (group->name) : NULL;

  hl_table_set_menu (self->table, group == NULL ? self->row_menu : marks);
  if (group == NULL && is_current (self))
    hl_selection_select (get_selection (self), get_row (self, position));
}

static void
toggle_group (gpointer owner, guint position)
{
  HlFunctionList *self = owner;
  const HlFunctionGroup *group = hl_function_rows_get_group (self->rows, get_row (self, position));

  if (group == NULL)
    return;
  if (!g_hash_table_remove (self->open, get_group_key (group)))
    g_hash_table_add (self->open, g_strdup (get_group_key (group)));
  show_rows (self);
  hl_table_select (self->table, position);
}

static void
activate_row (gpointer owner, guint position)
{
  HlFunctionList *self = owner;

  select_row (self, position);
  if (hl_function_rows_get_group (self->rows, get_row (self, position)) != NULL)
    toggle_group (self, position);
  else
    gtk_widget_activate_action (owner, "win.focus-function", NULL);
}

static void
on_search_activated (HlFunctionList *self)
{
  hl_table_enter (self->table);
}

static void
on_search_stopped (HlFunctionList *self)
{
  gtk_editable_set_text (self->search, "");
  hl_table_enter (self->table);
}

static void
on_ratio_activated (GSimpleAction *action, GVariant *name, gpointer data)
{
  g_autoptr (GVariant) shown = g_action_get_state (G_ACTION (action));

  g_simple_action_set_state (action,
                             g_variant_equal (shown, name) ? g_variant_new_string ("") : name);
}

static gboolean
searched_other_names (HlFunctionList *self)
{
  return self->rows != NULL && *self->rows->query.search != '\0'
         && self->rows->query.short_names != hl_selection_get_short_names (get_selection (self));
}

static void
hl_function_list_update (HlView *view, HlChanges changes)
{
  HlFunctionList *self = HL_FUNCTION_LIST (view);
  gboolean is_comparing = hl_view_get_projection (view)->base != NULL;

  if (is_comparing != self->was_comparing)
    {
      self->was_comparing = is_comparing;
      sort_by_default (self);
    }

  if ((changes & HL_CHANGE_PROJECTION) != 0 || searched_other_names (self))
    request_rows (self);
  else if ((changes & HL_CHANGE_FUNCTION) != 0)
    follow_selection (self);
  if (self->rows != NULL && (changes & (HL_CHANGE_DISPLAY | HL_CHANGE_STYLE)) != 0)
    show_rows (self);
}

static void
drop_rows (HlFunctionList *self)
{
  hl_job_cancel (&self->job);
  g_clear_pointer (&self->rows, hl_function_rows_unref);
  g_clear_pointer (&self->shown, g_array_unref);
}

static void
hl_function_list_clear (HlView *view)
{
  HlFunctionList *self = HL_FUNCTION_LIST (view);

  hl_table_set_placeholder (self->table, "");
  hl_table_show (self->table, 0, NULL);
  drop_rows (self);
}

static void
hl_function_list_dispose (GObject *object)
{
  G_OBJECT_CLASS (hl_function_list_parent_class)->dispose (object);
  drop_rows (HL_FUNCTION_LIST (object));
  g_clear_pointer (&HL_FUNCTION_LIST (object)->open, g_hash_table_unref);
}

static void
hl_function_list_class_init (HlFunctionListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  HlViewClass *view_class = HL_VIEW_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_function_list_dispose;
  view_class->name = "functions";
  view_class->role = HL_VIEW_PANEL;
  view_class->update = hl_function_list_update;
  view_class->clear = hl_function_list_clear;

  g_type_ensure (HL_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/functions/hl-function-list.ui");
  gtk_widget_class_bind_template_child (widget_class, HlFunctionList, search);
  gtk_widget_class_bind_template_child (widget_class, HlFunctionList, table);
  gtk_widget_class_bind_template_child (widget_class, HlFunctionList, sort_menu);
  gtk_widget_class_bind_template_child (widget_class, HlFunctionList, column_menu);
  gtk_widget_class_bind_template_child (widget_class, HlFunctionList, row_menu);
  gtk_widget_class_bind_template_child (widget_class, HlFunctionList, menu_button);
  gtk_widget_class_bind_template_callback (widget_class, queue_rows);
  gtk_widget_class_bind_template_callback (widget_class, on_search_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_search_stopped);
}

static void
hl_function_list_init (HlFunctionList *self)
{
  static const HlTableSource source
      = { fill_cell, describe_row, activate_row, select_row, toggle_group, sort_by };

  gtk_widget_init_template (GTK_WIDGET (self));
  self->open = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  hl_table_set_source (self->table, &source, self, _ ("Functions"));
  hl_stack_menu_insert (G_MENU (self->row_menu), 1);
  hl_table_set_menu (self->table, self->row_menu);
  gtk_menu_button_set_create_popup_func (self->menu_button, on_menu_shown, self, NULL);
}

void
hl_function_list_add_actions (HlFunctionList *self, GActionMap *actions)
{
  static const GActionEntry entries[] = {
    { "group-by", NULL, "s", "'none'" },      { "sort-by", NULL, "s", "'self'" },
    { "sort-reversed", NULL, NULL, "false" }, { "ratio-column", on_ratio_activated, "s", "''" },
    { "total-change", NULL, NULL, "false" },
  };

  self->options = G_ACTION_GROUP (actions);
  g_action_map_add_action_entries (actions, entries, G_N_ELEMENTS (entries), NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    g_signal_connect_object (g_action_map_lookup_action (actions, entries[i].name), "notify::state",
                             G_CALLBACK (queue_rows), self, G_CONNECT_SWAPPED);
}

void
hl_function_list_reset (HlFunctionList *self, gboolean takes_focus)
{
  sort_by_default (self);
  gtk_editable_set_text (self->search, "");
  if (takes_focus)
    hl_table_enter_when_filled (self->table);
}

void
hl_function_list_search (HlFunctionList *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
  gtk_editable_select_region (self->search, 0, -1);
}
