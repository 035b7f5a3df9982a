#include "charts/branches/hl-grid-chart.h"

#include <math.h>

#include "base/hl-types.h"
#include "charts/hl-label-paint.h"

#define PADDING 10
/* In lines of text. */
#define ROW_HEIGHT 1.5
#define MAX_COLUMN_WIDTH 36
#define INDENT 0.8

typedef struct
{
  GArray *columns; /* HlTableColumn */
  guint n_rows;
  PangoFontDescription *font;
} HlGridChartPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (HlGridChart, hl_grid_chart, HL_TYPE_CHART)

typedef struct
{
  HlGridChart *chart;
  const HlTableColumn *columns;
  guint n_columns;
  PangoLayout *layout;
  double line_height;
  double row_height;
  double *widths;
  double width;
} Grid;

static void
grid_clear (Grid *grid)
{
  g_object_unref (grid->layout);
  g_free (grid->widths);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Grid, grid_clear)

static double
measure_cell (const Grid *grid, guint row, guint id)
{
  g_auto (HlCellContent) cell = { 0 };
  g_auto (HlLabel) label = { 0 };

  HL_GRID_CHART_GET_CLASS (grid->chart)->fill (grid->chart, row, id, &cell, &label);
  if (cell.is_painted)
    return hl_label_measure (&label, grid->layout);
  return cell.depth * INDENT * grid->line_height
         + MIN (MAX_COLUMN_WIDTH * grid->line_height,
                hl_draw_measure_text (grid->layout, cell.text ?: ""));
}

static Grid
lay_out (HlGridChart *self)
{
  const HlGridChartPrivate *priv = hl_grid_chart_get_instance_private (self);
  Grid grid = { self, (const HlTableColumn *)(gpointer)priv->columns->data, priv->columns->len,
                hl_draw_new_layout (priv->font), .widths = g_new0 (double, priv->columns->len) };

  grid.line_height = hl_draw_get_line_height (grid.layout);
  grid.row_height = round (ROW_HEIGHT * grid.line_height);
  for (guint i = 0; i < grid.n_columns; i++)
    {
      double widest = hl_draw_measure_text (grid.layout, grid.columns[i].title);

      for (guint row = 0; row < priv->n_rows; row++)
        widest = fmax (widest, measure_cell (&grid, row, grid.columns[i].id));
      grid.widths[i] = ceil (widest) + 1 + 2 * PADDING;
      grid.width += grid.widths[i];
    }
  return grid;
}

static void
hl_grid_chart_measure (HlChart *chart, double *width, double *height)
{
  const HlGridChartPrivate *priv = hl_grid_chart_get_instance_private (HL_GRID_CHART (chart));
  g_auto (Grid) grid = lay_out (HL_GRID_CHART (chart));

  *width = grid.width;
  *height = (priv->n_rows + 1) * grid.row_height;
}

/* ROW is HL_NONE for the titles. */
static void
paint_row (const Grid *grid, cairo_t *cr, const HlPalette *palette, guint row)
{
  const HlGridChartClass *klass = HL_GRID_CHART_GET_CLASS (grid->chart);
  double x = PADDING, top = round ((grid->row_height - grid->line_height) / 2);

  if (row != HL_NONE)
    HL_SVG_TITLE (cr, ((cairo_rectangle_t){ 0, 0, grid->width, grid->row_height }),
                  klass->describe (grid->chart, row));
  for (guint i = 0; i < grid->n_columns; x += grid->widths[i++])
    {
      g_auto (HlCellContent) cell = { 0 };
      g_auto (HlLabel) label = { 0 };
      double indent;

      if (row != HL_NONE)
        klass->fill (grid->chart, row, grid->columns[i].id, &cell, &label);
      else
        cell = (HlCellContent){ g_strdup (grid->columns[i].title), .is_dim = TRUE };
      indent = cell.depth * INDENT * grid->line_height;
      hl_draw_set_color (cr, cell.is_dim ? palette->dim_text : palette->text);
      if (cell.is_painted)
        hl_label_paint (&label, cr, grid->layout, palette, x, grid->row_height / 2);
      else
        hl_draw_text (cr, grid->layout, cell.text ?: "", x + indent, top,
                      grid->widths[i] - indent - 2 * PADDING,
                      grid->columns[i].is_text ? PANGO_ALIGN_LEFT : PANGO_ALIGN_RIGHT);
    }
}

static void
hl_grid_chart_paint (HlChart *chart, cairo_t *cr, const HlPalette *palette)
{
  const HlGridChartPrivate *priv = hl_grid_chart_get_instance_private (HL_GRID_CHART (chart));
  g_auto (Grid) grid = lay_out (HL_GRID_CHART (chart));

  cairo_save (cr);
  for (guint i = 0; i <= priv->n_rows; i++)
    {
      hl_draw_set_color (cr, i == 0 ? palette->surface : hl_color_with_alpha (palette->rule, 0.6));
      cairo_rectangle (cr, 0, grid.row_height, grid.width, i == 0 ? -grid.row_height : -1);
      cairo_fill (cr);
      paint_row (&grid, cr, palette, i == 0 ? HL_NONE : i - 1);
      cairo_translate (cr, 0, grid.row_height);
    }
  cairo_restore (cr);
}

static void
hl_grid_chart_finalize (GObject *object)
{
  HlGridChartPrivate *priv = hl_grid_chart_get_instance_private (HL_GRID_CHART (object));

  g_array_unref (priv->columns);
  pango_font_description_free (priv->font);
  G_OBJECT_CLASS (hl_grid_chart_parent_class)->finalize (object);
}

static void
hl_grid_chart_class_init (HlGridChartClass *klass)
{
  HlChartClass *chart_class = HL_CHART_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = hl_grid_chart_finalize;
  chart_class->measure = hl_grid_chart_measure;
  chart_class->paint = hl_grid_chart_paint;
  chart_class->text_extension = "tsv";
}

static void
hl_grid_chart_init (HlGridChart *self)
{
  HlGridChartPrivate *priv = hl_grid_chart_get_instance_private (self);

  priv->columns = g_array_new (FALSE, FALSE, sizeof (HlTableColumn));
}

void
hl_grid_chart_set_rows (HlGridChart *self, guint n_rows, const PangoFontDescription *font)
{
  HlGridChartPrivate *priv = hl_grid_chart_get_instance_private (self);

  priv->n_rows = n_rows;
  priv->font = pango_font_description_copy (font);
}

void
hl_grid_chart_add_column (HlGridChart *self, guint id, const char *title, gboolean is_text)
{
  const HlGridChartPrivate *priv = hl_grid_chart_get_instance_private (self);

  g_array_append_vals (priv->columns, &(HlTableColumn){ id, title, .is_text = is_text }, 1);
}
