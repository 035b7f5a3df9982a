#include "charts/stacks/hl-tree-chart.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/hl-plain-text.h"
#include "charts/hl-plain-chart.h"
#include "report/hl-format.h"
#include "report/stacks/hl-path-cells.h"

#define NAME_WIDTH 520.0
#define COST_WIDTH 90.0
#define INDENT 14.0
/* Deeper rows start again, after their depth. */
#define MAX_INDENTS 60
#define DEPTH_INDENTS 3
#define GAP 8.0

typedef struct
{
  HlLabelStyle style;
  HlTableColumn columns[HL_PATH_N_COLUMNS + 1];
  guint n_columns;
  GArray *cells;     /* HlCellContent, row by row */
  GPtrArray *titles; /* of the rows */
  double name_width;
  double row_height;
} Page;

static double
get_indent (guint depth)
{
  return INDENT * (depth % MAX_INDENTS + (depth < MAX_INDENTS ? 0 : DEPTH_INDENTS));
}

static void
paint_name (const Page *self,
            cairo_t *cr,
            PangoLayout *layout,
            const HlPalette *palette,
            const HlCellContent *cell,
            double y)
{
  double x = GAP + get_indent (cell->depth), end = self->name_width - GAP;
  g_autofree char *line = hl_plain_line (cell->text);
  g_autofree char *name
      = cell->is_name ? hl_draw_fit_name (layout, line, end - x - INDENT, HL_NAME_DROP_CLASS)
                      : g_strdup (line);

  hl_draw_set_color (cr, palette->dim_text);
  if (cell->depth >= MAX_INDENTS)
    {
      g_autofree char *depth = g_strdup_printf ("%u", cell->depth);

      hl_draw_text (cr, layout, depth, GAP, y, DEPTH_INDENTS * INDENT, PANGO_ALIGN_LEFT);
    }
  if (cell->node != HL_NODE_LEAF)
    hl_draw_text (cr, layout, cell->node == HL_NODE_OPEN ? "▾" : "▸", x, y, INDENT,
                  PANGO_ALIGN_LEFT);
  x += INDENT;
  if (cell->badge != NULL)
    {
      hl_draw_text (cr, layout, cell->badge, x, y, end - x, PANGO_ALIGN_RIGHT);
      end -= hl_draw_measure_text (layout, cell->badge) + GAP;
    }
  hl_draw_set_color (cr, palette->text);
  hl_draw_text (cr, layout, name, x, y, end - x, PANGO_ALIGN_LEFT);
}

static void
paint_page (gconstpointer data, cairo_t *cr, const HlPalette *palette)
{
  const Page *self = data;
  g_autoptr (PangoLayout) layout = hl_label_style_new_layout (&self->style, 1, FALSE);

  hl_draw_set_color (cr, palette->surface);
  cairo_rectangle (cr, 0, 0, self->name_width + (self->n_columns - 1) * COST_WIDTH,
                   self->row_height);
  cairo_fill (cr);
  hl_draw_set_color (cr, palette->dim_text);
  hl_draw_text (cr, layout, self->columns[0].title, GAP, 2, self->name_width, PANGO_ALIGN_LEFT);
  for (guint i = 1; i < self->n_columns; i++)
    hl_draw_text (cr, layout, self->columns[i].title, self->name_width + (i - 1) * COST_WIDTH, 2,
                  COST_WIDTH - GAP, PANGO_ALIGN_RIGHT);

  for (guint i = 0; i < self->cells->len; i++)
    {
      const HlCellContent *cell = &g_array_index (self->cells, HlCellContent, i);
      guint row = i / self->n_columns, column = i % self->n_columns;
      double x = self->name_width + (column - 1.0) * COST_WIDTH,
             y = (row + 1) * self->row_height + 2;
      double bar = MIN (fabs (cell->bar), 1) * (COST_WIDTH - GAP);

      if (column == HL_PATH_NAME)
        {
          HL_SVG_TITLE (
              cr,
              ((cairo_rectangle_t){ 0, y - 2, self->name_width + (self->n_columns - 1) * COST_WIDTH,
                                    self->row_height }),
              g_strdup (self->titles->pdata[row]));
          paint_name (self, cr, layout, palette, cell, y);
          continue;
        }
      hl_draw_set_color (cr, hl_cell_get_bar_color (cell, palette));
      cairo_rectangle (cr, x + COST_WIDTH - GAP - bar,
                       y + self->row_height - 2 * HL_CELL_BAR_HEIGHT, bar, HL_CELL_BAR_HEIGHT);
      cairo_fill (cr);
      hl_draw_set_color (cr, cell->is_dim ? palette->dim_text : palette->text);
      hl_draw_text (cr, layout, cell->text, x, y, COST_WIDTH - GAP, PANGO_ALIGN_RIGHT);
    }
}

static void
free_page (gpointer data)
{
  Page *self = data;

  hl_label_style_clear (&self->style);
  g_array_unref (self->cells);
  g_ptr_array_unref (self->titles);
  g_free (self);
}

HlChart *
hl_tree_chart_new (HlPathTree *tree, const HlPathRows *rows, const HlLabelStyle *style)
{
  HlProjection *projection = hl_path_tree_get_projection (tree);
  guint n_rows = rows->nodes->len;
  g_autofree char *negligible = hl_path_rows_describe_negligible (rows, projection);
  g_autoptr (PangoLayout) layout = hl_label_style_new_layout (style, 1, FALSE);
  g_autofree char *note = g_strdelimit (hl_path_tree_get_note (tree), "\n", ' ');
  Page *self = g_new0 (Page, 1);
  HlChart *chart;

  hl_label_style_copy (&self->style, style);
  self->n_columns = hl_path_columns_list (projection, self->columns);
  self->row_height = ceil (hl_draw_get_line_height (layout)) + 2 * HL_CELL_BAR_HEIGHT;
  self->cells = g_array_new (FALSE, TRUE, sizeof (HlCellContent));
  g_array_set_clear_func (self->cells, (GDestroyNotify)hl_cell_content_clear);
  g_array_set_size (self->cells, n_rows * self->n_columns);
  self->titles = g_ptr_array_new_with_free_func (g_free);
  self->name_width = NAME_WIDTH;
  for (guint i = 0; i < self->cells->len; i++)
    {
      const HlPathNode *node
          = hl_path_tree_get (tree, g_array_index (rows->nodes, guint32, i / self->n_columns));

      hl_cell_set_path (&g_array_index (self->cells, HlCellContent, i), projection, node,
                        i % self->n_columns, style->percent, style->short_names);
      if (i % self->n_columns == 0)
        g_ptr_array_add (self->titles, hl_path_node_describe (projection, node));
      self->name_width = MAX (self->name_width, NAME_WIDTH + get_indent (node->depth));
    }

  chart = hl_plain_chart_new (self, free_page, paint_page,
                              self->name_width + (self->n_columns - 1) * COST_WIDTH,
                              (n_rows + 1) * self->row_height);
  hl_chart_set_caption (
      chart, hl_path_tree_is_bottom_up (tree) ? _ ("Call tree, bottom-up") : _ ("Call tree"),
      projection);
  hl_chart_add_note (chart, note);
  if (negligible != NULL)
    hl_chart_add_note (chart, negligible);
  if (rows->has_uncounted)
    hl_chart_add_note (chart, _ ("More rows are left out."));
  else if (rows->n_more > 0)
    {
      g_autofree char *count = hl_format_count (rows->n_more);
      g_autofree char *rest = g_strdup_printf (
          ngettext ("%s more row is left out.", "%s more rows are left out.", rows->n_more), count);

      hl_chart_add_note (chart, rest);
    }
  return chart;
}
