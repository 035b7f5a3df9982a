#include "ui/branches/hl-loop-list.h"

#include <glib/gi18n.h>

/* In characters. */
#define CELL_PADDING 1

struct _HlLoopList
{
  HlFittedList parent_instance;

  HlTable *table;
  HlLoopSurvey *survey;
  GArray *indexes; /* NULL with `survey` */
  HlLoopStyle style;
  HlLoopRank rank;
  gboolean reversed;
};

G_DEFINE_FINAL_TYPE (HlLoopList, hl_loop_list, HL_TYPE_FITTED_LIST)

/* The most important first. */
static const struct
{
  HlLoopColumn id;
  int characters; /* at least */
} looks[HL_N_LOOP_COLUMNS] = {
  { HL_LOOP_COLUMN_FUNCTION, 13 }, { HL_LOOP_COLUMN_SELF, 7 },
  { HL_LOOP_COLUMN_PLACE, 12 },    { HL_LOOP_COLUMN_CHANGE, 9 },
  { HL_LOOP_COLUMN_CODE, 9 },      { HL_LOOP_COLUMN_ITERATIONS, 9 },
  { HL_LOOP_COLUMN_FACTORS, 28 },  { HL_LOOP_COLUMN_REMARK, 16 },
  { HL_LOOP_COLUMN_ENTERED, 7 },   { HL_LOOP_COLUMN_EACH, 6 },
  { HL_LOOP_COLUMN_INCLUSIVE, 7 },
};

static guint32
get_index (const HlLoopList *self, guint row)
{
  return g_array_index (self->indexes, guint32, row);
}

static void
fill_cell (gpointer owner, guint row, guint column, HlCellContent *cell)
{
  const HlLoopList *self = owner;

  hl_loop_survey_fill_cell (self->survey, get_index (self, row), column, &self->style, cell);
}

static char *
describe_cell (gpointer owner, guint row, guint column)
{
  const HlLoopList *self = owner;

  return hl_loop_survey_describe (self->survey, get_index (self, row));
}

static void
choose (HlLoopList *self, guint row, gboolean in_flow_graph)
{
  if (self->indexes != NULL && row < self->indexes->len)
    g_signal_emit_by_name (self, "chosen",
                           hl_program_loop_at (self->survey->loops, get_index (self, row)),
                           in_flow_graph);
}

static void
choose_row (gpointer owner, guint row)
{
  choose (owner, row, FALSE);
}

static void
on_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlLoopList *self = HL_LOOP_LIST (widget);

  choose (self, hl_table_get_selected (self->table), g_str_has_suffix (action, "flow"));
}

static void
sort_by (gpointer owner, guint column, gboolean reversed)
{
  g_signal_emit_by_name (owner, "sorted", hl_loop_column_get_rank (column), reversed);
}

/* Columns that do not fit give way, but never the one that the rows are sorted by. */
static void
show_rows (HlFittedList *list)
{
  HlLoopList *self = HL_LOOP_LIST (list);
  HlTableColumn columns[HL_N_LOOP_COLUMNS + 1] = { 0 }, *column = columns;
  int characters[HL_N_LOOP_COLUMNS] = { 0 }, room = hl_fitted_list_get_room (list);

  if (self->survey == NULL)
    {
      hl_table_show (self->table, 0, NULL);
      return;
    }
  for (int pass = 0; pass < 2; pass++)
    for (guint i = 0; i < G_N_ELEMENTS (looks); i++)
      {
        HlLoopColumn id = looks[i].id;
        int wanted
            = MAX (looks[i].characters, (int)g_utf8_strlen (hl_loop_column_get_title (id), -1));
        gboolean is_needed
            = i < 2 || (hl_loop_column_get_rank (id) == self->rank && id != HL_LOOP_COLUMN_FACTORS);

        if (characters[id] > 0 || !hl_loop_column_suits (id, self->survey)
            || (pass == 0 ? !is_needed : room < wanted + CELL_PADDING))
          continue;
        characters[id] = wanted;
        room -= wanted + CELL_PADDING;
      }
  for (HlLoopColumn id = 0; id < HL_N_LOOP_COLUMNS; id++)
    if (characters[id] > 0)
      *column++ = (HlTableColumn){ id, hl_loop_column_get_title (id), characters[id],
                                   hl_loop_column_is_text (id),
                                   id <= HL_LOOP_COLUMN_PLACE || id >= HL_LOOP_COLUMN_FACTORS };
  hl_table_show (self->table, self->indexes->len, columns);
  hl_loop_list_show_rank (self, self->rank, self->reversed);
}

static void
hl_loop_list_dispose (GObject *object)
{
  HlLoopList *self = HL_LOOP_LIST (object);

  G_OBJECT_CLASS (hl_loop_list_parent_class)->dispose (object);
  g_clear_pointer (&self->indexes, g_array_unref);
  g_clear_pointer (&self->survey, hl_loop_survey_unref);
}

static void
hl_loop_list_class_init (HlLoopListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_loop_list_dispose;
  HL_FITTED_LIST_CLASS (klass)->show_rows = show_rows;
  gtk_widget_class_install_action (widget_class, "loop.show-source", NULL, on_action);
  gtk_widget_class_install_action (widget_class, "loop.show-flow", NULL, on_action);
  g_signal_new ("chosen", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_BOOLEAN);
  g_signal_new ("sorted", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_BOOLEAN);
}

static void
hl_loop_list_init (HlLoopList *self)
{
  static const HlTableSource source = { fill_cell, describe_cell, choose_row, .sort = sort_by };
  g_autoptr (GMenu) menu = g_menu_new ();

  g_menu_append (menu, _ ("Show in _Source"), "loop.show-source");
  g_menu_append (menu, _ ("Show in Control-_Flow Graph"), "loop.show-flow");
  self->table = hl_fitted_list_get_table (HL_FITTED_LIST (self));
  hl_table_set_source (self->table, &source, self, _ ("Loops"));
  hl_table_set_menu (self->table, G_MENU_MODEL (menu));
}

void
hl_loop_list_set_rows (HlLoopList *self,
                       HlLoopSurvey *survey,
                       GArray *indexes,
                       const HlLoopStyle *style)
{
  g_autoptr (HlLoopSurvey) old_survey = self->survey;
  g_autoptr (GArray) old_indexes = self->indexes;

  self->survey = survey != NULL ? hl_loop_survey_ref (survey) : NULL;
  self->indexes = survey != NULL ? g_array_ref (indexes) : NULL;
  self->style = *style;
  gtk_widget_action_set_enabled (
      GTK_WIDGET (self), "loop.show-flow",
      survey != NULL && hl_profile_has (survey->projection->profile, HL_HAS_ADDRESSES));
  show_rows (HL_FITTED_LIST (self));
  if (indexes != old_indexes)
    {
      hl_table_select (self->table, HL_NONE);
      hl_table_scroll_to (self->table, 0);
    }
}

void
hl_loop_list_show_rank (HlLoopList *self, HlLoopRank rank, gboolean reversed)
{
  HlLoopColumn id = 0;

  while (hl_loop_column_get_rank (id) != rank)
    id++;
  self->rank = rank;
  self->reversed = reversed;
  hl_table_set_sort (self->table, id, reversed);
}
