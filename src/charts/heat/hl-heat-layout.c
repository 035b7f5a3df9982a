#include "charts/heat/hl-heat-layout.h"

#include <glib/gi18n.h>
#include <math.h>

#include "report/hl-format.h"

/* Measuring all of a huge table would be slow, so these stand for the others. */
#define MEASURED_ROWS 48
#define MEASURED_COLUMNS 24

#define MAX_TITLE_LINES 4
#define MAX_LABEL_BYTES 400
#define LOG_DECADES 4
#define LEAST_CHANGE_PEAK 0.01
/* Even the least cost gets some colour, so that it is not taken for none. */
#define LEAST_LEVEL 0.04
#define ZERO_WIDTH_SPACE "\u200b"

const char *const hl_heat_scale_names[] = { "absolute", "row", "column", "log", NULL };

PangoLayout *
hl_heat_new_text (const PangoFontDescription *font, double scale, PangoWeight weight)
{
  g_autoptr (PangoFontDescription) scaled
      = font != NULL ? pango_font_description_copy (font)
                     : pango_font_description_from_string (HL_DEFAULT_FONT);
  double size = pango_font_description_get_size (scaled) * scale;

  if (pango_font_description_get_size_is_absolute (scaled))
    pango_font_description_set_absolute_size (scaled, size);
  else
    pango_font_description_set_size (scaled, (int)size);
  pango_font_description_set_weight (scaled, weight);
  return hl_draw_new_layout (scaled);
}

static PangoLayout *
new_wrapping_text (const PangoFontDescription *font, double scale, PangoWeight weight)
{
  PangoLayout *layout = hl_heat_new_text (font, scale, weight);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  /* A hyphen would look like part of the name. */
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  pango_layout_set_attributes (layout, attributes);
  pango_layout_set_alignment (layout, PANGO_ALIGN_CENTER);
  return layout;
}

/* Lets a line break between the words of "ImageDecoder", "io_worker" or "gallery.exe". */
static void
add_breaks (char **text)
{
  GString *broken;

  if (*text == NULL)
    return;
  broken = g_string_new (NULL);
  for (const char *at = *text; *at != '\0'; at++)
    {
      if (at - *text > MAX_LABEL_BYTES && (*at & 0xc0) != 0x80)
        break;
      if (at > *text
          && ((g_ascii_islower (at[-1]) && g_ascii_isupper (*at) && g_ascii_islower (at[1]))
              || (strchr ("[#.", *at) != NULL && !(*at == '.' && g_ascii_isdigit (at[1])))
              || (strchr ("_:", at[-1]) != NULL && g_ascii_isalnum (*at))))
        g_string_append (broken, ZERO_WIDTH_SPACE);
      g_string_append_c (broken, *at);
    }
  g_free (*text);
  *text = g_string_free (broken, FALSE);
}

static void
label_columns (HlHeatLayout *self)
{
  const HlHeatGrid *grid = self->grid;
  guint32 n_columns = hl_heat_grid_count_columns (grid);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  gboolean are_distinct = TRUE;

  self->column_labels = g_new0 (HlHeatLabel, n_columns + 1);
  for (guint32 i = 0; i < n_columns; i++)
    {
      HlHeatLabel *label = &self->column_labels[i];

      *label = hl_heat_label_column (grid, i);
      are_distinct &= g_hash_table_add (seen, g_strjoin ("\n", label->title, label->detail, NULL));
    }

  for (guint32 i = 0; i < n_columns; i++)
    {
      HlHeatLabel *label = &self->column_labels[i];

      if (!are_distinct && label->detail != NULL)
        {
          g_free (label->detail);
          label->detail = g_strdup (grid->table->columns[grid->columns[i]].process);
        }
      add_breaks (&label->title);
      add_breaks (&label->detail);
    }
}

/* What is 100 %: a change is a share of the older run. */
static double
get_whole (const HlHeatLayout *self)
{
  const HlProjection *projection = self->grid->table->projection;

  return (double)(projection->base != NULL
                      ? hl_projection_scale_base (projection, projection->base->total)
                      : projection->total);
}

static char *
format_small_share (const HlHeatLayout *self, double percent)
{
  double least = pow (10, -self->decimals);

  if (percent < least / 2 && self->grid->table->projection->base == NULL)
    /* Translators: a share that is too small to show, as in "< 0.01 %". */
    return g_strdup_printf (_ ("< %.*f %%"), self->decimals, least);
  /* Translators: a percentage, as in "0.25 %". */
  return g_strdup_printf (_ ("%.*f %%"), self->decimals, percent);
}

/* AMOUNT is a change when comparing, and otherwise a cost. */
static char *
format_amount (const HlHeatLayout *self, double amount)
{
  const HlProjection *projection = self->grid->table->projection;
  double share = get_whole (self) > 0 ? fabs (amount) / get_whole (self) : 0;
  g_autofree char *small = NULL;

  if (self->style.percent && self->decimals > 1 && share > 0 && share < 0.09995)
    {
      small = format_small_share (self, 100 * share);
      return g_strconcat (projection->base == NULL ? "" : amount < 0 ? "−" : "+", small, NULL);
    }
  if (projection->base != NULL)
    return hl_format_change (projection, amount, self->style.percent);
  return self->style.percent ? hl_format_share (share)
                             : hl_format_cost_compact (projection->event, amount);
}

char *
hl_heat_layout_format_value (const HlHeatLayout *self, HlHeatValue value, HlHeatSpot spot)
{
  const HlProjection *projection = self->grid->table->projection;
  const HlHeatColumn *column = hl_heat_grid_get_event_column (self->grid, spot.column);

  /* The totals of events would all read 100 %. */
  if (column != NULL)
    return self->style.percent && spot.row >= 0
               ? format_amount (self, hl_heat_grid_weigh_cell (self->grid, value, spot.column))
               : hl_format_cost_compact (column->event, (double)value.cost);
  return format_amount (self, projection->base != NULL
                                  ? hl_projection_get_change (projection, value.cost, value.base)
                                  : (double)value.cost);
}

/* The top of the scale. Where next to nothing changed, the largest change is no cause for alarm. */
static double
get_peak (const HlHeatLayout *self)
{
  const HlHeatGrid *grid = self->grid;
  double peak = grid->n_columns > 0 ? grid->peak : grid->total_peak;

  if (grid->table->projection->base == NULL)
    return peak;
  return fmax (
      peak, ceil (LEAST_CHANGE_PEAK * (double)grid->table->total.cost / MAX (grid->n_columns, 1)));
}

static double
get_log_floor (const HlHeatLayout *self)
{
  return fmax (1, get_peak (self) / pow (10, LOG_DECADES));
}

double
hl_heat_layout_get_level (const HlHeatLayout *self,
                          HlHeatValue value,
                          gint64 column,
                          double row_peak)
{
  const HlProjection *projection = self->grid->table->projection;
  double weight = hl_heat_grid_weigh_cell (self->grid, value, column);
  double peak = get_peak (self), least = get_log_floor (self), level;

  if (weight == 0)
    return 0;
  if (column >= 0 && self->style.scale == HL_HEAT_SCALE_ROW)
    peak = row_peak;
  else if (column >= 0 && self->style.scale == HL_HEAT_SCALE_COLUMN)
    peak = self->grid->column_peaks[column];

  level = self->style.scale == HL_HEAT_SCALE_LOG && peak > least
              ? log (weight / least) / log (peak / least)
              : weight / peak;
  level = LEAST_LEVEL + (1 - LEAST_LEVEL) * CLAMP (level, 0, 1);
  if (projection->base != NULL && hl_projection_get_change (projection, value.cost, value.base) < 0)
    return -level;
  return level;
}

void
hl_heat_layout_get_legend (const HlHeatLayout *self, HlLegend *legend)
{
  const HlProjection *projection = self->grid->table->projection;
  HlHeatScale scale = self->style.scale;
  gboolean is_log = scale == HL_HEAT_SCALE_LOG;
  gboolean is_relative = !is_log && scale != HL_HEAT_SCALE_ABSOLUTE && self->grid->n_columns > 0;
  const char *title = is_log ? _ ("Self cost, logarithmic") : _ ("Self cost");

  *legend = (HlLegend){ .is_change = projection->base != NULL };
  if (legend->is_change)
    title = is_log ? _ ("Change, logarithmic") : _ ("Change");
  legend->title = g_strdup (title);

  if (is_relative && legend->is_change)
    {
      gboolean by_row = scale == HL_HEAT_SCALE_ROW;

      legend->low = g_strdup (_ ("cheaper"));
      legend->high = g_strdup (by_row ? _ ("costlier, within each row")
                                      : _ ("costlier, within each column"));
    }
  else if (is_relative)
    {
      legend->low = hl_format_count (0);
      legend->high = g_strdup (scale == HL_HEAT_SCALE_ROW ? _ ("largest in its row")
                                                          : _ ("largest in its column"));
    }
  else if (legend->is_change)
    {
      legend->low = format_amount (self, -get_peak (self));
      legend->high = format_amount (self, get_peak (self));
    }
  else
    {
      HlHeatLayout shares = *self;

      /* Events have only their shares in common. */
      shares.style.percent |= hl_heat_grid_get_event_column (self->grid, 0) != NULL;
      legend->low = is_log ? format_amount (&shares, get_log_floor (self)) : hl_format_count (0);
      legend->high = format_amount (&shares, get_peak (self));
    }
}

static double
measure_value (const HlHeatLayout *self, PangoLayout *layout, HlHeatValue value)
{
  g_autofree char *text
      = hl_heat_layout_format_value (self, value, (HlHeatSpot){ 0, HL_HEAT_TOTAL });

  return hl_draw_measure_text (layout, text);
}

/* Text is not widest for the largest value, so one of each size is tried. */
static double
measure_values (const HlHeatLayout *self, PangoLayout *layout)
{
  const HlHeatTable *table = self->grid->table;
  double width = 0;

  for (HlCost cost = MAX (table->counted, table->total.base); cost > 0; cost /= 5)
    width = fmax (width, measure_value (self, layout, (HlHeatValue){ cost, 0 }));
  for (guint32 i = 0; i < table->n_columns && table->columns[i].event != NULL; i++)
    {
      g_autofree char *text
          = hl_format_cost_compact (table->columns[i].event, (double)table->columns[i].total.cost);

      width = fmax (width, hl_draw_measure_text (layout, text));
    }
  return width;
}

static void
measure_names (HlHeatLayout *self)
{
  const HlHeatGrid *grid = self->grid;
  guint32 n_rows = hl_heat_grid_count_rows (grid);
  double width = hl_draw_measure_text (self->small, _ ("Multiple of the median"));

  for (guint32 i = 0; i < MIN (n_rows, MEASURED_ROWS); i++)
    {
      g_auto (HlHeatLabel) label = hl_heat_label_row (grid, i, self->style.short_names);

      width = fmax (width,
                    hl_draw_measure_text (self->text, label.title)
                        + (label.detail != NULL
                               ? self->padding + hl_draw_measure_text (self->small, label.detail)
                               : 0));
    }
  self->natural_name_width
      = ceil (fmin (width, 20 * self->row_height) + 2 * self->padding + self->row_height);
}

static gsize
get_label_length (const HlHeatLabel *label)
{
  return 2 * strlen (label->title) + (label->detail != NULL ? strlen (label->detail) : 0);
}

static int
compare_label_lengths (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (get_label_length (*(HlHeatLabel *const *)b),
                     get_label_length (*(HlHeatLabel *const *)a));
}

static GPtrArray *
list_longest_labels (const HlHeatLayout *self)
{
  GPtrArray *labels = g_ptr_array_new ();

  for (guint32 i = 0; i < hl_heat_grid_count_columns (self->grid); i++)
    g_ptr_array_add (labels, &self->column_labels[i]);
  g_ptr_array_sort (labels, compare_label_lengths);
  g_ptr_array_set_size (labels, MIN (labels->len, MEASURED_COLUMNS));
  return labels;
}

/* The width of the longest word for a WIDTH of 0, and of all the text for -1. */
static double
measure_wrapped (PangoLayout *layout, const char *text, int width)
{
  int measured;

  pango_layout_set_wrap (layout, PANGO_WRAP_WORD);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_NONE);
  pango_layout_set_width (layout, width);
  pango_layout_set_text (layout, text != NULL ? text : "", -1);
  pango_layout_get_pixel_size (layout, &measured, NULL);
  return measured;
}

static void
measure_columns (HlHeatLayout *self)
{
  g_autoptr (GPtrArray) labels = list_longest_labels (self);
  double numbers = measure_values (self, self->bold) + 1.5 * self->padding;
  double least = 0, natural = 0;

  for (guint i = 0; i < labels->len; i++)
    {
      const HlHeatLabel *label = labels->pdata[i];
      double whole = fmax (measure_wrapped (self->title, label->title, -1),
                           measure_wrapped (self->subtitle, label->detail, -1));

      natural = fmax (natural, whole);
      least = fmax (least, fmax (measure_wrapped (self->title, label->title, 0), whole / 2.5));
    }
  self->least_column_width
      = ceil (fmax (numbers, fmin (least, 7 * self->row_height) + self->padding));
  self->natural_column_width
      = ceil (fmax (self->least_column_width + self->padding,
                    fmin (natural, 10 * self->row_height) + 2 * self->padding));
  self->total_width = ceil (numbers + 1.5 * self->row_height);
}

double
hl_heat_layout_wrap (const HlHeatLayout *self, PangoLayout *layout, const char *text)
{
  int height;

  if (text == NULL)
    return 0;
  pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_height (layout, -MAX_TITLE_LINES);
  pango_layout_set_width (layout, (int)((self->column_width - self->padding / 2) * PANGO_SCALE));
  pango_layout_set_text (layout, text, -1);
  pango_layout_get_pixel_size (layout, NULL, &height);
  return height;
}

static void
measure_header (HlHeatLayout *self)
{
  g_autoptr (GPtrArray) labels = list_longest_labels (self);
  g_autofree char *multiple = hl_heat_format_multiple (self->grid, 0);
  double titles = self->line_height;

  for (guint i = 0; i < labels->len; i++)
    {
      const HlHeatLabel *label = labels->pdata[i];

      titles = fmax (titles, hl_heat_layout_wrap (self, self->title, label->title)
                                 + hl_heat_layout_wrap (self, self->subtitle, label->detail));
    }
  self->titles_height = ceil (titles + 1.5 * self->padding);
  self->header_height = self->titles_height + self->row_height;
  if (multiple != NULL)
    self->header_height += self->small_line_height + 2;
}

HlHeatLayout *
hl_heat_layout_new (HlHeatGrid *grid, const HlHeatStyle *style, const PangoFontDescription *font)
{
  HlHeatLayout *self = g_new0 (HlHeatLayout, 1);
  double peak_share;

  self->grid = hl_heat_grid_ref (grid);
  self->style = *style;
  self->text = hl_heat_new_text (font, 0.92, PANGO_WEIGHT_NORMAL);
  self->bold = hl_heat_new_text (font, 0.92, PANGO_WEIGHT_BOLD);
  self->small = hl_heat_new_text (font, 0.78, PANGO_WEIGHT_NORMAL);
  self->title = new_wrapping_text (font, 0.85, PANGO_WEIGHT_BOLD);
  self->subtitle = new_wrapping_text (font, 0.74, PANGO_WEIGHT_NORMAL);
  self->line_height = hl_draw_get_line_height (self->text);
  self->small_line_height = hl_draw_get_line_height (self->small);
  self->row_height = ceil (self->line_height * 1.38);
  self->padding = round (self->row_height / 3);

  /* With many threads every share is small, and one decimal would make them all look alike. */
  peak_share = get_peak (self) / fmax (get_whole (self), 1);
  self->decimals = peak_share >= 0.03 || peak_share == 0 ? 1 : peak_share >= 0.003 ? 2 : 3;

  label_columns (self);
  measure_names (self);
  measure_columns (self);
  self->name_width = self->natural_name_width;
  self->column_width = self->natural_column_width;
  measure_header (self);
  return self;
}

void
hl_heat_layout_free (HlHeatLayout *self)
{
  for (guint32 i = 0; i < hl_heat_grid_count_columns (self->grid); i++)
    hl_heat_label_clear (&self->column_labels[i]);
  g_free (self->column_labels);
  g_object_unref (self->text);
  g_object_unref (self->bold);
  g_object_unref (self->small);
  g_object_unref (self->title);
  g_object_unref (self->subtitle);
  hl_heat_grid_unref (self->grid);
  g_free (self);
}

void
hl_heat_layout_fit (HlHeatLayout *self, double width)
{
  guint32 n_columns = hl_heat_grid_count_columns (self->grid);
  double room = width - self->total_width;
  double for_names = room - n_columns * self->least_column_width;
  double least_name_width = fmin (self->natural_name_width, 7 * self->row_height);
  double widest_column = fmax (self->natural_column_width, 5.5 * self->row_height);

  /* Names give way if that lets all columns be seen at once. */
  if (for_names < least_name_width)
    for_names = fmax (0.3 * width, fmin (least_name_width, 0.4 * width));
  else
    for_names
        = fmax (room - n_columns * self->natural_column_width, fmin (for_names, 0.36 * width));
  self->name_width = floor (fmin (self->natural_name_width, for_names));
  self->column_width = floor (CLAMP ((room - self->name_width) / MAX (n_columns, 1),
                                     self->least_column_width, widest_column));
  self->name_width = fmax (self->name_width, fmin (floor (room - n_columns * self->column_width),
                                                   10 * self->row_height));
  measure_header (self);
}

double
hl_heat_layout_get_width (const HlHeatLayout *self)
{
  return self->name_width + self->total_width
         + hl_heat_grid_count_columns (self->grid) * self->column_width;
}

double
hl_heat_layout_get_height (const HlHeatLayout *self)
{
  return self->header_height + hl_heat_grid_count_rows (self->grid) * self->row_height;
}

cairo_rectangle_t
hl_heat_layout_get_box (const HlHeatLayout *self, const HlHeatViewport *viewport, HlHeatSpot spot)
{
  cairo_rectangle_t box = { 0, 0, self->name_width, self->header_height };

  if (spot.column == HL_HEAT_TOTAL)
    {
      box.x = self->name_width;
      box.width = self->total_width;
    }
  else if (spot.column >= 0)
    {
      box.x = self->name_width + self->total_width + (double)spot.column * self->column_width
              - viewport->scroll_x;
      box.width = self->column_width;
    }
  if (spot.row >= 0)
    {
      box.y = self->header_height + (double)spot.row * self->row_height - viewport->scroll_y;
      box.height = self->row_height;
    }
  return box;
}

gboolean
hl_heat_layout_find_spot (
    const HlHeatLayout *self, const HlHeatViewport *viewport, double x, double y, HlHeatSpot *spot)
{
  double cells_x = self->name_width + self->total_width;

  if (x < cells_x)
    spot->column = x < self->name_width ? HL_HEAT_NAME : HL_HEAT_TOTAL;
  else
    spot->column = (gint64)((x - cells_x + viewport->scroll_x) / self->column_width);
  spot->row = y < self->header_height
                  ? HL_HEAT_HEADER
                  : (gint64)((y - self->header_height + viewport->scroll_y) / self->row_height);

  return x >= 0 && y >= 0 && spot->column < hl_heat_grid_count_columns (self->grid)
         && spot->row < hl_heat_grid_count_rows (self->grid);
}

gboolean
hl_heat_layout_is_on_arrow (const HlHeatLayout *self, double x)
{
  return x < self->name_width && x >= self->name_width - self->row_height;
}
