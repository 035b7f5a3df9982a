#include "charts/branches/hl-branch-chart.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "report/branches/hl-branch-cells.h"
#include "report/hl-report.h"
#include "report/hl-format.h"

struct _HlBranchChart
{
  HlGridChart parent_instance;

  HlBranchSurvey *survey;
  GArray *indexes;
  guint n_rows;
  gboolean short_names;
};

G_DEFINE_FINAL_TYPE (HlBranchChart, hl_branch_chart, HL_TYPE_GRID_CHART)

static void
hl_branch_chart_fill (
    HlGridChart *chart, guint row, guint column, HlCellContent *cell, HlLabel *label)
{
  HlBranchChart *self = HL_BRANCH_CHART (chart);
  guint32 index = g_array_index (self->indexes, guint32, row);

  cell->is_painted = column == HL_BRANCH_COLUMN_SPLIT;
  cell->is_dim = column == HL_BRANCH_COLUMN_PLACE;
  if (cell->is_painted)
    hl_branch_survey_make_label (self->survey, index, HL_WORDS_ALL, label);
  else
    cell->text = hl_branch_survey_format_cell (self->survey, index, column, self->short_names);
}

static char *
hl_branch_chart_describe (HlGridChart *chart, guint row)
{
  HlBranchChart *self = HL_BRANCH_CHART (chart);
  guint32 index = g_array_index (self->indexes, guint32, row);
  g_autofree char *name
      = hl_branch_survey_format_cell (self->survey, index, HL_BRANCH_COLUMN_FUNCTION, FALSE);
  g_autofree char *branch
      = hl_branch_survey_format_cell (self->survey, index, HL_BRANCH_COLUMN_SPLIT, FALSE);

  return g_strjoin ("\n", name, branch, NULL);
}

static void
write_row (const HlBranchSurvey *survey, guint32 index, HlReport *report)
{
  const HlBranch *branch = hl_branch_survey_get (survey, index);
  const HlBranchPast *past = hl_branch_survey_get_past (survey, index);

  hl_report_text (report, survey->projection->functions[branch->function].name);
  hl_report_text (report, branch->place.file);
  hl_report_number_if (report, branch->place.line != 0, branch->place.line);
  hl_report_number_if (report, branch->place.address != HL_NO_ADDRESS, branch->place.address);
  hl_report_text (report, branch->kind == HL_BRANCH_CONDITIONAL ? "conditional"
                          : branch->kind == HL_BRANCH_SWITCH    ? "switch"
                                                                : "jump");
  hl_report_number (report, branch->executed);
  hl_report_number (report, branch->taken.count);
  hl_report_number_if (report, branch->taken.target.line != 0, branch->taken.target.line);
  hl_report_number_if (report, branch->flags & HL_BRANCH_HAS_MISSES, branch->mispredicted);
  if (survey->pasts != NULL)
    {
      hl_report_number_if (report, past->executed > 0, past->executed);
      hl_report_number_if (report, past->executed > 0, past->taken);
      hl_report_boolean (report, hl_branch_is_flipped (branch, past));
    }
  hl_report_end_row (report);
}

static void
hl_branch_chart_write_text (HlChart *chart, GString *text)
{
  HlBranchChart *self = HL_BRANCH_CHART (chart);
  g_autoptr (HlReport) report = hl_report_new_tsv (text);

  hl_report_keys (report,
                  "function file line address kind executed taken target_line mispredicted");
  if (self->survey->pasts != NULL)
    hl_report_keys (report, "base_executed base_taken flipped");
  hl_report_end_row (report);
  for (guint i = 0; i < self->indexes->len; i++)
    write_row (self->survey, g_array_index (self->indexes, guint32, i), report);
}

static void
hl_branch_chart_finalize (GObject *object)
{
  HlBranchChart *self = HL_BRANCH_CHART (object);

  hl_branch_survey_unref (self->survey);
  g_array_unref (self->indexes);
  G_OBJECT_CLASS (hl_branch_chart_parent_class)->finalize (object);
}

static void
hl_branch_chart_class_init (HlBranchChartClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = hl_branch_chart_finalize;
  HL_CHART_CLASS (klass)->write_text = hl_branch_chart_write_text;
  HL_GRID_CHART_CLASS (klass)->fill = hl_branch_chart_fill;
  HL_GRID_CHART_CLASS (klass)->describe = hl_branch_chart_describe;
}

static void
hl_branch_chart_init (HlBranchChart *self)
{
}

static void
add_caption (HlBranchChart *self, HlBranchRank rank)
{
  guint n_left = self->indexes->len - self->n_rows;
  /* Translators: the title of a table; %s is its order, such as "Most Executed". */
  g_autofree char *title = g_strdup_printf (_ ("Branches: %s"), hl_branch_rank_get_title (rank));
  g_autofree char *explanation = hl_branch_survey_explain (self->survey);
  g_autofree char *count = hl_format_count (n_left);
  g_autofree char *rest = g_strdup_printf (
      ngettext ("%s more branch is not shown.", "%s more branches are not shown.", n_left), count);

  hl_chart_set_caption (HL_CHART (self), title, self->survey->projection);
  if (n_left > 0)
    hl_chart_add_note (HL_CHART (self), rest);
  if (explanation != NULL)
    hl_chart_add_note (HL_CHART (self), explanation);
}

HlChart *
hl_branch_chart_new (HlBranchSurvey *survey,
                     GArray *indexes,
                     HlBranchRank rank,
                     guint max_rows,
                     gboolean short_names,
                     const PangoFontDescription *font,
                     GError **error)
{
  const HlProfile *profile = survey->projection->profile;
  HlBranchChart *self;

  if (indexes->len == 0)
    {
      g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA,
                           hl_profile_has (profile, HL_HAS_BRANCHES)
                               ? _ ("No branch fits the ranking, the search and the filters")
                               : hl_profile_get_advice (profile, HL_HAS_BRANCHES));
      return NULL;
    }
  self = g_object_new (HL_TYPE_BRANCH_CHART, NULL);
  self->survey = hl_branch_survey_ref (survey);
  self->indexes = g_array_ref (indexes);
  self->n_rows = MIN (indexes->len, max_rows);
  self->short_names = short_names;
  hl_grid_chart_set_rows (HL_GRID_CHART (self), self->n_rows, font);
  for (HlBranchColumn id = 0; id < HL_N_BRANCH_COLUMNS; id++)
    if (hl_branch_column_suits (id, survey->projection))
      hl_grid_chart_add_column (HL_GRID_CHART (self), id, hl_branch_column_get_title (id),
                                id <= HL_BRANCH_COLUMN_SPLIT);
  add_caption (self, rank);
  return HL_CHART (self);
}
