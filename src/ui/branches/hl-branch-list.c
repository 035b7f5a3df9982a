#include "ui/branches/hl-branch-list.h"

#include <glib/gi18n.h>

#include "report/branches/hl-branch-cells.h"
#include "report/hl-cells.h"
#include "ui/widgets/hl-theme.h"
#include "charts/hl-label-paint.h"

/* In characters. */
#define CELL_PADDING 2
#define ADDRESS_CHARACTERS 9
/* What a column that is of lesser importance must leave to the names and the words. */
#define SPARE_CHARACTERS 12
/* In pixels. */
#define LABEL_MARGIN 6

struct _HlBranchList
{
  HlFittedList parent_instance;

  HlTable *table;
  GArray *indexes; /* NULL with `survey` */
  HlBranchSurvey *survey;
  gboolean short_names;
  HlBranchRank rank;
  gboolean reversed;
};

G_DEFINE_FINAL_TYPE (HlBranchList, hl_branch_list, HL_TYPE_FITTED_LIST)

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

static guint32
get_index (const HlBranchList *self, guint row)
{
  return g_array_index (self->indexes, guint32, row);
}

static void
fill_cell (gpointer owner, guint row, guint column, HlCellContent *cell)
{
  const HlBranchList *self = owner;

  if (column == HL_BRANCH_COLUMN_FUNCTION)
    {
      hl_cell_set_function (cell, self->survey->projection,
                            hl_branch_survey_get (self->survey, get_index (self, row))->function,
                            self->short_names);
      g_clear_pointer (&cell->detail, g_free);
      cell->badge = NULL;
      return;
    }
  cell->text = hl_branch_survey_format_cell (self->survey, get_index (self, row), column, FALSE);
  cell->is_painted = column == HL_BRANCH_COLUMN_SPLIT;
  cell->is_dim = cell->keeps_end = column == HL_BRANCH_COLUMN_PLACE;
}

static char *
describe_cell (gpointer owner, guint row, guint column)
{
  const HlBranchList *self = owner;

  if (column == HL_BRANCH_COLUMN_PLACE)
    return g_strdup (hl_branch_survey_get (self->survey, get_index (self, row))->place.file);
  return column <= HL_BRANCH_COLUMN_SPLIT
             ? hl_branch_survey_format_cell (self->survey, get_index (self, row), column, FALSE)
             : NULL;
}

static void
paint_split (gpointer owner, guint row, GtkWidget *cell, cairo_t *cr)
{
  const HlBranchList *self = owner;
  g_autoptr (PangoFontDescription) font = hl_theme_copy_font (cell);
  g_autoptr (PangoLayout) layout = NULL;
  g_auto (HlLabel) label = { 0 };

  pango_font_description_set_size (font, pango_font_description_get_size (font) * 9 / 10);
  layout = hl_draw_new_layout (font);
  for (HlWords words = HL_WORDS_ALL; words <= HL_WORDS_NONE; words++)
    {
      hl_label_clear (&label);
      hl_branch_survey_make_label (self->survey, get_index (self, row), words, &label);
      if (hl_label_measure (&label, layout) <= gtk_widget_get_width (cell) - 2 * LABEL_MARGIN)
        break;
    }
  hl_label_paint (&label, cr, layout, hl_theme_get_palette (), LABEL_MARGIN,
                  gtk_widget_get_height (cell) / 2.0);
}

static void
choose_row (gpointer owner, guint row)
{
  const HlBranchList *self = owner;

  g_signal_emit_by_name (owner, "chosen",
                         hl_branch_survey_get (self->survey, get_index (self, row)));
}

static void
sort_by (gpointer owner, guint column, gboolean reversed)
{
  hl_branch_list_show_rank (owner, looks[column].rank, reversed);
  g_signal_emit_by_name (owner, "sorted", looks[column].rank, reversed);
}

static int
count_characters (const HlBranchList *self, HlBranchColumn id)
{
  if (id == HL_BRANCH_COLUMN_PLACE && self->survey != NULL
      && !hl_profile_has (self->survey->projection->profile, HL_HAS_LINES))
    return ADDRESS_CHARACTERS;
  return looks[id].characters;
}

/* Columns that do not fit give way, but never the one that the rows are sorted by. */
static void
choose_columns (HlBranchList *self, gboolean *is_shown)
{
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
  int room = hl_fitted_list_get_room (HL_FITTED_LIST (self));

  for (HlBranchColumn id = 0; id < HL_N_BRANCH_COLUMNS; id++)
    room -= looks[id].rank == self->rank ? count_characters (self, id) + CELL_PADDING : 0;

  for (guint i = 0; i < G_N_ELEMENTS (by_importance); i++)
    {
      HlBranchColumn id = by_importance[i];

      is_shown[id] = hl_branch_column_suits (id, self->survey->projection);
      if (is_shown[id] && looks[id].rank != self->rank)
        {
          room -= count_characters (self, id) + CELL_PADDING;
          is_shown[id] = i < 2 || room >= (i > 2 ? SPARE_CHARACTERS : 0);
        }
    }
}

static void
show_rows (HlFittedList *list)
{
  HlBranchList *self = HL_BRANCH_LIST (list);
  HlTableColumn columns[HL_N_BRANCH_COLUMNS + 1] = { 0 }, *column = columns;
  gboolean is_shown[HL_N_BRANCH_COLUMNS] = { 0 };

  if (self->survey == NULL)
    {
      hl_table_show (self->table, 0, NULL);
      return;
    }
  choose_columns (self, is_shown);
  for (HlBranchColumn id = 0; id < HL_N_BRANCH_COLUMNS; id++)
    if (is_shown[id])
      *column++
          = (HlTableColumn){ id, hl_branch_column_get_title (id), count_characters (self, id) + 1,
                             id <= HL_BRANCH_COLUMN_SPLIT,
                             id == HL_BRANCH_COLUMN_FUNCTION || id == HL_BRANCH_COLUMN_SPLIT };
  hl_table_show (self->table, self->indexes->len, columns);
  hl_branch_list_show_rank (self, self->rank, self->reversed);
}

static void
hl_branch_list_dispose (GObject *object)
{
  HlBranchList *self = HL_BRANCH_LIST (object);

  G_OBJECT_CLASS (hl_branch_list_parent_class)->dispose (object);
  g_clear_pointer (&self->indexes, g_array_unref);
  g_clear_pointer (&self->survey, hl_branch_survey_unref);
}

static void
hl_branch_list_class_init (HlBranchListClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = hl_branch_list_dispose;
  HL_FITTED_LIST_CLASS (klass)->show_rows = show_rows;
  g_signal_new ("chosen", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_POINTER);
  g_signal_new ("sorted", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_BOOLEAN);
}

static void
hl_branch_list_init (HlBranchList *self)
{
  static const HlTableSource source
      = { fill_cell, describe_cell, choose_row, .sort = sort_by, .paint = paint_split };

  self->table = hl_fitted_list_get_table (HL_FITTED_LIST (self));
  hl_table_set_source (self->table, &source, self, _ ("Branches"));
}

void
hl_branch_list_set_rows (HlBranchList *self,
                         HlBranchSurvey *survey,
                         GArray *indexes,
                         gboolean short_names)
{
  g_autoptr (HlBranchSurvey) old_survey = self->survey;
  g_autoptr (GArray) old_indexes = self->indexes;

  self->survey = survey != NULL ? hl_branch_survey_ref (survey) : NULL;
  self->indexes = survey != NULL ? g_array_ref (indexes) : NULL;
  self->short_names = short_names;
  show_rows (HL_FITTED_LIST (self));
  if (indexes != old_indexes)
    {
      hl_table_select (self->table, HL_NONE);
      hl_table_scroll_to (self->table, 0);
    }
}

void
hl_branch_list_show_rank (HlBranchList *self, HlBranchRank rank, gboolean reversed)
{
  HlBranchColumn id = 0;

  while (id < HL_N_BRANCH_COLUMNS && looks[id].rank != rank)
    id++;
  self->rank = rank;
  self->reversed = reversed;
  hl_table_set_sort (self->table, id, reversed);
}
