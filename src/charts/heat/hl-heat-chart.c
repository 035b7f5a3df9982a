#include "charts/heat/hl-heat-chart.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "report/hl-format.h"
#include "base/hl-text.h"

#define MAX_COLUMNS 32

struct _HlHeatChart
{
  HlChart parent_instance;

  HlHeatGrid *whole;
  HlHeatGrid *shown;
  HlHeatStyle style;
  guint32 function;
};

G_DEFINE_FINAL_TYPE (HlHeatChart, hl_heat_chart, HL_TYPE_CHART)

/* A layout belongs to one thread, so each use makes its own. */
static HlHeatLayout *
lay_out (HlHeatChart *self)
{
  return hl_heat_layout_new (self->shown, &self->style, NULL);
}

static void
hl_heat_chart_measure (HlChart *chart, double *width, double *height)
{
  g_autoptr (HlHeatLayout) layout = lay_out (HL_HEAT_CHART (chart));

  *width = hl_heat_layout_get_width (layout);
  *height = hl_heat_layout_get_height (layout);
}

static void
hl_heat_chart_paint (HlChart *chart, cairo_t *cr, const HlPalette *palette)
{
  HlHeatChart *self = HL_HEAT_CHART (chart);
  g_autoptr (HlHeatLayout) layout = lay_out (self);
  HlHeatViewport viewport = { .width = hl_heat_layout_get_width (layout),
                              .height = hl_heat_layout_get_height (layout),
                              .function = self->function };

  hl_heat_layout_paint (layout, &viewport, cr, palette);
}

static void
hl_heat_chart_write_text (HlChart *chart, GString *text)
{
  hl_heat_write_tsv (HL_HEAT_CHART (chart)->whole, text);
}

static void
hl_heat_chart_finalize (GObject *object)
{
  hl_heat_grid_unref (HL_HEAT_CHART (object)->whole);
  hl_heat_grid_unref (HL_HEAT_CHART (object)->shown);
  G_OBJECT_CLASS (hl_heat_chart_parent_class)->finalize (object);
}

static void
hl_heat_chart_class_init (HlHeatChartClass *klass)
{
  HlChartClass *chart_class = HL_CHART_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = hl_heat_chart_finalize;
  chart_class->measure = hl_heat_chart_measure;
  chart_class->paint = hl_heat_chart_paint;
  chart_class->text_extension = "tsv";
  chart_class->write_text = hl_heat_chart_write_text;
}

static void
hl_heat_chart_init (HlHeatChart *self)
{
}

static char *
make_title (const HlHeatTable *table)
{
  const HlHeatQuery *query = &table->query;
  const char *scope = hl_path_get_base (query->file != NULL ? query->file : query->object);

  if (query->function != HL_NONE)
    scope = table->projection->functions[query->function].name;
  if (scope == NULL)
    return g_strdup (_ ("Heat table"));
  /* Translators: %s is a function, an object or a file. */
  return g_strdup_printf (_ ("Heat table of %s"), *scope != '\0' ? scope : HL_HEAT_OTHER);
}

static void
take_note (HlHeatChart *self, char *note)
{
  hl_chart_add_note (HL_CHART (self), note);
  g_free (note);
}

static void
add_notes (HlHeatChart *self)
{
  g_autofree char *rows = hl_format_count (self->whole->n_rows);
  g_autofree char *columns = hl_format_count (self->whole->n_columns);

  take_note (self, hl_heat_describe_counts (self->whole->table));
  if (self->shown->n_rows < self->whole->n_rows)
    take_note (self,
               g_strdup_printf (_ ("Cut to the top %u of %s rows; the last row sums the rest."),
                                self->shown->n_rows, rows));
  if (self->shown->n_columns < self->whole->n_columns)
    take_note (self, g_strdup_printf (
                         _ ("Cut to the first %u of %s columns; the last column sums the rest."),
                         self->shown->n_columns, columns));
}

HlChart *
hl_heat_chart_new (
    HlHeatGrid *grid, const HlHeatStyle *style, guint32 max_rows, guint32 function, GError **error)
{
  g_autoptr (HlHeatLayout) layout = NULL;
  g_autofree char *title = NULL;
  HlHeatChart *self;
  HlLegend legend;

  if (grid->table->n_columns == 0)
    {
      g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA,
                           _ ("Nothing was counted, so there is no heat table"));
      return NULL;
    }

  self = g_object_new (HL_TYPE_HEAT_CHART, NULL);
  self->whole = hl_heat_grid_ref (grid);
  self->shown = hl_heat_grid_cut (grid, MIN (max_rows, HL_HEAT_CHART_MAX_ROWS), MAX_COLUMNS);
  self->style = *style;
  self->function = function;

  title = make_title (grid->table);
  hl_chart_set_caption (HL_CHART (self), title, grid->table->projection);
  layout = lay_out (self);
  hl_heat_layout_get_legend (layout, &legend);
  hl_chart_set_legend (HL_CHART (self), &legend);
  hl_legend_clear (&legend);
  add_notes (self);
  return HL_CHART (self);
}
