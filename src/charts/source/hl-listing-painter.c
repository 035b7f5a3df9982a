/* The columns, the code and the heat marks. Notes and arcs have files of their own. */

#include <glib/gi18n.h>
#include <math.h>

#include "charts/source/hl-listing-painter-private.h"
#include "report/hl-format.h"
#include "report/hl-search.h"
#include "charts/hl-label-paint.h"

#define WORDS_SCALE 0.86
#define CODE_SCALE 0.88
#define PADDING 6
#define MARKS_WIDTH 12
/* In characters of code. Below this, the gutter gives up what it can, and indents are halved. */
#define NARROW_WIDTH 90
#define MAX_EXPORTED_CHARACTERS 160
/* Where many rows cost alike, as the instructions of a loop do, none of them is hot. */
#define MIN_SHARE_FOR_FULL_HEAT 0.125

static PangoLayout *
new_layout (const PangoFontDescription *font, const char *family, double scale)
{
  g_autoptr (PangoFontDescription) scaled
      = font != NULL ? pango_font_description_copy (font)
                     : pango_font_description_from_string (HL_DEFAULT_FONT);
  double size = pango_font_description_get_size (scaled) * scale;

  if (family != NULL)
    pango_font_description_set_family (scaled, family);
  if (pango_font_description_get_size_is_absolute (scaled))
    pango_font_description_set_absolute_size (scaled, size);
  else
    pango_font_description_set_size (scaled, (int)size);
  return hl_draw_new_layout (scaled);
}

/* From -1 to 1 when comparing, otherwise from 0. */
static double
get_tint (const HlListingPainter *self, const HlRow *row)
{
  const HlListing *listing = self->listing;
  gboolean with_calls = self->style.tint_with_calls || listing->compares;
  double weight = hl_listing_weigh_row (listing, row, with_calls);

  if (weight == 0 || self->tint_scale == 0)
    return 0;
  if (listing->compares && hl_listing_get_change (listing, row, with_calls) < weight)
    weight = -weight;
  return CLAMP (weight / self->tint_scale, -1, 1);
}

static gboolean
has_column (const HlListing *listing, HlCostColumn column)
{
  switch (column)
    {
    case HL_COLUMN_WITH_CALLS:
      return listing->has_calls && !listing->compares;
    case HL_COLUMN_SELF_CHANGE:
      return listing->compares;
    case HL_COLUMN_WITH_CALLS_CHANGE:
      return listing->compares && listing->has_calls;
    case HL_COLUMN_EXTRA:
      return listing->extras[0] != NULL;
    default:
      return TRUE;
    }
}

/* Where calls have no lines, the row that sums them all would leave every real line pale. */
static gboolean
is_off_scale (const HlListing *listing, guint index)
{
  const HlRow *row = listing->rows->pdata[index];

  return !listing->compares && (row->flags & HL_ROW_REMARK) && row->place.line == 0
         && row->now.self == 0;
}

static void
measure_column (HlListingPainter *self, HlCostColumn column)
{
  const HlListing *listing = self->listing;
  double width = hl_draw_measure_text (self->words, hl_listing_get_column_title (listing, column));
  double sum = 0;

  for (guint i = 0; i < listing->rows->len; i++)
    {
      double size = fabs (hl_listing_get_cell_value (listing, listing->rows->pdata[i], column));

      if (column != HL_COLUMN_WITH_CALLS || !is_off_scale (listing, i))
        self->column_scales[column] = MAX (self->column_scales[column], size);
      sum += size;
    }
  if (column == HL_COLUMN_SELF)
    self->column_scales[column] = MAX (self->column_scales[column], sum * MIN_SHARE_FOR_FULL_HEAT);
  width = MAX (width,
               hl_draw_measure_text (self->words, column == HL_COLUMN_SELF && self->style.percent
                                                      ? "> 99.9 %"
                                                      : "≥ 8.88 ms"));
  self->column_widths[column] = ceil (width) + 2 * PADDING;
}

static void
measure_rows (HlListingPainter *self)
{
  const HlListing *listing = self->listing;
  const GArray *starts = listing->text->starts;
  guint32 n_rows = hl_listing_count_rows (listing), longest = 0;

  for (guint i = 0; i < listing->rows->len; i++)
    if (!is_off_scale (listing, i))
      self->tint_scale
          = MAX (self->tint_scale,
                 hl_listing_weigh_row (listing, listing->rows->pdata[i],
                                       self->style.tint_with_calls || listing->compares));
  if (listing->compares)
    self->column_scales[HL_COLUMN_SELF_CHANGE] = self->column_scales[HL_COLUMN_WITH_CALLS_CHANGE]
        = MAX (self->tint_scale, self->column_scales[HL_COLUMN_SELF_CHANGE]);
  else if (!self->style.tint_with_calls)
    self->tint_scale = self->column_scales[HL_COLUMN_SELF];
  for (guint i = 0; i < listing->rows->len; i++)
    {
      const HlRow *row = listing->rows->pdata[i];
      float *mark = &self->marks[(guint)((row->index + 0.5) * HL_N_HEAT_MARKS / n_rows)];
      double tint = get_tint (self, row);

      if (fabs (tint) > fabsf (*mark))
        *mark = (float)tint;
      if (row->notes != NULL && row->index < listing->n_source_rows)
        {
          gsize length = strnlen (hl_source_text_get_line (listing->text, row->index),
                                  HL_MAX_SHOWN_LINE_BYTES);

          self->code_width = MAX (self->code_width,
                                  length * self->character_width + HL_HOT_NOTE_ROOM * self->unit);
        }
    }

  for (guint32 i = 0; i < n_rows; i++)
    longest = MAX (longest, (i + 1 < n_rows ? g_array_index (starts, guint32, i + 1)
                                            : listing->text->text->len)
                                - g_array_index (starts, guint32, i));
  self->code_width
      = MAX (self->code_width, MIN (longest, HL_MAX_SHOWN_LINE_BYTES) * self->character_width);

  /* The last rows have the longest positions, but for one without any. */
  for (guint32 i = n_rows > 2 ? n_rows - 2 : 0; i < n_rows; i++)
    {
      g_autofree char *position = hl_listing_format_position (listing, i);

      self->position_width = MAX (self->position_width, (position != NULL ? strlen (position) : 0)
                                                            * self->character_width);
    }
  self->position_width = ceil (MAX (self->position_width, 2 * self->character_width)) + 1;
}

HlListingPainter *
hl_listing_painter_new (const HlListing *listing,
                        const HlHighlighter *highlighter,
                        const HlListingStyle *style,
                        const PangoFontDescription *font)
{
  HlListingPainter *self = g_new0 (HlListingPainter, 1);

  self->listing = listing;
  self->highlighter = highlighter;
  self->style = *style;
  self->style.tint_with_calls &= listing->has_calls;
  self->code = new_layout (font, "Monospace", CODE_SCALE);
  self->fixed = new_layout (font, "Monospace", CODE_SCALE);
  self->words = new_layout (font, NULL, WORDS_SCALE);
  self->unit = hl_draw_get_line_height (self->words);
  self->character_width = hl_draw_measure_text (self->fixed, "0000000000000000") / 16;
  self->row_height = 2 * ceil (MAX (self->unit, hl_draw_get_line_height (self->fixed)) * 0.56);
  self->header_height = self->row_height + 4;
  self->hits = g_array_new (FALSE, FALSE, sizeof (HlListingHit));
  self->note_widths = g_hash_table_new_full (NULL, NULL, NULL, g_free);

  for (HlCostColumn column = 0; column < HL_N_COST_COLUMNS; column++)
    if (has_column (listing, column))
      measure_column (self, column);
  measure_rows (self);
  return self;
}

void
hl_listing_painter_free (HlListingPainter *self)
{
  g_object_unref (self->code);
  g_object_unref (self->fixed);
  g_object_unref (self->words);
  g_array_unref (self->hits);
  g_hash_table_unref (self->note_widths);
  g_free (self);
}

double
hl_listing_painter_get_row_height (const HlListingPainter *self)
{
  return self->row_height;
}

double
hl_listing_painter_get_code_width (const HlListingPainter *self)
{
  return self->code_width;
}

double
hl_listing_painter_get_marks_x (const HlListingPainter *self, double width)
{
  return width - MARKS_WIDTH;
}

/* With little room, only the cost that the rows are coloured by. */
static gboolean
is_essential (const HlListingPainter *self, HlCostColumn column)
{
  const HlListing *listing = self->listing;

  if (listing->compares)
    return column == (listing->has_calls ? HL_COLUMN_WITH_CALLS_CHANGE : HL_COLUMN_SELF_CHANGE);
  return column
         == (listing->has_calls && self->style.tint_with_calls ? HL_COLUMN_WITH_CALLS
                                                               : HL_COLUMN_SELF);
}

static void
set_tab_width (HlListingPainter *self, int characters)
{
  g_autoptr (PangoTabArray) tabs = pango_tab_array_new_with_positions (
      1, FALSE, PANGO_TAB_LEFT, pango_units_from_double (characters * self->character_width));

  pango_layout_set_tabs (self->code, tabs);
}

static double
measure_pictures (const HlListingPainter *self)
{
  const HlProfile *profile = self->listing->projection->profile;

  if (hl_profile_has (profile, HL_HAS_BRANCHES))
    return hl_label_measure (&(HlLabel){ HL_GLYPH_SPLIT, .is_small = TRUE }, self->words);
  return hl_profile_has (profile, HL_HAS_CALLS) ? round (self->unit * 0.7) : 0;
}

double
hl_listing_painter_get_code_x (HlListingPainter *self, double width)
{
  gboolean is_narrow = width < NARROW_WIDTH * self->character_width;
  guint n_lanes = self->listing->n_lanes;

  if (is_narrow != self->is_narrow)
    g_hash_table_remove_all (self->note_widths);
  self->is_narrow = is_narrow;
  self->n_columns = 0;
  self->positions_x = 0;
  for (HlCostColumn column = 0; column < HL_N_COST_COLUMNS; column++)
    if (has_column (self->listing, column)
        && (!self->is_narrow || column == HL_COLUMN_EXTRA || is_essential (self, column)))
      {
        self->columns[self->n_columns++] = column;
        self->positions_x += self->column_widths[column];
      }
  set_tab_width (self, self->is_narrow ? 4 : 8);
  self->lane_width = round (self->unit * (self->is_narrow ? 0.33 : 0.45));
  self->pictures_x = self->positions_x + self->position_width + 2 * PADDING;
  self->pictures_width = is_narrow ? measure_pictures (self) : 0;
  self->code_x = self->pictures_x + self->pictures_width;
  if (n_lanes > 0)
    self->code_x += n_lanes * self->lane_width + self->unit * 0.8;
  self->code_x = ceil (self->code_x) + PADDING;
  return self->code_x;
}

static void
add_attribute (PangoAttrList *attributes, PangoAttribute *attribute, gsize start, gsize end)
{
  attribute->start_index = start;
  attribute->end_index = end;
  pango_attr_list_insert (attributes, attribute);
}

static void
mark_matches (HlListingPainter *self, const char *text, PangoAttrList *attributes)
{
  const char *search = self->viewport->search;
  HlColor fill = self->palette->match, ink = hl_color_get_text (fill);
  gsize length;

  for (const char *at = text; (at = hl_search_find_word (search, at, &length)) != NULL;
       at += length)
    {
      add_attribute (attributes,
                     pango_attr_background_new (fill.red * G_MAXUINT16, fill.green * G_MAXUINT16,
                                                fill.blue * G_MAXUINT16),
                     at - text, at - text + length);
      add_attribute (attributes,
                     pango_attr_foreground_new (ink.red * G_MAXUINT16, ink.green * G_MAXUINT16,
                                                ink.blue * G_MAXUINT16),
                     at - text, at - text + length);
    }
}

/* Puts a row into the code layout. Gives its width, and that without its closing comment. */
static double
set_code (HlListingPainter *self, guint32 index, const HlRow *row, double *code_width)
{
  const char *line = hl_source_text_get_line (self->listing->text, index), *end;
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  g_autofree char *text = NULL;
  PangoRectangle extents;
  int comment = hl_highlighter_style_row (
      self->highlighter, index, self->palette != NULL && self->palette->is_dark, attributes);

  g_utf8_validate_len (line, strnlen (line, HL_MAX_SHOWN_LINE_BYTES), &end);
  text = g_strdup_printf ("%.*s%s", (int)(end - line), line, *end != '\0' ? "…" : "");
  if (self->listing->by_address && row != NULL
      && !(row->flags & (HL_ROW_HEADING | HL_ROW_NEVER_RAN | HL_ROW_REMARK)))
    add_attribute (attributes, pango_attr_weight_new (PANGO_WEIGHT_BOLD), 0, strcspn (text, " "));
  if (self->is_narrow && self->viewport != NULL)
    add_attribute (
        attributes,
        pango_attr_letter_spacing_new (-pango_units_from_double (self->character_width / 2)), 0,
        strspn (text, " "));
  if (self->palette != NULL && self->viewport != NULL && self->viewport->search != NULL
      && hl_search_matches (self->viewport->search, text))
    mark_matches (self, text, attributes);

  pango_layout_set_text (self->code, g_strchomp (text), -1);
  pango_layout_set_attributes (self->code, attributes);
  pango_layout_get_extents (self->code, NULL, &extents);
  *code_width = pango_units_to_double (extents.width);
  if (comment >= 0 && comment < (int)strlen (text))
    {
      PangoRectangle position;

      while (comment > 0 && g_ascii_isspace (text[comment - 1]))
        comment--;
      pango_layout_index_to_pos (self->code, comment, &position);
      *code_width = pango_units_to_double (position.x);
    }
  return pango_units_to_double (extents.width);
}

double
hl_listing_painter_measure (HlListingPainter *self, guint32 first, guint32 last)
{
  double limit = MAX_EXPORTED_CHARACTERS * self->character_width, widest = 0, widest_noted = 0;
  double notes = 0;

  for (guint32 index = first; index <= last; index++)
    {
      const HlRow *row = hl_listing_get_row (self->listing, index);
      double code_width, width = set_code (self, index, row, &code_width);

      widest = MAX (widest, MIN (width, limit));
      if (row == NULL || row->notes == NULL || row->notes->len == 0)
        continue;
      widest_noted = MAX (widest_noted, MIN (width, limit));
      width = hl_listing_painter_measure_notes (self, row);
      notes = MAX (notes, MIN (width, limit * 0.7));
    }
  self->notes_offset = widest_noted + self->unit;
  return ceil (MAX (NARROW_WIDTH * self->character_width,
                    hl_listing_painter_get_code_x (self, G_MAXDOUBLE)
                        + MAX (widest, self->notes_offset + notes) + 2 * PADDING));
}

gboolean
hl_listing_painter_has_legend (const HlListingPainter *self)
{
  return self->tint_scale > 0;
}

void
hl_listing_painter_get_legend (const HlListingPainter *self, HlLegend *legend)
{
  const HlProjection *projection = self->listing->projection;
  gboolean percent = self->style.percent;

  *legend = (HlLegend){ .is_change = self->listing->compares };
  if (legend->is_change)
    {
      legend->title = g_strdup (_ ("Change"));
      legend->low = hl_format_change (projection, -self->tint_scale, percent);
      legend->high = hl_format_change (projection, self->tint_scale, percent);
      return;
    }
  legend->title = g_strdup (self->style.tint_with_calls ? _ ("With Calls") : _ ("Self"));
  legend->low = g_strdup ("0");
  legend->high = hl_listing_format_cost (self->listing, projection,
                                         (HlCost)MIN (self->tint_scale, 1.8e19), percent);
}

static HlColor
get_color (const HlListingPainter *self, double level, gboolean is_change)
{
  return is_change ? hl_palette_change (self->palette, level)
                   : hl_palette_heat (self->palette, level);
}

static void
fill_rectangle (HlListingPainter *self, HlColor color, double x, double y, double w, double h)
{
  hl_draw_set_color (self->cr, color);
  cairo_rectangle (self->cr, x, y, w, h);
  cairo_fill (self->cr);
}

static void
write_right (
    HlListingPainter *self, PangoLayout *layout, const char *text, double x, double y, double width)
{
  hl_draw_text (self->cr, layout, text, x,
                y + round ((self->row_height - hl_draw_get_line_height (layout)) / 2), width,
                PANGO_ALIGN_RIGHT);
}

static void
paint_cell (HlListingPainter *self, const HlRow *row, HlCostColumn column, double x, double y)
{
  g_autofree char *text = hl_listing_format_cell (self->listing, row, column, self->style.percent);
  gboolean is_change = column == HL_COLUMN_SELF_CHANGE || column == HL_COLUMN_WITH_CALLS_CHANGE;
  double width = self->column_widths[column], level = 0;

  if (text == NULL)
    return;

  /* Where there are no calls, the second column only repeats the first. */
  if (self->column_scales[column] > 0
      && (!is_change || hl_listing_has_news (self->listing, row, column != HL_COLUMN_SELF_CHANGE))
      && !(column == HL_COLUMN_WITH_CALLS && self->n_columns > 1 && self->columns[0] != column
           && row->now.inclusive == row->now.self))
    level = MIN (
        hl_listing_get_cell_value (self->listing, row, column) / self->column_scales[column], 1);

  /* The bar is toned down so that the number on it stays readable. */
  if (fabs (level) * width >= 1)
    {
      double length = MAX (2, round (fabs (level) * (width - 4)));
      HlColor color = get_color (self, copysign (0.35 + 0.65 * fabs (level), level), is_change);

      /* Beside changes, a warm color would say that something grew. */
      if (self->listing->compares && !is_change)
        color = hl_palette_fall (self->palette);
      hl_draw_set_color (self->cr,
                         hl_color_with_alpha (color, self->palette->is_dark ? 0.42 : 0.55));
      hl_draw_rounded_rectangle (self->cr, x + 2, y + 2, length, self->row_height - 4,
                                 MIN (3, length / 2));
      cairo_fill (self->cr);
    }
  hl_draw_set_color (self->cr, fabs (level) < 0.01 ? self->palette->dim_text : self->palette->text);
  write_right (self, self->words, text, x, y, width - PADDING);
}

static gboolean
is_selected (const HlListingViewport *viewport, guint32 index)
{
  return viewport->is_interactive && index >= MIN (viewport->cursor, viewport->anchor)
         && index <= MAX (viewport->cursor, viewport->anchor);
}

static HlColor
get_row_fill (const HlListingPainter *self, guint32 index, const HlRow *row)
{
  const HlPalette *palette = self->palette;
  const HlListingViewport *viewport = self->viewport;
  double tint = row != NULL ? get_tint (self, row) : 0;
  HlColor fill = palette->background;

  /* Removed lines have a mark of their own. */
  if (row != NULL && self->listing->compares && tint != 0)
    tint = hl_listing_has_news (self->listing, row, TRUE)
               ? hl_listing_get_change (self->listing, row, TRUE) / self->tint_scale
               : 0;
  if (row != NULL && (row->flags & HL_ROW_HEADING))
    fill = hl_color_mix (fill, palette->text, 0.05);
  else if (fabs (tint) >= 0.005)
    fill = hl_color_mix (
        fill, get_color (self, copysign (0.3 + 0.5 * fabs (tint), tint), self->listing->compares),
        0.08 + 0.22 * sqrt (fabs (tint)));
  if ((is_selected (viewport, index) && viewport->cursor != viewport->anchor)
      || (viewport->hover != NULL && viewport->hover->target == index))
    fill = hl_color_mix (fill, palette->accent, 0.2);
  return fill;
}

static void
paint_gutter (HlListingPainter *self, guint32 index, const HlRow *row, double y)
{
  const HlListing *listing = self->listing;
  g_autofree char *position = hl_listing_format_position (listing, index);
  double x = 0;

  for (guint i = 0; row != NULL && i < self->n_columns; i++)
    {
      paint_cell (self, row, self->columns[i], x, y);
      x += self->column_widths[self->columns[i]];
    }
  if (listing->options.whole_file && index >= listing->first_row && index <= listing->last_row
      && (row == NULL || row->function == HL_NONE || (row->flags & HL_ROW_SELECTED)))
    fill_rectangle (self, self->palette->accent, self->positions_x, y, 2, self->row_height);
  if (row != NULL && row->notes != NULL)
    hl_listing_painter_paint_gutter_note (self, row);
  if (position == NULL)
    return;
  hl_draw_set_color (self->cr, is_selected (self->viewport, index) ? self->palette->accent
                                                                   : self->palette->dim_text);
  write_right (self, self->fixed, position, self->positions_x + PADDING, y, self->position_width);
}

static void
paint_row (HlListingPainter *self, guint32 index)
{
  const HlRow *row = hl_listing_get_row (self->listing, index);
  gboolean is_quiet
      = row != NULL && (row->flags & (HL_ROW_HEADING | HL_ROW_NEVER_RAN | HL_ROW_REMARK));
  double y = hl_listing_painter_get_row_y (self, index);
  double x = self->code_x - self->viewport->scroll_x;
  double code_width, width = set_code (self, index, row, &code_width);
  HlColor fill = get_row_fill (self, index, row);
  cairo_t *cr = self->cr;

  fill_rectangle (self, fill, self->positions_x, y, self->viewport->width - self->positions_x,
                  self->row_height);
  if (row != NULL)
    HL_SVG_TITLE (cr, ((cairo_rectangle_t){ 0, y, self->viewport->width, self->row_height }),
                  hl_listing_describe_row (self->listing, index));
  paint_gutter (self, index, row, y);

  cairo_save (cr);
  cairo_rectangle (cr, self->code_x, y, self->right + PADDING - self->code_x, self->row_height);
  cairo_clip (cr);
  hl_draw_set_color (cr, is_quiet ? self->palette->dim_text : self->palette->text);
  hl_draw_layout (cr, self->code, x,
                  y + round ((self->row_height - hl_draw_get_line_height (self->fixed)) / 2));
  if (row != NULL && row->notes != NULL && row->notes->len > 0)
    hl_listing_painter_paint_notes (self, row, x + code_width, x + width, fill);
  cairo_restore (cr);
}

static void
paint_cursor (HlListingPainter *self)
{
  double y = hl_listing_painter_get_row_y (self, self->viewport->cursor);

  hl_draw_set_color (
      self->cr, hl_color_with_alpha (self->palette->accent, self->viewport->has_focus ? 1 : 0.45));
  cairo_set_line_width (self->cr, 1);
  hl_draw_rounded_rectangle (self->cr, 0.5, y + 0.5, self->right + PADDING - 1,
                             self->row_height - 1, 3);
  cairo_stroke (self->cr);
}

static void
paint_marks (HlListingPainter *self)
{
  const HlListingViewport *viewport = self->viewport;
  double x = hl_listing_painter_get_marks_x (self, viewport->width);
  double top = hl_listing_painter_get_header_height (self);
  double height
      = MIN (viewport->height - top, hl_listing_count_rows (self->listing) * self->row_height);

  fill_rectangle (self, self->palette->surface, x, 0, MARKS_WIDTH, viewport->height);

  /* The strong marks go on top of the weak ones. */
  for (int pass = 0; pass < 4; pass++)
    for (guint i = 0; i < HL_N_HEAT_MARKS; i++)
      {
        double strength = fabsf (self->marks[i]);

        if (strength >= 0.01 && MIN ((int)(strength * 4), 3) == pass)
          fill_rectangle (self,
                          get_color (self, copysign (0.3 + 0.7 * strength, self->marks[i]),
                                     self->listing->compares),
                          x + 2, top + floor (i * (height - 3) / HL_N_HEAT_MARKS), MARKS_WIDTH - 4,
                          3);
      }
}

static void
paint_header (HlListingPainter *self)
{
  double height = hl_listing_painter_get_header_height (self), x = 0, right = self->right;
  HlLegend legend;

  fill_rectangle (self, self->palette->surface, 0, 0, self->viewport->width, height);
  fill_rectangle (self, self->palette->rule, 0, height - 1, self->viewport->width, 1);
  hl_draw_set_color (self->cr, self->palette->dim_text);
  for (guint i = 0; i < self->n_columns; i++)
    {
      write_right (self, self->words, hl_listing_get_column_title (self->listing, self->columns[i]),
                   x, 2, self->column_widths[self->columns[i]] - PADDING);
      x += self->column_widths[self->columns[i]];
    }

  hl_listing_painter_get_legend (self, &legend);
  x = right - hl_legend_measure (&legend, self->words);
  if (self->viewport->is_interactive && hl_listing_painter_has_legend (self) && x >= self->code_x)
    {
      hl_legend_paint (&legend, self->cr, self->words, self->palette, x,
                       round ((height - self->unit) / 2));
      right = x - self->unit;
    }
  hl_legend_clear (&legend);
  hl_listing_painter_paint_key (self, self->code_x, right);
}

void
hl_listing_painter_paint (HlListingPainter *self,
                          cairo_t *cr,
                          const HlPalette *palette,
                          const HlListingViewport *viewport)
{
  double rows_height = viewport->height - hl_listing_painter_get_header_height (self);
  guint32 first = (guint32)(viewport->scroll_y / self->row_height);
  guint32 end = (guint32)ceil ((viewport->scroll_y + MAX (rows_height, 0)) / self->row_height);

  self->cr = cr;
  self->palette = palette;
  self->viewport = viewport;
  self->right = viewport->width - PADDING - (viewport->is_interactive ? MARKS_WIDTH : 0);
  hl_listing_painter_get_code_x (self, viewport->width);
  g_array_set_size (self->hits, 0);
  end = MIN (end, hl_listing_count_rows (self->listing));

  cairo_save (cr);
  cairo_rectangle (cr, 0, 0, viewport->width, viewport->height);
  cairo_clip (cr);
  fill_rectangle (self, palette->background, 0, 0, viewport->width, viewport->height);
  for (guint32 index = first; index < end; index++)
    paint_row (self, index);
  fill_rectangle (self, palette->rule, self->positions_x - 1, 0, 1, viewport->height);
  if (end > first)
    hl_listing_painter_paint_arcs (self, first, end - 1);
  if (viewport->is_interactive)
    {
      paint_cursor (self);
      paint_marks (self);
    }
  paint_header (self);
  cairo_restore (cr);

  self->cr = NULL;
  self->palette = NULL;
  self->viewport = NULL;
}

const HlListingHit *
hl_listing_painter_hit (const HlListingPainter *self, double x, double y)
{
  for (guint i = self->hits->len; i-- > 0 && y >= hl_listing_painter_get_header_height (self);)
    {
      const HlListingHit *hit = &g_array_index (self->hits, HlListingHit, i);

      if (x >= hit->area.x && x < hit->area.x + hit->area.width && y >= hit->area.y
          && y < hit->area.y + hit->area.height)
        return hit;
    }
  return NULL;
}

double
hl_listing_painter_get_header_height (const HlListingPainter *self)
{
  return self->header_height;
}
