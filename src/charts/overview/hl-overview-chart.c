#include "charts/overview/hl-overview-chart.h"

#include <glib/gi18n.h>
#include <math.h>

#include "charts/overview/hl-overview-items.h"
#include "report/hl-report.h"
#include "report/hl-describe.h"
#include "report/hl-function-columns.h"
#include "base/hl-plain-text.h"

#define PADDING HL_OVERVIEW_PADDING
#define MIN_WIDTH 640
/* In lines of text. */
#define ROW_HEIGHT 1.7
#define MIN_NAME_WIDTH 18
#define MAX_NAME_WIDTH 36
#define MIN_NUMBER_WIDTH 4.5

struct _HlOverviewChart
{
  HlChart parent_instance;

  HlProjection *projection;
  PangoFontDescription *font;
  GArray *cells;     /* HlCellContent, row after row; the first has the titles */
  GArray *functions; /* of the other rows */
  guint n_columns;
  double widths[HL_MAX_FUNCTION_COLUMNS];
  double width;
  double row_height;

  GArray *items;  /* HlOverviewItem, from the top */
  guint table_at; /* the item before which the table stands */
};

G_DEFINE_FINAL_TYPE (HlOverviewChart, hl_overview_chart, HL_TYPE_CHART)

static void
paint_bar (cairo_t *cr, HlColor color, double x, double y, double length)
{
  hl_draw_set_color (cr, color);
  cairo_rectangle (cr, x, y, length, HL_CELL_BAR_HEIGHT);
  cairo_fill (cr);
}

static void
paint_table (HlOverviewChart *self, cairo_t *cr, const HlPalette *palette, double y)
{
  g_autoptr (PangoLayout) layout = hl_draw_new_layout (self->font);
  double margin = floor ((self->row_height - hl_draw_get_line_height (layout)) / 2);
  double x = 0;

  hl_draw_set_color (cr, palette->surface);
  cairo_rectangle (cr, 0, y, self->width, self->row_height);
  cairo_fill (cr);
  for (guint i = 0; i < self->cells->len; i++)
    {
      const HlCellContent *cell = &g_array_index (self->cells, HlCellContent, i);
      guint column = i % self->n_columns;
      double room = self->widths[column] - 2 * PADDING;

      if (column == 0 && i > 0)
        HL_SVG_TITLE (
            cr, ((cairo_rectangle_t){ 0, y, self->width, self->row_height }),
            hl_describe_function (self->projection, g_array_index (self->functions, guint32,
                                                                   i / self->n_columns - 1)));
      hl_draw_set_color (cr, cell->is_dim ? palette->dim_text : palette->text);
      hl_draw_text (cr, layout, cell->text, x + PADDING, y + margin, room,
                    column == 0 ? PANGO_ALIGN_LEFT : PANGO_ALIGN_RIGHT);
      if (cell->bar != 0)
        {
          double top = y + self->row_height - margin;

          paint_bar (cr, hl_cell_get_track_color (palette), x + PADDING, top, room);
          paint_bar (cr, hl_cell_get_bar_color (cell, palette), x + PADDING, top,
                     round (MIN (fabs (cell->bar), 1) * room));
        }

      x += self->widths[column];
      if (column == self->n_columns - 1)
        {
          x = 0;
          y += self->row_height;
        }
    }
}

/* Gives the height. CR is NULL to measure only. */
static double
place_page (HlOverviewChart *self, cairo_t *cr, const HlPalette *palette)
{
  const HlOverviewItem *items = (const HlOverviewItem *)self->items->data;
  HlOverviewPage page = { cr, palette, self->font, self->width, self->row_height };
  guint n_rows = self->cells->len / self->n_columns;

  hl_overview_page_place (&page, items, self->table_at);
  if (cr != NULL)
    paint_table (self, cr, palette, page.y);
  page.y += n_rows * self->row_height;
  hl_overview_page_place (&page, items + self->table_at, self->items->len - self->table_at);
  return page.y;
}

static void
hl_overview_chart_measure (HlChart *chart, double *width, double *height)
{
  *width = HL_OVERVIEW_CHART (chart)->width;
  *height = place_page (HL_OVERVIEW_CHART (chart), NULL, hl_palette_get (FALSE, FALSE));
}

static void
hl_overview_chart_paint (HlChart *chart, cairo_t *cr, const HlPalette *palette)
{
  place_page (HL_OVERVIEW_CHART (chart), cr, palette);
}

static void
add_tsv_costs (HlReport *report, const HlProjection *side, guint32 function)
{
  gboolean is_present = (side->flags[function] & HL_FUNCTION_PRESENT) != 0;

  hl_report_number_if (report, is_present, side->self[function]);
  hl_report_number_if (report, is_present, side->inclusive[function]);
  hl_report_number_if (report, is_present, side->called[function]);
}

static void
hl_overview_chart_write_text (HlChart *chart, GString *text)
{
  const HlProjection *projection = HL_OVERVIEW_CHART (chart)->projection;
  const HlProjection *base = projection->base;
  g_autoptr (GArray) functions = hl_projection_sort_functions (
      projection, base != NULL ? HL_ORDER_SELF_CHANGE : HL_ORDER_SELF, G_MAXUINT32);
  g_autoptr (HlReport) report = hl_report_new_tsv (text);

  hl_report_keys (report, "name file object self inclusive called");
  if (base != NULL)
    hl_report_keys (report, "base_self base_inclusive base_called");
  hl_report_keys (report, "in_cycle lower_bound estimated");
  hl_report_end_row (report);
  for (guint i = 0; i < functions->len; i++)
    {
      guint32 function = g_array_index (functions, guint32, i);
      guint flags = projection->flags[function] | (base != NULL ? base->flags[function] : 0);

      hl_report_text (report, projection->functions[function].name);
      hl_report_text (report, projection->functions[function].file);
      hl_report_text (report, projection->functions[function].object);
      add_tsv_costs (report, projection, function);
      if (base != NULL)
        add_tsv_costs (report, base, function);
      hl_report_boolean (report, (flags & HL_FUNCTION_IN_CYCLE) != 0);
      hl_report_boolean (report, (flags & HL_FUNCTION_LOWER_BOUND) != 0);
      hl_report_boolean (report, (flags & HL_FUNCTION_ESTIMATED) != 0);
      hl_report_end_row (report);
    }
}

static void
hl_overview_chart_finalize (GObject *object)
{
  HlOverviewChart *self = HL_OVERVIEW_CHART (object);

  hl_projection_unref (self->projection);
  pango_font_description_free (self->font);
  g_array_unref (self->items);
  g_array_unref (self->cells);
  g_array_unref (self->functions);
  G_OBJECT_CLASS (hl_overview_chart_parent_class)->finalize (object);
}

static void
hl_overview_chart_class_init (HlOverviewChartClass *klass)
{
  HlChartClass *chart_class = HL_CHART_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = hl_overview_chart_finalize;
  chart_class->measure = hl_overview_chart_measure;
  chart_class->paint = hl_overview_chart_paint;
  chart_class->text_extension = "tsv";
  chart_class->write_text = hl_overview_chart_write_text;
}

static void
hl_overview_chart_init (HlOverviewChart *self)
{
  self->cells = g_array_new (FALSE, FALSE, sizeof (HlCellContent));
  g_array_set_clear_func (self->cells, (GDestroyNotify)hl_cell_content_clear);
}

static void
add_cells (HlOverviewChart *self, GArray *functions, gboolean percent, gboolean short_names)
{
  const HlProjection *projection = self->projection;
  HlFunctionRows rows = { self->projection, { .ratio = HL_NONE } };
  HlTableColumn columns[HL_MAX_FUNCTION_COLUMNS];

  if (projection->base != NULL && functions->len > 0)
    {
      guint32 first = g_array_index (functions, guint32, 0);

      rows.largest_change = fabs (hl_projection_get_self_news (projection, first));
    }
  hl_function_columns_list (&rows, FALSE, columns);
  for (; columns[self->n_columns].title != NULL; self->n_columns++)
    g_array_append_vals (self->cells, &(HlCellContent){ g_strdup (columns[self->n_columns].title) },
                         1);

  for (guint i = 0; i < functions->len * self->n_columns; i++)
    {
      g_auto (HlCellContent) cell = { 0 };
      g_autofree char *line = NULL;
      HlCellContent kept;

      hl_function_columns_fill (&rows, percent, short_names,
                                g_array_index (functions, guint32, i / self->n_columns),
                                columns[i % self->n_columns].id, &cell);
      line = hl_plain_line (cell.text);
      kept = cell;
      kept.detail = NULL;
      kept.text = cell.badge != NULL ? g_strdup_printf ("%s  [%s]", line, cell.badge)
                                     : g_steal_pointer (&line);
      g_array_append_val (self->cells, kept);
    }
}

static void
lay_out (HlOverviewChart *self)
{
  g_autoptr (PangoLayout) layout = hl_draw_new_layout (self->font);
  double line = hl_draw_get_line_height (layout);

  self->row_height = round (ROW_HEIGHT * line);
  for (guint column = 0; column < self->n_columns; column++)
    {
      double widest = (column == 0 ? MIN_NAME_WIDTH : MIN_NUMBER_WIDTH) * line;

      for (guint i = column; i < self->cells->len; i += self->n_columns)
        widest = fmax (widest, hl_draw_measure_text (
                                   layout, g_array_index (self->cells, HlCellContent, i).text));
      self->widths[column] = ceil (fmin (widest, MAX_NAME_WIDTH * line)) + 1 + 2 * PADDING;
      self->width += self->widths[column];
    }
  self->widths[0] += fmax (MIN_WIDTH - self->width, 0);
  self->width = fmax (self->width, MIN_WIDTH);
}

HlChart *
hl_overview_chart_new (const HlOverview *overview,
                       gboolean percent,
                       gboolean short_names,
                       const PangoFontDescription *font)
{
  HlOverviewChart *self = g_object_new (HL_TYPE_OVERVIEW_CHART, NULL);
  const HlOverviewSection *table = overview->sections;

  /* The top functions always offer one. */
  while (table->table_functions == NULL)
    table++;
  self->projection = hl_projection_ref (overview->summary->projection);
  self->font = pango_font_description_copy (font);
  self->functions = g_array_ref (table->table_functions);
  add_cells (self, self->functions, percent, short_names);
  lay_out (self);

  hl_chart_set_caption (HL_CHART (self), _ ("Overview"), self->projection);
  self->items = hl_overview_items_new ();
  for (const HlOverviewSection *section = overview->sections;
       section < overview->sections + overview->n_sections; section++)
    {
      hl_overview_items_add (self->items, section, section == table, percent, short_names);
      if (section == table)
        self->table_at = self->items->len;
    }
  return HL_CHART (self);
}
