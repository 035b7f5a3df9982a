#include "charts/branches/hl-branch-chart.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/hl-error.h"
#include "report/branches/hl-branch-cells.h"
#include "report/hl-report.h"
#include "report/hl-format.h"
#include "charts/hl-label-paint.h"

#define PADDING 10
/* In lines of text. */
#define ROW_HEIGHT 1.5
#define MAX_COLUMN_WIDTH 36

struct _HlBranchChart
{
  HlChart parent_instance;

  HlBranchSurvey *survey;
  GArray *indexes;
  guint n_rows;
  gboolean short_names;
  PangoFontDescription *font;
};

G_DEFINE_FINAL_TYPE (HlBranchChart, hl_branch_chart, HL_TYPE_CHART)

typedef struct
{
  PangoLayout *layout;
  double row_height;
  double widths[HL_N_BRANCH_COLUMNS]; /* 0 for a column that is left out */
  double width;
} Grid;

static double
measure_cell (HlBranchChart *self, PangoLayout *layout, guint32 index, HlBranchColumn column)
{
  g_auto (HlLabel) label = { 0 };
  g_autofree char *text = NULL;

  if (column == HL_BRANCH_COLUMN_SPLIT)
    {
      hl_branch_survey_make_label (self->survey, index, HL_WORDS_ALL, &label);
      return hl_label_measure (&label, layout);
    }
  text = hl_branch_survey_format_cell (self->survey, index, column, self->short_names);
  return MIN (MAX_COLUMN_WIDTH * hl_draw_get_line_height (layout),
              hl_draw_measure_text (layout, text));
}

static Grid
lay_out (HlBranchChart *self, PangoLayout *layout)
{
  Grid grid = { layout, round (ROW_HEIGHT * hl_draw_get_line_height (layout)) };

  for (HlBranchColumn column = 0; column < HL_N_BRANCH_COLUMNS; column++)
    {
      double widest = hl_draw_measure_text (layout, hl_branch_column_get_title (column));

      if (!hl_branch_column_suits (column, self->survey->projection))
        continue;
      for (guint i = 0; i < self->n_rows; i++)
        widest = fmax (
            widest, measure_cell (self, layout, g_array_index (self->indexes, guint32, i), column));
      grid.widths[column] = ceil (widest) + 1 + 2 * PADDING;
      grid.width += grid.widths[column];
    }
  return grid;
}

static void
hl_branch_chart_measure (HlChart *chart, double *width, double *height)
{
  HlBranchChart *self = HL_BRANCH_CHART (chart);
  g_autoptr (PangoLayout) layout = hl_draw_new_layout (self->font);
  Grid grid = lay_out (self, layout);

  *width = grid.width;
  *height = (self->n_rows + 1) * grid.row_height;
}

static char *
describe_row (const HlBranchSurvey *survey, guint32 index)
{
  g_autofree char *name
      = hl_branch_survey_format_cell (survey, index, HL_BRANCH_COLUMN_FUNCTION, FALSE);
  g_autofree char *branch
      = hl_branch_survey_format_cell (survey, index, HL_BRANCH_COLUMN_SPLIT, FALSE);

  return g_strjoin ("\n", name, branch, NULL);
}

/* INDEX is HL_NONE for the titles. */
static void
paint_row (
    HlBranchChart *self, cairo_t *cr, const HlPalette *palette, const Grid *grid, guint32 index)
{
  double x = PADDING, top = round ((grid->row_height - hl_draw_get_line_height (grid->layout)) / 2);

  if (index != HL_NONE)
    HL_SVG_TITLE (cr, ((cairo_rectangle_t){ 0, 0, grid->width, grid->row_height }),
                  describe_row (self->survey, index));
  for (HlBranchColumn column = 0; column < HL_N_BRANCH_COLUMNS; x += grid->widths[column++])
    {
      g_auto (HlLabel) label = { 0 };
      g_autofree char *text = NULL;

      if (grid->widths[column] == 0)
        continue;
      if (column == HL_BRANCH_COLUMN_SPLIT && index != HL_NONE)
        {
          hl_branch_survey_make_label (self->survey, index, HL_WORDS_ALL, &label);
          hl_label_paint (&label, cr, grid->layout, palette, x, grid->row_height / 2);
          continue;
        }
      text = index == HL_NONE
                 ? g_strdup (hl_branch_column_get_title (column))
                 : hl_branch_survey_format_cell (self->survey, index, column, self->short_names);
      hl_draw_set_color (cr, index == HL_NONE || column == HL_BRANCH_COLUMN_PLACE
                                 ? palette->dim_text
                                 : palette->text);
      hl_draw_text (cr, grid->layout, text, x, top, grid->widths[column] - 2 * PADDING,
                    column > HL_BRANCH_COLUMN_SPLIT ? PANGO_ALIGN_RIGHT : PANGO_ALIGN_LEFT);
    }
}

static void
hl_branch_chart_paint (HlChart *chart, cairo_t *cr, const HlPalette *palette)
{
  HlBranchChart *self = HL_BRANCH_CHART (chart);
  g_autoptr (PangoLayout) layout = hl_draw_new_layout (self->font);
  Grid grid = lay_out (self, layout);

  cairo_save (cr);
  for (guint i = 0; i <= self->n_rows; i++)
    {
      hl_draw_set_color (cr, i == 0 ? palette->surface : hl_color_with_alpha (palette->rule, 0.6));
      cairo_rectangle (cr, 0, grid.row_height, grid.width, i == 0 ? -grid.row_height : -1);
      cairo_fill (cr);
      paint_row (self, cr, palette, &grid,
                 i == 0 ? HL_NONE : g_array_index (self->indexes, guint32, i - 1));
      cairo_translate (cr, 0, grid.row_height);
    }
  cairo_restore (cr);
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
  pango_font_description_free (self->font);
  G_OBJECT_CLASS (hl_branch_chart_parent_class)->finalize (object);
}

static void
hl_branch_chart_class_init (HlBranchChartClass *klass)
{
  HlChartClass *chart_class = HL_CHART_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = hl_branch_chart_finalize;
  chart_class->measure = hl_branch_chart_measure;
  chart_class->paint = hl_branch_chart_paint;
  chart_class->text_extension = "tsv";
  chart_class->write_text = hl_branch_chart_write_text;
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
  self->font = pango_font_description_copy (font);
  add_caption (self, rank);
  return HL_CHART (self);
}
