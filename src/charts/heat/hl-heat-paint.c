#include "charts/heat/hl-heat-layout.h"

#include <glib/gi18n.h>
#include <math.h>

#define CELL_RADIUS 3

typedef struct
{
  const HlHeatLayout *layout;
  const HlHeatGrid *grid;
  const HlHeatViewport *viewport;
  const HlPalette *palette;
  cairo_t *cr;
  double cells_x;

  guint32 first_column;
  guint32 end_column;
} Painter;

static cairo_rectangle_t
get_box (const Painter *self, gint64 row, gint64 column)
{
  return hl_heat_layout_get_box (self->layout, self->viewport, (HlHeatSpot){ row, column });
}

static void
add_title (const Painter *self, gint64 row, gint64 column)
{
  HL_SVG_TITLE (self->cr, get_box (self, row, column),
                hl_heat_describe_spot (self->grid, (HlHeatSpot){ row, column }));
}

static void
fill (const Painter *self, cairo_rectangle_t box, HlColor color)
{
  hl_draw_set_color (self->cr, color);
  cairo_rectangle (self->cr, box.x, box.y, box.width, box.height);
  cairo_fill (self->cr);
}

/* Ends with cairo_restore (). */
static void
clip_from (const Painter *self, double x, double y)
{
  cairo_save (self->cr);
  cairo_rectangle (self->cr, x, y, self->viewport->width - x, self->viewport->height - y);
  cairo_clip (self->cr);
}

static cairo_rectangle_t
inset (cairo_rectangle_t box, double left, double right)
{
  return (cairo_rectangle_t){ box.x + left, box.y, box.width - left - right, box.height };
}

static void
write_in (const Painter *self,
          PangoLayout *layout,
          const char *text,
          cairo_rectangle_t box,
          PangoAlignment alignment,
          HlColor color)
{
  double line
      = layout == self->layout->small ? self->layout->small_line_height : self->layout->line_height;

  hl_draw_set_color (self->cr, color);
  hl_draw_text (self->cr, layout, text, box.x, round (box.y + (box.height - line) / 2), box.width,
                alignment);
}

static void
write_value (const Painter *self,
             PangoLayout *layout,
             HlHeatValue value,
             HlHeatSpot spot,
             cairo_rectangle_t box,
             HlColor color)
{
  g_autofree char *text = hl_heat_layout_format_value (self->layout, value, spot);

  write_in (self, layout, text, inset (box, 0, self->layout->padding), PANGO_ALIGN_RIGHT, color);
}

/* An arrowhead around X and Y, whose tip is DX and DY away. */
static void
paint_chevron (const Painter *self, double x, double y, double dx, double dy, HlColor color)
{
  hl_draw_set_color (self->cr, color);
  cairo_set_line_width (self->cr, 1.5);
  cairo_move_to (self->cr, x - dx - 2 * dy, y - dy - 2 * dx);
  cairo_line_to (self->cr, x + dx, y + dy);
  cairo_line_to (self->cr, x - dx + 2 * dy, y - dy + 2 * dx);
  cairo_stroke (self->cr);
}

static HlColor
get_ramp_color (const Painter *self, double level)
{
  return self->grid->table->projection->base != NULL ? hl_palette_change (self->palette, level)
                                                     : hl_palette_heat (self->palette, level);
}

static double
weigh (const Painter *self, gint64 row, HlHeatValue value)
{
  return hl_heat_grid_has_only_moved (self->grid, row) ? 0 : hl_heat_grid_weigh (self->grid, value);
}

/* The rest is not one bucket or thread, so it takes no part in the scale. */
static void
paint_cell (const Painter *self, HlHeatSpot spot, HlHeatValue value, double row_peak)
{
  cairo_rectangle_t box = get_box (self, spot.row, spot.column);
  gboolean is_rest = spot.row >= self->grid->n_rows || spot.column >= self->grid->n_columns;
  gboolean is_quiet = weigh (self, spot.row, value) == 0;
  double level = is_rest || is_quiet
                     ? 0
                     : hl_heat_layout_get_level (self->layout, value, spot.column, row_peak);
  HlColor color = is_rest ? self->palette->surface : get_ramp_color (self, level);

  add_title (self, spot.row, spot.column);
  hl_draw_set_color (self->cr, color);
  hl_draw_rounded_rectangle (self->cr, box.x + 1, box.y + 1, box.width - 2, box.height - 2,
                             CELL_RADIUS);
  cairo_fill (self->cr);
  write_value (self, self->layout->text, value, spot, box,
               is_rest || is_quiet ? self->palette->dim_text : hl_color_get_text (color));
}

static void
paint_empty_cell (const Painter *self, HlHeatSpot spot)
{
  cairo_rectangle_t box = get_box (self, spot.row, spot.column);

  fill (self,
        (cairo_rectangle_t){ round (box.x + box.width / 2) - 1, round (box.y + box.height / 2) - 1,
                             2, 2 },
        self->palette->rule);
}

static void
paint_cells (const Painter *self, guint32 row, HlHeatValue *values)
{
  double peak = 0;

  hl_heat_grid_get_row (self->grid, row, values);
  if (self->layout->style.scale == HL_HEAT_SCALE_ROW)
    for (guint32 i = 0; i < self->grid->n_columns; i++)
      peak = fmax (peak, hl_heat_grid_weigh_cell (self->grid, values[i], i));

  for (guint32 i = self->first_column; i < self->end_column; i++)
    if (hl_heat_value_is_empty (values[i]))
      paint_empty_cell (self, (HlHeatSpot){ row, i });
    else
      paint_cell (self, (HlHeatSpot){ row, i }, values[i], peak);
}

static gboolean
is_selected (const Painter *self, guint32 row)
{
  const HlHeatTable *table = self->grid->table;
  guint32 function = self->viewport->function;

  /* Without symbols every address is in one unnamed function, which singles out nothing. */
  return row < self->grid->n_rows && function != HL_NONE && table->query.function == HL_NONE
         && table->rows[self->grid->rows[row]].function == function
         && (table->query.by == HL_HEAT_BY_FUNCTION
             || !table->projection->functions[function].is_other);
}

static gboolean
is_in_row (const HlHeatSpot *spot, gint64 row)
{
  return spot != NULL && spot->row == row;
}

static void
paint_row_band (const Painter *self, guint32 row)
{
  cairo_rectangle_t box = get_box (self, row, HL_HEAT_NAME);

  box.width = self->viewport->width;
  if (is_selected (self, row))
    fill (self, box, hl_color_with_alpha (self->palette->accent, 0.2));
  else if (is_in_row (self->viewport->hover, row))
    fill (self, box, hl_color_with_alpha (self->palette->text, 0.06));
}

static gboolean
has_arrow (const Painter *self, guint32 row)
{
  g_auto (HlHeatQuery) inside = HL_HEAT_QUERY_INIT;

  return row < self->grid->n_rows
         && (is_in_row (self->viewport->hover, row) || is_in_row (self->viewport->cursor, row))
         && hl_heat_table_drill (self->grid->table, self->grid->rows[row], &inside);
}

static void
paint_name (const Painter *self, guint32 row)
{
  const HlHeatLayout *layout = self->layout;
  g_auto (HlHeatLabel) label = hl_heat_label_row (self->grid, row, layout->style.short_names);
  cairo_rectangle_t whole = get_box (self, row, HL_HEAT_NAME);
  gboolean shows_arrow = has_arrow (self, row);
  cairo_rectangle_t box
      = inset (whole, 1.5 * layout->padding, shows_arrow ? layout->row_height : 2);
  g_autofree char *title
      = self->grid->table->query.by == HL_HEAT_BY_FUNCTION && layout->style.short_names
            ? hl_draw_fit_name (layout->text, label.title, box.width, HL_NAME_DROP_CLASS)
            : g_strdup (label.title);
  double taken = hl_draw_measure_text (layout->text, title) + layout->padding;
  gboolean is_plain
      = row < self->grid->n_rows && !self->grid->table->rows[self->grid->rows[row]].is_other;

  write_in (self, layout->text, title, box, PANGO_ALIGN_LEFT,
            is_plain ? self->palette->text : self->palette->dim_text);
  if (label.detail != NULL
      && box.width - taken
             >= fmin (3 * layout->row_height, hl_draw_measure_text (layout->small, label.detail)))
    {
      box.y += 1;
      write_in (self, layout->small, label.detail, inset (box, taken, 0), PANGO_ALIGN_LEFT,
                self->palette->dim_text);
    }
  if (shows_arrow)
    paint_chevron (self, whole.width - layout->row_height / 2, whole.y + whole.height / 2,
                   layout->row_height / 12, 0, self->palette->text);
}

/* With totals alone, the room of the columns goes to a bar chart. */
static void
paint_lone_total (const Painter *self, guint32 row, HlHeatValue total)
{
  cairo_rectangle_t box = get_box (self, row, HL_HEAT_TOTAL);
  double room = self->viewport->width - self->cells_x - 3 * self->layout->padding;
  double weight = weigh (self, row, total);

  paint_cell (self, (HlHeatSpot){ row, HL_HEAT_TOTAL }, total, 0);
  if (room > 0 && weight > 0 && row < self->grid->n_rows && self->end_column == 0)
    fill (self,
          (cairo_rectangle_t){
              self->cells_x + self->layout->padding, box.y + round (box.height / 4),
              fmax (1, round (room * weight / self->grid->total_peak)), round (box.height / 2) },
          hl_color_with_alpha (self->palette->dim_text, 0.4));
}

static void
paint_total (const Painter *self, guint32 row)
{
  HlHeatValue total = hl_heat_grid_get_row_total (self->grid, row);
  cairo_rectangle_t box = get_box (self, row, HL_HEAT_TOTAL);
  double weight = weigh (self, row, total);
  double room = 1.2 * self->layout->row_height;

  if (hl_heat_value_is_empty (total))
    paint_empty_cell (self, (HlHeatSpot){ row, HL_HEAT_TOTAL });
  else if (self->grid->n_columns == 0)
    paint_lone_total (self, row, total);
  else
    {
      add_title (self, row, HL_HEAT_TOTAL);
      if (row < self->grid->n_rows && weight > 0)
        fill (self,
              (cairo_rectangle_t){ box.x + 4, round (box.y + box.height / 2) - 3,
                                   fmax (1, round (room * weight / self->grid->total_peak)), 6 },
              hl_color_with_alpha (self->palette->dim_text, 0.6));
      write_value (self, self->layout->text, total, (HlHeatSpot){ 0, HL_HEAT_TOTAL }, box,
                   row < self->grid->n_rows ? self->palette->text : self->palette->dim_text);
    }
}

static void
paint_rows (const Painter *self)
{
  const HlHeatLayout *layout = self->layout;
  const HlHeatViewport *viewport = self->viewport;
  g_autofree HlHeatValue *values = g_new (HlHeatValue, self->grid->n_columns + 1);
  guint32 first = (guint32)(viewport->scroll_y / layout->row_height);
  guint32 end = (guint32)CLAMP (
      ceil ((viewport->scroll_y + viewport->height - layout->header_height) / layout->row_height),
      0, hl_heat_grid_count_rows (self->grid));

  clip_from (self, 0, layout->header_height);
  for (guint32 row = first; row < end; row++)
    {
      paint_row_band (self, row);
      add_title (self, row, HL_HEAT_NAME);
      paint_name (self, row);
      paint_total (self, row);
    }
  cairo_restore (self->cr);

  clip_from (self, self->cells_x, layout->header_height);
  for (guint32 row = first; row < end; row++)
    paint_cells (self, row, values);
  cairo_restore (self->cr);
}

static gboolean
is_sorted_by (const Painter *self, gint64 column)
{
  const HlHeatArrangement *arrangement = &self->grid->arrangement;

  if (column < 0)
    return arrangement->sort == (column == HL_HEAT_NAME ? HL_HEAT_SORT_NAME : HL_HEAT_SORT_TOTAL);
  return arrangement->sort == HL_HEAT_SORT_COLUMN && column < self->grid->n_columns
         && self->grid->columns[column] == arrangement->sort_column;
}

static void
paint_sort_mark (const Painter *self, gint64 column, double x, double y)
{
  double size = self->layout->row_height / 12;
  gboolean is_rising = (column == HL_HEAT_NAME) != !!self->grid->arrangement.reversed;

  if (is_sorted_by (self, column))
    paint_chevron (self, x, y, 0, is_rising ? -size : size, self->palette->accent);
}

/* Draws TEXT with its last line ending at BOTTOM, and gives its top. */
static double
write_wrapped (const Painter *self, PangoLayout *layout, const char *text, double x, double bottom)
{
  double top = bottom - hl_heat_layout_wrap (self->layout, layout, text);

  if (text != NULL)
    hl_draw_layout (self->cr, layout, x + self->layout->padding / 4, top);
  return top;
}

static cairo_rectangle_t
get_totals_box (const Painter *self, gint64 column)
{
  cairo_rectangle_t box = get_box (self, HL_HEAT_HEADER, column);

  return (cairo_rectangle_t){ box.x, self->layout->titles_height, box.width,
                              self->layout->row_height };
}

static cairo_rectangle_t
get_multiple_box (const Painter *self, gint64 column)
{
  cairo_rectangle_t box = get_totals_box (self, column);

  box.y += box.height - 3;
  box.height = self->layout->header_height - box.y - 3;
  return box;
}

static void
paint_column_header (const Painter *self, guint32 column)
{
  const HlHeatLayout *layout = self->layout;
  const HlHeatLabel *label = &layout->column_labels[column];
  const HlHeatSpot *hover = self->viewport->hover;
  cairo_rectangle_t box = get_box (self, HL_HEAT_HEADER, column);
  g_autofree char *multiple = hl_heat_format_multiple (self->grid, column);
  HlColor color = column < self->grid->n_columns ? self->palette->text : self->palette->dim_text;
  double top;

  add_title (self, HL_HEAT_HEADER, column);
  if (is_sorted_by (self, column))
    fill (self, box, hl_color_with_alpha (self->palette->accent, 0.12));
  if (hover != NULL && hover->column == column)
    fill (self, box, hl_color_with_alpha (self->palette->text, 0.06));
  fill (self, (cairo_rectangle_t){ box.x + box.width - 1, 0, 1, box.height },
        hl_color_with_alpha (self->palette->rule, 0.5 * self->palette->rule.alpha));

  hl_draw_set_color (self->cr, color);
  top = write_wrapped (self, layout->title, label->title, box.x,
                       layout->titles_height - layout->padding / 2);
  hl_draw_set_color (self->cr, self->palette->dim_text);
  write_wrapped (self, layout->subtitle, label->detail, box.x, top);

  write_value (self, layout->bold, hl_heat_grid_get_column_total (self->grid, column),
               (HlHeatSpot){ HL_HEAT_HEADER, column }, get_totals_box (self, column), color);
  if (multiple != NULL)
    write_in (self, layout->small, multiple,
              inset (get_multiple_box (self, column), 0, layout->padding), PANGO_ALIGN_RIGHT,
              self->palette->dim_text);
  paint_sort_mark (self, column, box.x + 1.25 * layout->padding,
                   layout->header_height - 1.25 * layout->padding);
}

static void
paint_corner (const Painter *self)
{
  const HlHeatLayout *layout = self->layout;
  const HlPalette *palette = self->palette;
  const char *title = hl_heat_get_row_title (&self->grid->table->query);
  double line = layout->line_height, indent = 1.5 * layout->padding;
  cairo_rectangle_t names
      = { 0, layout->titles_height - layout->padding / 2 - line, layout->name_width, line };
  cairo_rectangle_t totals
      = { layout->name_width, names.y, layout->total_width - layout->padding, line };

  write_in (self, layout->bold, title, inset (names, indent, 0), PANGO_ALIGN_LEFT, palette->text);
  paint_sort_mark (self, HL_HEAT_NAME, 2 * indent + hl_draw_measure_text (layout->bold, title),
                   names.y + line / 2);
  write_in (self, layout->bold, C_ ("sum", "Total"), totals, PANGO_ALIGN_RIGHT, palette->text);
  paint_sort_mark (self, HL_HEAT_TOTAL,
                   totals.x + totals.width - indent
                       - hl_draw_measure_text (layout->bold, C_ ("sum", "Total")),
                   names.y + line / 2);

  write_in (self, layout->text,
            self->grid->arrangement.sort == HL_HEAT_SORT_IMBALANCE ? _ ("All, most uneven first")
                                                                   : _ ("All"),
            inset (get_totals_box (self, HL_HEAT_NAME), indent, 0), PANGO_ALIGN_LEFT,
            palette->text);
  write_value (self, layout->bold, self->grid->table->total,
               (HlHeatSpot){ HL_HEAT_HEADER, HL_HEAT_TOTAL }, get_totals_box (self, HL_HEAT_TOTAL),
               palette->text);
  if (layout->header_height > layout->titles_height + layout->row_height)
    write_in (self, layout->small, _ ("Multiple of the median"),
              inset (get_multiple_box (self, HL_HEAT_NAME), indent, 0), PANGO_ALIGN_LEFT,
              palette->dim_text);
}

static void
paint_header (const Painter *self)
{
  const HlHeatLayout *layout = self->layout;
  double width = self->viewport->width;

  fill (self, (cairo_rectangle_t){ 0, 0, width, layout->header_height }, self->palette->surface);
  paint_corner (self);
  clip_from (self, self->cells_x, 0);
  for (guint32 i = self->first_column; i < self->end_column; i++)
    paint_column_header (self, i);
  cairo_restore (self->cr);

  fill (self, (cairo_rectangle_t){ 0, layout->header_height - 1, width, 1 }, self->palette->rule);
  if (self->end_column > 0)
    fill (self,
          (cairo_rectangle_t){ self->cells_x - 1, 0, 1,
                               fmin (self->viewport->height, hl_heat_layout_get_height (layout)) },
          self->palette->rule);
}

static void
paint_cursor (const Painter *self, HlHeatSpot spot)
{
  cairo_rectangle_t box = get_box (self, spot.row, spot.column);

  clip_from (self, spot.column >= 0 ? self->cells_x : 0,
             spot.row >= 0 ? self->layout->header_height : 0);
  hl_draw_set_color (self->cr, self->palette->accent);
  cairo_set_line_width (self->cr, 2);
  hl_draw_rounded_rectangle (self->cr, box.x + 1, box.y + 1, box.width - 2, box.height - 2,
                             CELL_RADIUS);
  cairo_stroke (self->cr);
  cairo_restore (self->cr);
}

void
hl_heat_layout_paint (const HlHeatLayout *self,
                      const HlHeatViewport *viewport,
                      cairo_t *cr,
                      const HlPalette *palette)
{
  double cells_x = self->name_width + self->total_width;
  Painter painter = {
    .layout = self,
    .grid = self->grid,
    .viewport = viewport,
    .palette = palette,
    .cr = cr,
    .cells_x = cells_x,

    .first_column = (guint32)(viewport->scroll_x / self->column_width),
    .end_column
    = (guint32)CLAMP (ceil ((viewport->scroll_x + viewport->width - cells_x) / self->column_width),
                      0, hl_heat_grid_count_columns (self->grid)),
  };

  fill (&painter, (cairo_rectangle_t){ 0, 0, viewport->width, viewport->height },
        palette->background);
  paint_rows (&painter);
  paint_header (&painter);
  if (viewport->cursor != NULL)
    paint_cursor (&painter, *viewport->cursor);
}
