#include "ui/source/hl-branch-list.h"

#include "charts/source/hl-branch-cells.h"
#include "model/lists/hl-blank-model.h"
#include "ui/functions/hl-cell-text.h"
#include "ui/hl-view.h"

/* In characters. */
#define CELL_PADDING 2
#define ADDRESS_CHARACTERS 9
/* What a column that is of lesser importance must leave to the names and the words. */
#define SPARE_CHARACTERS 12
/* GTK builds the widgets of about this many rows, which is too much for one frame. */
#define BUILT_ROWS 240
#define ROWS_PER_FRAME 40

typedef struct
{
  HlBranchList *list;
  HlBranchColumn id;
  GtkColumnViewColumn *widget;
} Column;

struct _HlBranchList
{
  AdwBin parent_instance;

  GtkColumnView *table;
  Column columns[HL_N_BRANCH_COLUMNS];
  HlBlankModel *model;
  GHashTable *items; /* the cells that have a row */
  GArray *indexes;   /* NULL with `survey` */
  HlBranchSurvey *survey;
  gboolean short_names;
  const Column *asked; /* the column whose sorter ran last */
  guint fit_source;
  guint rows_tick;
  gboolean is_marking;
  HlBranchRank rank;
  gboolean reversed;
};

G_DEFINE_FINAL_TYPE (HlBranchList, hl_branch_list, ADW_TYPE_BIN)

static const struct
{
  HlBranchRank rank;
  int characters; /* at least */
} looks[HL_N_BRANCH_COLUMNS] = {
  [HL_BRANCH_COLUMN_FUNCTION] = { HL_RANK_FUNCTION, 12 },
  [HL_BRANCH_COLUMN_PLACE] = { HL_RANK_PLACE, 14 },
  [HL_BRANCH_COLUMN_SPLIT] = { HL_RANK_TAKEN, 20 },
  [HL_BRANCH_COLUMN_CHANGE] = { HL_RANK_CHANGE, 9 },
  [HL_BRANCH_COLUMN_EXECUTED] = { HL_RANK_EXECUTED, 9 },
  [HL_BRANCH_COLUMN_UNUSUAL] = { HL_RANK_EVENNESS, 9 },
  [HL_BRANCH_COLUMN_MISPREDICTED] = { HL_RANK_MISPREDICTED, 13 },
};

static const Column *
get_column (GtkListItem *item)
{
  return g_object_get_data (G_OBJECT (item), "column");
}

static GtkWidget *
get_rows (HlBranchList *self)
{
  return gtk_widget_get_last_child (GTK_WIDGET (self->table));
}

/* The branch at a position; HL_NONE if there is none. */
static guint32
get_index_at (const HlBranchList *self, guint position)
{
  return self->indexes != NULL && position < self->indexes->len
             ? g_array_index (self->indexes, guint32, position)
             : HL_NONE;
}

static guint32
get_index (GtkListItem *item)
{
  return get_index_at (get_column (item)->list, gtk_list_item_get_position (item));
}

static HlBranchList *
get_list (GtkWidget *cell)
{
  return HL_BRANCH_LIST (gtk_widget_get_ancestor (cell, HL_TYPE_BRANCH_LIST));
}

static void
draw_split (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer item)
{
  HlBranchList *self = get_list (GTK_WIDGET (area));
  g_autoptr (PangoFontDescription) font = hl_view_copy_font (GTK_WIDGET (area));
  g_autoptr (PangoLayout) layout = hl_draw_new_layout (font);
  g_auto (HlLabel) label = { 0 };

  if (self->survey == NULL || get_index (item) == HL_NONE)
    return;
  for (HlWords words = HL_WORDS_ALL; words <= HL_WORDS_NONE; words++)
    {
      hl_label_clear (&label);
      hl_branch_survey_make_label (self->survey, get_index (item), words, &label);
      if (hl_label_measure (&label, layout) <= width)
        break;
    }
  hl_label_paint (&label, cr, layout, hl_view_get_palette (), 0, height / 2.0);
}

/* The keyboard is on whole rows, which a screen reader would otherwise find nameless. */
static void
label_row (GtkWidget *cell, GtkListItem *item)
{
  static const HlBranchColumn spoken[]
      = { HL_BRANCH_COLUMN_FUNCTION, HL_BRANCH_COLUMN_PLACE, HL_BRANCH_COLUMN_SPLIT };
  const HlBranchList *self = get_list (cell);
  g_autoptr (GString) label = g_string_new (NULL);

  if (!gtk_widget_get_mapped (cell) || self->survey == NULL || get_index (item) == HL_NONE)
    return;
  for (guint i = 0; i < G_N_ELEMENTS (spoken); i++)
    {
      g_autofree char *text
          = hl_branch_survey_format_cell (self->survey, get_index (item), spoken[i], TRUE);

      g_string_append_printf (label, i > 0 ? ", %s" : "%s", text);
    }
  gtk_accessible_update_property (
      GTK_ACCESSIBLE (gtk_widget_get_parent (gtk_widget_get_parent (cell))),
      GTK_ACCESSIBLE_PROPERTY_LABEL, label->str, -1);
}

/* Setting a cell's tooltip text beforehand would cost a trip to the display server for each. */
static gboolean
on_query_tooltip (
    GtkWidget *cell, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip, GtkListItem *item)
{
  const Column *column = get_column (item);
  const HlBranchSurvey *survey = column->list->survey;
  g_autofree char *text = NULL;

  if (survey == NULL || get_index (item) == HL_NONE)
    return FALSE;
  text = column->id == HL_BRANCH_COLUMN_PLACE
             ? g_strdup (hl_branch_survey_get (survey, get_index (item))->place.file)
             : hl_branch_survey_format_cell (survey, get_index (item), column->id, FALSE);
  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static void
on_setup (GtkListItemFactory *factory, GtkListItem *item, const Column *column)
{
  GtkWidget *cell;

  if (column->id == HL_BRANCH_COLUMN_SPLIT)
    {
      cell = g_object_new (GTK_TYPE_DRAWING_AREA, "accessible-role",
                           GTK_ACCESSIBLE_ROLE_PRESENTATION, "content-width", 170, NULL);
      gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (cell), draw_split, item, NULL);
      gtk_widget_add_css_class (cell, "split");
      g_signal_connect_object (cell, "map", G_CALLBACK (label_row), item, 0);
    }
  else
    {
      cell = g_object_new (GTK_TYPE_INSCRIPTION, "xalign",
                           column->id > HL_BRANCH_COLUMN_SPLIT ? 1.0 : 0.0, "text-overflow",
                           column->id == HL_BRANCH_COLUMN_PLACE
                               ? GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_START
                               : GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END,
                           NULL);
      gtk_widget_add_css_class (cell,
                                column->id == HL_BRANCH_COLUMN_PLACE ? "dim-label" : "numeric");
    }
  g_object_set_data (G_OBJECT (item), "column", (gpointer)column);
  gtk_widget_set_has_tooltip (cell, column->id <= HL_BRANCH_COLUMN_SPLIT);
  g_signal_connect_object (cell, "query-tooltip", G_CALLBACK (on_query_tooltip), item, 0);
  gtk_list_item_set_child (item, cell);
}

static int
count_characters (const HlBranchList *self, HlBranchColumn id)
{
  if (id == HL_BRANCH_COLUMN_PLACE && self->survey != NULL
      && !hl_profile_has (self->survey->projection->profile, HL_HAS_LINES))
    return ADDRESS_CHARACTERS;
  return looks[id].characters;
}

static void
show_function (GtkWidget *cell, const HlBranchList *self, guint32 function)
{
  HlCellContent content = { 0 };

  hl_cell_set_function (&content, self->survey->projection, function, self->short_names);
  gtk_inscription_set_text_overflow (GTK_INSCRIPTION (cell),
                                     content.keeps_end ? GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_START
                                                       : GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END);
  gtk_inscription_set_text (GTK_INSCRIPTION (cell), content.text);
  g_free (content.text);
  g_free (content.detail);
}

static void
fill_cell (gpointer item, gpointer same, gpointer list)
{
  const HlBranchList *self = list;
  const Column *column = get_column (item);
  GtkWidget *cell = gtk_list_item_get_child (item);
  g_autofree char *text = NULL;

  if (get_index (item) == HL_NONE)
    return;
  if (column->id == HL_BRANCH_COLUMN_SPLIT)
    {
      gtk_widget_queue_draw (cell);
      label_row (cell, item);
      return;
    }
  gtk_inscription_set_min_chars (GTK_INSCRIPTION (cell), count_characters (self, column->id));
  gtk_inscription_set_nat_chars (GTK_INSCRIPTION (cell), count_characters (self, column->id));
  if (column->id == HL_BRANCH_COLUMN_FUNCTION)
    {
      show_function (cell, self, hl_branch_survey_get (self->survey, get_index (item))->function);
      return;
    }
  text = hl_branch_survey_format_cell (self->survey, get_index (item), column->id, FALSE);
  gtk_inscription_set_text (GTK_INSCRIPTION (cell), text);
}

static void
on_bind (GtkListItemFactory *factory, GtkListItem *item, HlBranchList *self)
{
  g_hash_table_add (self->items, item);
  fill_cell (item, item, self);
}

static void
on_unbind (GtkListItemFactory *factory, GtkListItem *item, HlBranchList *self)
{
  g_hash_table_remove (self->items, item);
}

static void
on_activate (HlBranchList *self, guint position)
{
  guint32 index = get_index_at (self, position);

  if (index != HL_NONE)
    g_signal_emit_by_name (self, "chosen", hl_branch_survey_get (self->survey, index));
}

/* GTK 4.8 does not tell which column is sorted, so each column's sorter does when it is asked. */
static int
own_up (gconstpointer a, gconstpointer b, gpointer data)
{
  Column *column = data;

  column->list->asked = column;
  return -1;
}

static void
on_sorter_changed (HlBranchList *self, GtkSorterChange change, GtkSorter *sorter)
{
  HlBranchRank rank;

  self->asked = NULL;
  if (self->is_marking)
    return;
  gtk_sorter_compare (sorter, self, self->table);
  if (self->asked == NULL)
    return;

  rank = looks[self->asked->id].rank;
  hl_branch_list_show_rank (self, rank, rank == self->rank && !self->reversed);
  g_signal_emit_by_name (self, "sorted", self->rank, self->reversed);
}

static void
add_column (HlBranchList *self, HlBranchColumn id)
{
  Column *column = &self->columns[id];
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkSorter) sorter = GTK_SORTER (gtk_custom_sorter_new (own_up, column, NULL));
  g_autoptr (GtkColumnViewColumn) widget
      = gtk_column_view_column_new (hl_branch_column_get_title (id), factory);

  *column = (Column){ self, id, widget };
  g_signal_connect (factory, "setup", G_CALLBACK (on_setup), column);
  g_signal_connect (factory, "bind", G_CALLBACK (on_bind), self);
  g_signal_connect (factory, "unbind", G_CALLBACK (on_unbind), self);
  gtk_column_view_column_set_sorter (widget, sorter);
  gtk_column_view_column_set_resizable (widget, TRUE);
  gtk_column_view_column_set_expand (widget, id == HL_BRANCH_COLUMN_FUNCTION
                                                 || id == HL_BRANCH_COLUMN_SPLIT);
  gtk_column_view_append_column (self->table, widget);
}

/* Columns that do not fit give way, but never the one that the rows are sorted by. */
static gboolean
fit_columns (gpointer data)
{
  HlBranchList *self = data;
  gboolean has_lines = count_characters (self, HL_BRANCH_COLUMN_PLACE) != ADDRESS_CHARACTERS;
  const HlBranchColumn by_importance[] = {
    HL_BRANCH_COLUMN_SPLIT,
    has_lines ? HL_BRANCH_COLUMN_PLACE : HL_BRANCH_COLUMN_FUNCTION,
    has_lines ? HL_BRANCH_COLUMN_FUNCTION : HL_BRANCH_COLUMN_PLACE,
    HL_BRANCH_COLUMN_CHANGE,
    HL_BRANCH_COLUMN_EXECUTED,
    HL_BRANCH_COLUMN_MISPREDICTED,
    HL_BRANCH_COLUMN_UNUSUAL,
  };
  g_autoptr (PangoLayout) digit = gtk_widget_create_pango_layout (data, "0");
  int digit_width, room;

  self->fit_source = 0;
  pango_layout_get_pixel_size (digit, &digit_width, NULL);
  room = gtk_widget_get_width (data) / MAX (digit_width, 1);
  for (HlBranchColumn id = 0; id < HL_N_BRANCH_COLUMNS; id++)
    room -= looks[id].rank == self->rank ? count_characters (self, id) + CELL_PADDING : 0;

  for (guint i = 0; self->survey != NULL && i < G_N_ELEMENTS (by_importance); i++)
    {
      HlBranchColumn id = by_importance[i];
      gboolean is_shown = hl_branch_column_suits (id, self->survey->projection);

      if (is_shown && looks[id].rank != self->rank)
        {
          room -= count_characters (self, id) + CELL_PADDING;
          is_shown = i < 2 || room >= (i > 2 ? SPARE_CHARACTERS : 0);
        }
      gtk_column_view_column_set_visible (self->columns[id].widget, is_shown);
    }
  return G_SOURCE_REMOVE;
}

static void
queue_fit (HlBranchList *self)
{
  if (self->fit_source == 0)
    self->fit_source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, fit_columns, self, NULL);
}

static gboolean
hl_branch_list_grab_focus (GtkWidget *widget)
{
  GtkWidget *rows = get_rows (HL_BRANCH_LIST (widget));

  return gtk_widget_get_focus_child (rows) != NULL
         || gtk_widget_child_focus (rows, GTK_DIR_TAB_FORWARD);
}

/* The table is one stop of the Tab key, which GTK would lead through every row. */
static gboolean
hl_branch_list_focus (GtkWidget *widget, GtkDirectionType direction)
{
  if (direction != GTK_DIR_TAB_FORWARD && direction != GTK_DIR_TAB_BACKWARD)
    return GTK_WIDGET_CLASS (hl_branch_list_parent_class)->focus (widget, direction);
  return gtk_widget_get_focus_child (widget) == NULL && hl_branch_list_grab_focus (widget);
}

static void
hl_branch_list_finalize (GObject *object)
{
  HlBranchList *self = HL_BRANCH_LIST (object);

  g_clear_handle_id (&self->fit_source, g_source_remove);
  g_object_unref (self->model);
  g_hash_table_unref (self->items);
  g_clear_pointer (&self->indexes, g_array_unref);
  g_clear_pointer (&self->survey, hl_branch_survey_unref);
  G_OBJECT_CLASS (hl_branch_list_parent_class)->finalize (object);
}

static void
hl_branch_list_class_init (HlBranchListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = hl_branch_list_finalize;
  widget_class->grab_focus = hl_branch_list_grab_focus;
  widget_class->focus = hl_branch_list_focus;
  g_signal_new ("chosen", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_POINTER);
  g_signal_new ("sorted", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_BOOLEAN);

  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/source/hl-branch-list.ui");
  gtk_widget_class_bind_template_child (widget_class, HlBranchList, table);
  gtk_widget_class_bind_template_callback (widget_class, on_activate);
}

static void
hl_branch_list_init (HlBranchList *self)
{
  g_autoptr (GtkSingleSelection) selection = NULL;

  gtk_widget_init_template (GTK_WIDGET (self));
  self->model = hl_blank_model_new ();
  self->items = g_hash_table_new (NULL, NULL);
  selection = g_object_new (GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, "can-unselect", TRUE,
                            "model", self->model, NULL);
  gtk_column_view_set_model (self->table, GTK_SELECTION_MODEL (selection));
  for (HlBranchColumn id = 0; id < HL_N_BRANCH_COLUMNS; id++)
    add_column (self, id);
  g_signal_connect_object (gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (self->table)),
                           "notify::page-size", G_CALLBACK (queue_fit), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_column_view_get_sorter (self->table), "changed",
                           G_CALLBACK (on_sorter_changed), self, G_CONNECT_SWAPPED);
}

static gboolean
add_rows (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  HlBranchList *self = HL_BRANCH_LIST (widget);
  guint wanted = self->indexes != NULL ? self->indexes->len : 0;
  guint length = g_list_model_get_n_items (G_LIST_MODEL (self->model)) + ROWS_PER_FRAME;

  if (length >= MIN (wanted, BUILT_ROWS))
    {
      length = wanted;
      self->rows_tick = 0;
    }
  hl_blank_model_resize (self->model, length);
  return length < wanted;
}

void
hl_branch_list_set_rows (HlBranchList *self,
                         HlBranchSurvey *survey,
                         GArray *indexes,
                         gboolean short_names)
{
  g_autoptr (HlBranchSurvey) old_survey = g_steal_pointer (&self->survey);
  g_autoptr (GArray) old_indexes = g_steal_pointer (&self->indexes);
  guint length = g_list_model_get_n_items (G_LIST_MODEL (self->model));

  if (survey == NULL)
    {
      hl_blank_model_resize (self->model, 0);
      return;
    }
  self->survey = hl_branch_survey_ref (survey);
  self->indexes = g_array_ref (indexes);
  self->short_names = short_names;
  queue_fit (self);

  /* A new order starts at the top, and only a table that is there already keeps its rows. */
  if (indexes != old_indexes)
    {
      gtk_selection_model_unselect_all (gtk_column_view_get_model (self->table));
      if (gtk_adjustment_get_value (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->table)))
          > 0)
        length = 0;
    }
  hl_blank_model_resize (self->model, MIN (length, indexes->len));
  g_hash_table_foreach (self->items, fill_cell, self);
  if (self->rows_tick == 0)
    self->rows_tick = gtk_widget_add_tick_callback (GTK_WIDGET (self), add_rows, NULL, NULL);
}

void
hl_branch_list_show_rank (HlBranchList *self, HlBranchRank rank, gboolean reversed)
{
  GtkColumnViewColumn *widget = NULL;

  for (HlBranchColumn id = 0; id < HL_N_BRANCH_COLUMNS; id++)
    if (looks[id].rank == rank)
      widget = self->columns[id].widget;
  self->rank = rank;
  self->reversed = reversed;
  self->is_marking = TRUE;
  gtk_column_view_sort_by_column (self->table, NULL, GTK_SORT_ASCENDING);
  gtk_column_view_sort_by_column (self->table, widget,
                                  reversed ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
  self->is_marking = FALSE;
}
