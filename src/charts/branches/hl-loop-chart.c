#include "charts/branches/hl-loop-chart.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "report/hl-format.h"

struct _HlLoopChart
{
  HlGridChart parent_instance;

  HlLoopSurvey *survey;
  GArray *indexes;
  HlLoopStyle style;
};

G_DEFINE_FINAL_TYPE (HlLoopChart, hl_loop_chart, HL_TYPE_GRID_CHART)

static void
hl_loop_chart_fill (
    HlGridChart *chart, guint row, guint column, HlCellContent *cell, HlLabel *label)
{
  HlLoopChart *self = HL_LOOP_CHART (chart);

  hl_loop_survey_fill_cell (self->survey, g_array_index (self->indexes, guint32, row), column,
                            &self->style, cell);
}

static char *
hl_loop_chart_describe (HlGridChart *chart, guint row)
{
  HlLoopChart *self = HL_LOOP_CHART (chart);

  return hl_loop_survey_describe (self->survey, g_array_index (self->indexes, guint32, row));
}

static void
hl_loop_chart_write_text (HlChart *chart, GString *text)
{
  HlLoopChart *self = HL_LOOP_CHART (chart);
  g_autoptr (HlReport) report = hl_report_new_tsv (text);

  hl_loop_survey_report (self->survey, self->indexes, self->indexes->len, report);
}

static void
hl_loop_chart_finalize (GObject *object)
{
  HlLoopChart *self = HL_LOOP_CHART (object);

  hl_loop_survey_unref (self->survey);
  g_array_unref (self->indexes);
  G_OBJECT_CLASS (hl_loop_chart_parent_class)->finalize (object);
}

static void
hl_loop_chart_class_init (HlLoopChartClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = hl_loop_chart_finalize;
  HL_CHART_CLASS (klass)->write_text = hl_loop_chart_write_text;
  HL_GRID_CHART_CLASS (klass)->fill = hl_loop_chart_fill;
  HL_GRID_CHART_CLASS (klass)->describe = hl_loop_chart_describe;
}

static void
hl_loop_chart_init (HlLoopChart *self)
{
}

HlChart *
hl_loop_chart_new (HlLoopSurvey *survey,
                   GArray *indexes,
                   guint max_rows,
                   const HlLoopStyle *style,
                   const PangoFontDescription *font,
                   GError **error)
{
  guint n_rows = MIN (indexes->len, max_rows), n_left = indexes->len - n_rows;
  g_autofree char *explanation = hl_loop_survey_explain (survey);
  g_autofree char *count = hl_format_count (n_left);
  g_autofree char *rest = g_strdup_printf (
      ngettext ("%s more loop is not shown.", "%s more loops are not shown.", n_left), count);
  HlLoopChart *self;

  if (indexes->len == 0)
    {
      g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA,
                           survey->loops->len == 0 && explanation != NULL
                               ? explanation
                               : _ ("No loop fits the search and the filters"));
      return NULL;
    }
  self = g_object_new (HL_TYPE_LOOP_CHART, NULL);
  self->survey = hl_loop_survey_ref (survey);
  self->indexes = g_array_ref (indexes);
  self->style = *style;
  hl_grid_chart_set_rows (HL_GRID_CHART (self), n_rows, font);
  for (HlLoopColumn id = 0; id < HL_N_LOOP_COLUMNS; id++)
    if (hl_loop_column_suits (id, survey))
      hl_grid_chart_add_column (HL_GRID_CHART (self), id, hl_loop_column_get_title (id),
                                hl_loop_column_is_text (id));
  hl_chart_set_caption (HL_CHART (self), _ ("Loops"), survey->projection);
  if (n_left > 0)
    hl_chart_add_note (HL_CHART (self), rest);
  if (explanation != NULL)
    hl_chart_add_note (HL_CHART (self), explanation);
  return HL_CHART (self);
}
