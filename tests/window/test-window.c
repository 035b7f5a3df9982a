#include <glib/gstdio.h>
#include <string.h>

#include "analysis/functions/hl-call-rows.h"
#include "support/hl-test.h"
#include "report/hl-function-columns.h"
#include "ui/widgets/hl-table-cell.h"
#include "ui/window/hl-filter-bar.h"
#include "ui/window/hl-notices.h"
#include "ui/window/hl-view-classes.h"
#include "ui/window/hl-workspace.h"
#include "window/hl-test-window.h"

#define LIST 0
#define PANEL 1

#define HEAD "# callgrind format\nevents: Ir Miss\nob=app\nfl=a.c\n"
#define CALLS                                                                                      \
  HEAD "fn=main\n1 10 0\ncfn=work\ncalls=4 1\n2 90 9\n"                                            \
       "fn=work\n1 60 3\ncob=/usr/lib/libc.so.6\ncfn=copy\ncalls=3 1\n2 30 6\n"                    \
       "ob=/usr/lib/libc.so.6\nfn=copy\n1 30 6\n"

typedef struct
{
  HlWindow *window;
  HlSession *session;
  HlSelection *selection;
  char *path;
} Fixture;

static void
set_up (Fixture *self, gconstpointer text)
{
  self->window = hl_test_add_window ();
  self->session = hl_test_get_session (self->window);
  self->selection = hl_session_get_selection (self->session);
  self->path = hl_test_write_file ("run.out", text, -1);
  hl_test_open (self->window, self->path);
}

static void
tear_down (Fixture *self, gconstpointer text)
{
  GtkWidget *window = GTK_WIDGET (self->window);

  g_settings_reset (hl_session_get_settings (self->session), "percent");
  g_settings_reset (hl_session_get_settings (self->session), "derived-events");
  g_settings_reset (hl_session_get_settings (self->session), "own-code");
  g_settings_reset (hl_session_get_settings (self->session), "library-code");
  g_object_add_weak_pointer (G_OBJECT (window), (gpointer *)&window);
  g_object_add_weak_pointer (G_OBJECT (self->selection), (gpointer *)&self->selection);
  gtk_window_destroy (GTK_WINDOW (window));
  hl_test_settle ();
  g_assert_null (window);
  g_assert_null (self->selection);
  g_free (self->path);
}

/* The row widgets of a table in their order; none while it shows its placeholder. */
static GPtrArray *
list_rows (HlTable *table)
{
  GtkWidget *list
      = gtk_widget_get_first_child (hl_test_find_widget (table, GTK_TYPE_COLUMN_VIEW, 0));
  GPtrArray *rows = g_ptr_array_new ();

  while (!GTK_IS_LIST_VIEW (list))
    list = gtk_widget_get_next_sibling (list);
  for (GtkWidget *row = gtk_widget_get_first_child (list);
       row != NULL && gtk_widget_get_visible (list); row = gtk_widget_get_next_sibling (row))
    g_ptr_array_add (rows, row);
  return rows;
}

static const HlCellContent *
get_cell (GtkWidget *row, guint column)
{
  GtkWidget *slot = gtk_widget_get_first_child (row);

  while (hl_table_cell_get_column (HL_TABLE_CELL (gtk_widget_get_first_child (slot))) != column)
    slot = gtk_widget_get_next_sibling (slot);
  return hl_table_cell_get_content (HL_TABLE_CELL (gtk_widget_get_first_child (slot)));
}

/* One column of a table as it is drawn, with badges in brackets and without any spaces. */
static void
assert_column (Fixture *self, guint which, guint column, const char *expected)
{
  HlTable *table = hl_test_find_widget (self->window, HL_TYPE_TABLE, which);
  g_autoptr (GPtrArray) rows = list_rows (table);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint row = 0; row < rows->len; row++)
    {
      const HlCellContent *cell = get_cell (rows->pdata[row], column);

      g_assert_nonnull (cell);
      g_string_append (text, row > 0 ? "|" : "");
      for (const char *at = cell->text; *at != '\0'; at = g_utf8_next_char (at))
        if (!g_unichar_isspace (g_utf8_get_char (at)))
          g_string_append_unichar (text, g_utf8_get_char (at));
      if (cell->badge != NULL)
        g_string_append_printf (text, "[%s]", cell->badge);
    }
  g_assert_cmpstr (text->str, ==, expected);
}

static const char *
get_selected (Fixture *self)
{
  return hl_selection_get_projection (self->selection)
      ->functions[hl_selection_get_function (self->selection)]
      .name;
}

static const char *
get_notice (Fixture *self)
{
  return gtk_label_get_text (hl_test_find_widget (
      hl_test_find_widget (self->window, HL_TYPE_NOTICES, 0), GTK_TYPE_LABEL, 0));
}

static void
test_list (Fixture *self, gconstpointer text)
{
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (self->window)), ==, "run.out");
  g_assert_cmpstr (get_selected (self), ==, "work");
  assert_column (self, LIST, HL_ORDER_NAME, "work|copy|main");
  assert_column (self, LIST, HL_ORDER_SELF, "60.0%|30.0%|10.0%");
  assert_column (self, LIST, HL_ORDER_CALLED, "4|3|0");

  hl_test_activate (self->window, "percent", NULL);
  hl_test_activate (self->window, "sort-by", "'total'");
  assert_column (self, LIST, HL_ORDER_INCLUSIVE, "100|90|30");
  hl_test_activate (self->window, "event", "'Miss'");
  assert_column (self, LIST, HL_ORDER_INCLUSIVE, "9|9|6");

  gtk_editable_set_text (hl_test_find_widget (self->window, GTK_TYPE_SEARCH_ENTRY, 0), "O");
  hl_test_settle ();
  assert_column (self, LIST, HL_ORDER_NAME, "work|copy");
}

static void
test_groups (Fixture *self, gconstpointer text)
{
  hl_test_activate (self->window, "group-by", "'object'");
  assert_column (self, LIST, HL_ORDER_NAME, "app|libc.so.6");
  assert_column (self, LIST, HL_ORDER_SELF, "70.0%|30.0%");
  hl_test_activate (self->window, "select-function", "'copy'");
  assert_column (self, LIST, HL_ORDER_NAME, "app|libc.so.6|copy");
}

static void
test_panels (Fixture *self, gconstpointer text)
{
  assert_column (self, PANEL, HL_CALL_ORDER_NAME, "main");
  assert_column (self, PANEL, HL_CALL_ORDER_COUNT, "4");
  hl_test_activate (self->window, "show-panel", "'callees'");
  assert_column (self, PANEL, HL_CALL_ORDER_COST, "30.0%");
  assert_column (self, PANEL, HL_CALL_ORDER_PER_CALL, "10");

  g_signal_emit_by_name (hl_test_find_widget (self->window, GTK_TYPE_COLUMN_VIEW, PANEL),
                         "activate", 0);
  hl_test_settle ();
  g_assert_cmpstr (get_selected (self), ==, "copy");
  assert_column (self, PANEL, HL_CALL_ORDER_NAME, "");
  hl_test_activate (self->window, "back", NULL);
  g_assert_cmpstr (get_selected (self), ==, "work");
}

static void
test_ratio (Fixture *self, gconstpointer text)
{
  g_settings_set_strv (hl_session_get_settings (self->session), "derived-events",
                       HL_TEST_STRV ("Rate = Miss / Ir"));
  hl_test_activate (self->window, "show-panel", "'events'");
  assert_column (self, PANEL, 0, "Ir|Miss|Rate");
  assert_column (self, PANEL, 1, "60.0%|33.3%|0.0500");
  assert_column (self, PANEL, 2, "90.0%|100%|0.100");

  hl_test_activate (self->window, "ratio-column", "'Rate'");
  hl_test_activate (self->window, "sort-by", "'ratio'");
  assert_column (self, LIST, HL_RATIO_COLUMN, "0.200|0.0500|0");
}

static void
test_chips (Fixture *self, gconstpointer text)
{
  GtkWidget *bar = hl_test_find_widget (self->window, HL_TYPE_FILTER_BAR, 0);

  hl_test_activate (self->window, "hide-system", NULL);
  assert_column (self, LIST, HL_ORDER_NAME, "work|main");
  hl_test_activate (self->window, "hide-function", NULL);
  assert_column (self, LIST, HL_ORDER_NAME, "main");

  /* The event chooser and the % button come before the chips. */
  for (int i = 0; i < 2; i++)
    {
      g_signal_emit_by_name (hl_test_find_widget (bar, GTK_TYPE_BUTTON, 2), "clicked");
      hl_test_settle ();
    }
  assert_column (self, LIST, HL_ORDER_NAME, "work|copy|main");
}

static void
test_marking_code (Fixture *self, gconstpointer text)
{
  hl_test_activate (self->window, "percent", NULL);
  hl_test_activate (self->window, "select-function", "'copy'");
  hl_test_activate (self->window, "mark-object", "'own'");
  hl_test_activate (self->window, "select-function", "'work'");
  hl_test_activate (self->window, "mark-function", "'library'");
  hl_test_activate (self->window, "hide-system", NULL);
  hl_test_activate (self->window, "clear-filters", NULL);
  hl_test_activate (self->window, "hide-system", NULL);
  assert_column (self, LIST, HL_ORDER_NAME, "main|copy");
  assert_column (self, LIST, HL_ORDER_SELF, "70|30");
  hl_test_activate (self->window, "mark-code", "('own', 'work in a.c')");
  assert_column (self, LIST, HL_ORDER_NAME, "work|copy|main");
}

static void
test_compare (Fixture *self, gconstpointer text)
{
  g_autofree char *path = hl_test_write_file (
      "new.out", HEAD "fn=main\n1 10 0\nfn=work\n1 15 0\nfn=plan\n1 25 0\n", -1);

  hl_session_compare (self->session, &(HlRecipe){ .paths = (char **)HL_TEST_STRV (path) }, FALSE);
  hl_test_activate (self->window, "percent", NULL);
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (self->window)), ==, "run.out → new.out");
  assert_column (self, LIST, HL_ORDER_NAME, "work|copy[gone]|plan[new]|main");
  assert_column (self, LIST, HL_ORDER_BASE_SELF, "60|30|–|10");
  assert_column (self, LIST, HL_ORDER_SELF, "15|–|25|10");
  assert_column (self, LIST, HL_ORDER_SELF_CHANGE, "−45|−30|+25|0");

  hl_test_activate (self->window, "swap", NULL);
  assert_column (self, LIST, HL_ORDER_SELF_CHANGE, "+45|+30|−25|0");
  hl_test_activate (self->window, "normalize", NULL);
  assert_column (self, LIST, HL_ORDER_BASE_SELF, "50|–|30|20");
  hl_test_activate (self->window, "stop-comparing", NULL);
  assert_column (self, LIST, HL_ORDER_NAME, "work|copy|main");
}

static void
test_reload (Fixture *self, gconstpointer text)
{
  hl_test_activate (self->window, "select-function", "'main'");
  g_assert_true (
      g_file_set_contents (self->path, HEAD "fn=other\n1 70 0\nfn=main\n1 30 0\n", -1, NULL));
  while (!hl_session_is_stale (self->session))
    g_main_context_iteration (NULL, TRUE);
  hl_test_settle ();
  g_assert_cmpstr (get_notice (self), ==, "The profile has changed on disk.");

  hl_test_activate (self->window, "reload", NULL);
  g_assert_false (hl_session_is_stale (self->session));
  g_assert_cmpstr (get_selected (self), ==, "main");
  assert_column (self, LIST, HL_ORDER_NAME, "other|main");

  g_assert_no_errno (g_remove (self->path));
  hl_test_activate (self->window, "reload", NULL);
  g_assert_nonnull (strstr (get_notice (self), "run.out"));
  assert_column (self, LIST, HL_ORDER_NAME, "other|main");
}

static void
test_warning (Fixture *self, gconstpointer text)
{
  g_assert_true (g_str_has_prefix (get_notice (self), "run.out, line "));
}

static void
test_error_page (Fixture *self, gconstpointer text)
{
  AdwStatusPage *page = hl_test_find_widget (self->window, ADW_TYPE_STATUS_PAGE, 0);

  g_assert_nonnull (strstr (adw_status_page_get_description (page), "run.out"));
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (self->window)), ==, "Heatline");
}

static void
test_cancel (Fixture *self, gconstpointer text)
{
  HlRecipe recipe = { .paths = (char **)HL_TEST_STRV (self->path) };

  hl_session_compare (self->session, &recipe, TRUE);
  hl_test_activate (self->window, "cancel", NULL);
  g_assert_null (hl_selection_get_base (self->selection));
  assert_column (self, LIST, HL_ORDER_NAME, "work|copy|main");

  hl_session_open (self->session, &recipe, NULL);
  hl_test_activate (self->window, "cancel", NULL);
  g_assert_null (hl_selection_get_document (self->selection));
  g_assert_null (hl_session_get_error (self->session));

  /* The window is closed while this is read. */
  hl_session_open (self->session, &recipe, NULL);
}

static void
show_every_view (Fixture *self)
{
  for (HlViewClass *const *view = hl_view_classes_list (); *view != NULL; view++)
    {
      g_autofree char *name = g_strdup_printf ("'%s'", (*view)->name);

      hl_test_activate (self->window, "show-view", name);
    }
}

/* Broken markup or UTF-8 would raise a warning, which is fatal. */
static void
test_hostile_names (Fixture *self, gconstpointer text)
{
  g_autofree char *path = hl_test_write_file ("<i>_&%s\xff.out", text, -1);

  hl_test_open (self->window, path);
  g_assert_true (g_str_has_prefix (gtk_window_get_title (GTK_WINDOW (self->window)), "<i>_&%s"));
  assert_column (self, LIST, HL_ORDER_NAME, "<b>&\"|%s%n|a\\tb|x\xef\xbf\xbd");
  show_every_view (self);
  hl_test_activate (self->window, "group-by", "'object'");
  hl_test_activate (self->window, "hide-function", NULL);
  hl_test_activate (self->window, "toast", "'<b>&'");
  hl_test_activate (self->window, "properties", NULL);
}

static gboolean
has_focus_within (Fixture *self, gpointer widget)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (self->window));

  return focus != NULL && gtk_widget_is_ancestor (focus, widget);
}

/* The focus moves with a frame. */
static void
wait_for_focus (Fixture *self, gpointer widget)
{
  while (!has_focus_within (self, widget))
    g_main_context_iteration (NULL, TRUE);
}

static void
test_keyboard (Fixture *self, gconstpointer text)
{
  HlTable *list = hl_test_find_widget (self->window, HL_TYPE_TABLE, LIST);
  HlTable *panel = hl_test_find_widget (self->window, HL_TYPE_TABLE, PANEL);
  const char *spoken = "copy, Self 30.0\u00a0%, Total 30.0\u00a0%, Calls 3";
  GtkWidget *first_row;

  wait_for_focus (self, list);
  first_row = gtk_window_get_focus (GTK_WINDOW (self->window));
  hl_test_activate (self->window, "select-function", "'copy'");
  while (gtk_window_get_focus (GTK_WINDOW (self->window)) == first_row)
    g_main_context_iteration (NULL, TRUE);
  gtk_test_accessible_assert_property (gtk_window_get_focus (GTK_WINDOW (self->window)),
                                       GTK_ACCESSIBLE_PROPERTY_LABEL, spoken);

  hl_test_activate (self->window, "next-pane", NULL);
  g_assert_true (has_focus_within (self, panel));
  hl_test_activate (self->window, "next-pane", NULL);
  g_assert_true (has_focus_within (self, hl_test_find_widget (self->window, HL_TYPE_WORKSPACE, 0)));
  hl_test_activate (self->window, "previous-pane", NULL);
  hl_test_activate (self->window, "previous-pane", NULL);
  g_assert_true (has_focus_within (self, list));

  gtk_widget_child_focus (GTK_WIDGET (self->window), GTK_DIR_TAB_FORWARD);
  g_assert_false (has_focus_within (self, list));
  g_assert_cmpstr (get_selected (self), ==, "copy");
}

static void
assert_selected_row (HlTable *table, guint row, const char *name)
{
  GtkColumnView *view = hl_test_find_widget (table, GTK_TYPE_COLUMN_VIEW, 0);
  g_autoptr (GPtrArray) rows = list_rows (table);
  const char *shown = NULL;

  g_assert_true (gtk_selection_model_is_selected (gtk_column_view_get_model (view), row));
  for (guint i = 0; i < rows->len; i++)
    if (gtk_widget_get_state_flags (rows->pdata[i]) & GTK_STATE_FLAG_SELECTED)
      shown = get_cell (rows->pdata[i], HL_ORDER_NAME)->text;
  g_assert_cmpstr (shown, ==, name);
}

/* NULL if the table has no such row. */
static const char *
get_name (HlTable *table, guint row)
{
  g_autoptr (GPtrArray) rows = list_rows (table);

  return row < rows->len ? get_cell (rows->pdata[row], HL_ORDER_NAME)->text : NULL;
}

/* The list gets its rows over several frames. */
static void
test_long_list (Fixture *self, gconstpointer text)
{
  g_autoptr (GString) profile = g_string_new (HEAD);
  g_autofree char *path = NULL;
  GListModel *rows;

  for (int i = 1; i <= 500; i++)
    g_string_append_printf (profile, "fn=f%d\n1 %d\n", i, 1000 - i);
  path = hl_test_write_file ("long.out", profile->str, -1);
  hl_test_open (self->window, path);
  rows = G_LIST_MODEL (
      gtk_column_view_get_model (hl_test_find_widget (self->window, GTK_TYPE_COLUMN_VIEW, LIST)));
  while (g_list_model_get_n_items (rows) < 500)
    g_main_context_iteration (NULL, TRUE);
  g_assert_cmpstr (get_name (hl_test_find_widget (self->window, HL_TYPE_TABLE, LIST), 99), ==,
                   "f100");
  hl_test_activate (self->window, "select-function", "'f500'");
  assert_selected_row (hl_test_find_widget (self->window, HL_TYPE_TABLE, LIST), 499, "f500");
}

static void
assert_view (Fixture *self, const char *expected)
{
  g_autoptr (GVariant) view
      = g_action_group_get_action_state (G_ACTION_GROUP (self->window), "show-view");

  g_assert_cmpstr (g_variant_get_string (view, NULL), ==, expected);
}

static void
test_finding_leads_to_its_line (Fixture *self, gconstpointer text)
{
  GtkWidget *workspace = hl_test_find_widget (self->window, HL_TYPE_WORKSPACE, 0);

  gtk_widget_activate (hl_test_find_widget (workspace, GTK_TYPE_LIST_BOX_ROW, 0));
  hl_test_settle ();
  assert_view (self, "source");
  g_assert_cmpstr (get_selected (self), ==, "a");
  g_assert_cmpuint (hl_selection_get_place (self->selection)->line, ==, 1);
  wait_for_focus (self, workspace);
}

static char *
export_overview (Fixture *self)
{
  HlView *view
      = hl_workspace_get_current_view (hl_test_find_widget (self->window, HL_TYPE_WORKSPACE, 0));
  g_autoptr (HlChart) chart = HL_VIEW_GET_CLASS (view)->create_chart (view, NULL);
  cairo_surface_t *image = hl_chart_render (chart, hl_theme_get_palette (), 1, NULL);
  GString *text = g_string_new (NULL);

  g_assert_nonnull (image);
  cairo_surface_destroy (image);
  HL_CHART_GET_CLASS (chart)->write_text (chart, text);
  return g_string_free (text, FALSE);
}

static void
test_overview_export (Fixture *self, gconstpointer text)
{
  g_autofree char *path
      = hl_test_write_file ("new.out", HEAD "fn=work\n1 15 0\nfn==1+1\n1 25 0\n", -1);
  g_autofree char *alone = export_overview (self);
  g_autofree char *compared = NULL;

  g_assert_cmpstr (alone, ==,
                   "name\tfile\tobject\tself\tinclusive\tcalled\tin_cycle\tlower_bound\testimated\n"
                   "work\ta.c\tapp\t60\t90\t4\tfalse\tfalse\tfalse\n"
                   "copy\ta.c\t/usr/lib/libc.so.6\t30\t30\t3\tfalse\tfalse\tfalse\n"
                   "main\ta.c\tapp\t10\t100\t0\tfalse\tfalse\tfalse\n");
  hl_session_compare (self->session, &(HlRecipe){ .paths = (char **)HL_TEST_STRV (path) }, FALSE);
  hl_test_settle ();
  compared = export_overview (self);
  g_assert_nonnull (strstr (compared, "estimated\nwork\ta.c\tapp\t15\t15\t0\t60\t90\t4\t"));
  g_assert_nonnull (strstr (compared, "libc.so.6\t\t\t\t30\t30\t3\t"));
  g_assert_null (strstr (compared, "\n="));
}

/* A banner takes height from the views after the timeline has been placed. */
static void
test_timeline_stays_at_the_bottom (Fixture *self, gconstpointer text)
{
  GtkWidget *workspace = hl_test_find_widget (self->window, HL_TYPE_WORKSPACE, 0);
  GtkWidget *timeline
      = gtk_paned_get_end_child (hl_test_find_widget (workspace, GTK_TYPE_PANED, 0));
  g_autofree char *other = hl_test_write_file ("notes", "Dear diary,\n", -1);
  int whole = gtk_widget_get_height (workspace);
  int height = gtk_widget_get_height (timeline);

  g_assert_cmpint (height, >, 0);
  hl_test_open (self->window, other);
  while (gtk_widget_get_height (workspace) == whole)
    g_main_context_iteration (NULL, TRUE);
  g_assert_cmpint (gtk_widget_get_height (timeline), ==, height);
}

static void
open_many_functions (Fixture *self, HlWindow *window)
{
  g_autoptr (GString) text = g_string_new (HEAD);

  for (guint i = 0; i < 1000; i++)
    g_string_append_printf (text, "fn=f%u\n1 %u\n", i, 1000 - i);
  g_free (self->path);
  self->path = hl_test_write_file ("many.out", text->str, -1);
  hl_test_open (window, self->path);
}

/* A table builds its rows over several frames, and keeps them while it is empty. */
static void
test_far_row (Fixture *self, gconstpointer text)
{
  static const char *const searches[] = { "nothing", "f1" };
  GtkEditable *search;
  HlTable *table;

  open_many_functions (self, self->window);
  search = hl_test_find_widget (self->window, GTK_TYPE_SEARCH_ENTRY, 0);
  table = hl_test_find_widget (self->window, HL_TYPE_TABLE, LIST);
  hl_selection_select (self->selection, 900);
  hl_test_settle ();
  assert_selected_row (table, 900, "f900");

  for (gsize i = 0; i < G_N_ELEMENTS (searches); i++)
    {
      gtk_editable_set_text (search, searches[i]);
      hl_test_settle ();
      g_assert_cmpstr (get_name (table, i == 0 ? 0 : 110), ==, i == 0 ? NULL : "f199");
      g_assert_null (get_name (table, 111));
      gtk_editable_set_text (search, "");
      hl_test_settle ();
      g_assert_cmpstr (get_name (table, 0), ==, "f0");
      hl_selection_select (self->selection, 901 + i);
      hl_test_settle ();
      assert_selected_row (table, 901 + i, i == 0 ? "f901" : "f902");
    }
}

static void
test_closing_one_of_two (Fixture *self, gconstpointer text)
{
  HlWindow *other = hl_test_add_window ();

  open_many_functions (self, other);
  g_object_add_weak_pointer (G_OBJECT (other), (gpointer *)&other);
  gtk_window_close (GTK_WINDOW (other));
  g_assert_cmpuint (
      g_list_length (gtk_application_get_windows (GTK_APPLICATION (g_application_get_default ()))),
      ==, 1);
  hl_test_settle ();
  g_assert_null (other);
}

static void
count_finalized (gpointer count, GObject *document)
{
  g_atomic_int_inc ((int *)count);
  g_main_context_wakeup (NULL);
}

/* Documents are freed on another thread. */
static void
wait_for_count (int *count, int expected)
{
  while (g_atomic_int_get (count) < expected)
    g_main_context_iteration (NULL, TRUE);
}

static void
test_fifty_opens (Fixture *self, gconstpointer text)
{
  g_auto (GStrv) example = hl_test_get_example_paths ();
  HlViewClass *const *view = hl_view_classes_list ();
  int n_finalized = 0;

  for (int i = 0; i < 50; i++)
    {
      view = view[1] != NULL ? view + 1 : hl_view_classes_list ();
      hl_window_set_first_view (self->window, (*view)->name);
      hl_test_open (self->window, i % 2 == 0 ? example[0] : self->path);
      wait_for_count (&n_finalized, i);
      g_object_weak_ref (G_OBJECT (hl_selection_get_document (self->selection)), count_finalized,
                         &n_finalized);
    }
  hl_session_close (self->session);
  wait_for_count (&n_finalized, 50);
}

static void
add_test (const char *name, const char *profile, void (*test) (Fixture *, gconstpointer))
{
  g_test_add (name, Fixture, profile, set_up, test, tear_down);
}

/* Spelled as GTK spells them. */
static void
list_keys (const char *accelerators, GString *list)
{
  g_auto (GStrv) words = g_strsplit (accelerators, " ", -1);
  GdkModifierType modifiers;
  guint key;

  for (char **word = words; *word != NULL; word++)
    if (gtk_accelerator_parse (*word, &key, &modifiers))
      {
        g_autofree char *name = gtk_accelerator_name (key, modifiers);

        g_string_append_printf (list, "%s ", name);
      }
}

static void
test_every_key_is_listed (void)
{
  GtkApplication *application = GTK_APPLICATION (g_application_get_default ());
  g_autoptr (GtkBuilder) builder
      = gtk_builder_new_from_resource ("/io/github/heatline/Heatline/settings/shortcuts.ui");
  g_autoptr (GSList) objects = gtk_builder_get_objects (builder);
  g_auto (GStrv) actions = gtk_application_list_action_descriptions (application);
  g_autoptr (GString) listed = g_string_new (" ");

  for (GSList *each = objects; each != NULL; each = each->next)
    if (GTK_IS_SHORTCUTS_SHORTCUT (each->data))
      {
        g_autofree char *keys = NULL;

        g_object_get (each->data, "accelerator", &keys, NULL);
        list_keys (keys ?: "", listed);
      }
  g_assert_cmpuint (g_strv_length (actions), >, 10);
  for (char **action = actions; *action != NULL; action++)
    {
      g_auto (GStrv) keys = gtk_application_get_accels_for_action (application, *action);
      g_autofree char *word = g_strconcat (" ", keys[0], " ", NULL);

      g_test_message ("%s", *action);
      /* A range such as Alt+1…6 is listed by its ends. */
      g_assert_true (strstr (listed->str, word) != NULL
                     || g_str_has_prefix (*action, "win.show-view"));
    }
  for (GSList *each = objects; each != NULL; each = each->next)
    if (GTK_IS_WINDOW (each->data))
      gtk_window_destroy (each->data);
}

int
main (int argc, char **argv)
{
  GApplication *application;
  int status;

  g_setenv ("GTK_A11Y", "test", TRUE);
  application = hl_test_start_application ();

  g_test_init (&argc, &argv, NULL);
  add_test ("/window/list", CALLS, test_list);
  add_test ("/window/groups", CALLS, test_groups);
  add_test ("/window/panels", CALLS, test_panels);
  add_test ("/window/ratio", CALLS, test_ratio);
  add_test ("/window/chips", CALLS, test_chips);
  add_test ("/window/compare", CALLS, test_compare);
  add_test ("/window/reload", CALLS, test_reload);
  add_test ("/window/warning", CALLS "cfn=main\ncalls=1 1\n", test_warning);
  add_test ("/window/error-page", "Dear <diary>,\n", test_error_page);
  add_test ("/window/cancel", CALLS, test_cancel);
  add_test ("/window/hostile-names",
            "# callgrind format\ncmd: <u>&\ndesc: <: &\nevents: <I>\nob=<o>&\nfl=$(x)\n"
            "fn=<b>&\"\n1 9\ncfn=%s%n\ncalls=1 1\n1 8\nfn=%s%n\n1 8\nfn=a\tb\n1 7\nfn=x\xff\n1 6\n",
            test_hostile_names);
  add_test ("/window/marking-code", CALLS, test_marking_code);
  add_test ("/window/long-list", CALLS, test_long_list);
  add_test ("/window/keyboard", CALLS, test_keyboard);
  add_test ("/window/finding",
            HEAD "fn=main\n1 10 0\ncfn=a\ncalls=900 1\n7 60 0\ncfn=b\ncalls=1 1\n8 5 0\nfn=a\n1 20 "
                 "0\n2 10 0\ncfn=c\ncalls=1 1\n3 15 0\ncfn=d\ncalls=1 1\n4 15 0\nfn=b\n11 5 "
                 "0\nfn=c\n12 15 0\nfn=d\n13 15 0\n",
            test_finding_leads_to_its_line);
  add_test ("/window/overview-export", CALLS, test_overview_export);
  add_test ("/window/timeline-place",
            "# callgrind format\npart: 1\nevents: Ir\nfn=a\n1 5\ntotals: 5\npart: 2\nevents: "
            "Ir\nfn=a\n1 7\ntotals: 7\n",
            test_timeline_stays_at_the_bottom);
  add_test ("/window/far-row", CALLS, test_far_row);
  add_test ("/window/closing-one-of-two", CALLS, test_closing_one_of_two);
  add_test ("/window/fifty-opens", CALLS, test_fifty_opens);
  g_test_add_func ("/window/every-key-is-listed", test_every_key_is_listed);
  status = g_test_run ();
  g_object_unref (application);
  return status;
}
