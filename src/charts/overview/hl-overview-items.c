#include "charts/overview/hl-overview-items.h"

#include <math.h>

#include "base/hl-plain-text.h"

#define PADDING HL_OVERVIEW_PADDING
#define GAP 6
#define SECTION_GAP 14

static void
clear_item (gpointer data)
{
  HlOverviewItem *item = data;

  g_free (item->name);
  g_free (item->remark);
  g_free (item->text);
  g_free (item->value);
  g_free (item->trail);
  g_free (item->advice);
}

GArray *
hl_overview_items_new (void)
{
  GArray *items = g_array_new (FALSE, FALSE, sizeof (HlOverviewItem));

  g_array_set_clear_func (items, clear_item);
  return items;
}

static char *
copy_text (const char *text)
{
  return text != NULL ? hl_plain_line (text) : NULL;
}

static gboolean
has_bar (HlOverviewRowKind kind)
{
  return kind == HL_OVERVIEW_BAR || kind == HL_OVERVIEW_CHANGE;
}

void
hl_overview_items_add (GArray *items,
                       const HlOverviewSection *section,
                       gboolean has_table,
                       gboolean percent,
                       gboolean short_names)
{
  if (section->rows->len == 0 && section->placeholder == NULL && !has_table)
    return;
  g_array_append_vals (
      items, &(HlOverviewItem){ TRUE, HL_OVERVIEW_HEADLINE, .text = copy_text (section->title) },
      1);
  if (section->rows->len == 0 && !has_table)
    g_array_append_vals (
        items,
        &(HlOverviewItem){ .kind = HL_OVERVIEW_HINT, .text = copy_text (section->placeholder) }, 1);
  for (guint i = 0; i < section->rows->len; i++)
    {
      const HlOverviewRow *row = &g_array_index (section->rows, HlOverviewRow, i);

      if (!has_table || !has_bar (row->kind))
        g_array_append_vals (
            items,
            &(HlOverviewItem){ FALSE, row->kind,
                               copy_text ((short_names ? row->short_name : NULL) ?: row->name),
                               copy_text (row->remark), copy_text (row->text),
                               copy_text ((percent ? row->percent : NULL) ?: row->value), row->bar,
                               copy_text (row->trail), copy_text (row->advice) },
            1);
    }
}

void
hl_overview_paint_bar (cairo_t *cr,
                       const HlPalette *palette,
                       const cairo_rectangle_t *box,
                       double share,
                       gboolean is_change)
{
  double size = fmin (fabs (share), 1);
  double length = MAX (size * box->width / (is_change ? 2 : 1), size > 0 ? 2 : 0);

  cairo_save (cr);
  hl_draw_rounded_rectangle (cr, box->x, box->y, box->width, box->height, box->height / 2);
  hl_draw_set_color (cr, hl_cell_get_track_color (palette));
  cairo_fill_preserve (cr);
  cairo_clip (cr);

  /* The faint end of a ramp would not show on the track. */
  hl_draw_set_color (cr, is_change ? hl_palette_change (palette, copysign (0.6 + 0.4 * size, share))
                                   : hl_palette_heat (palette, 0.4 + 0.6 * size));
  cairo_rectangle (cr, box->x + (is_change ? box->width / 2 : 0), box->y, copysign (length, share),
                   box->height);
  cairo_fill (cr);
  cairo_restore (cr);
}

static PangoLayout *
new_layout (const HlOverviewPage *self, gboolean is_bold)
{
  PangoLayout *layout = hl_draw_new_layout (self->font);
  g_autoptr (PangoFontDescription) font = pango_font_description_copy (
      pango_layout_get_font_description (layout)
          ?: pango_context_get_font_description (pango_layout_get_context (layout)));

  if (is_bold)
    {
      pango_font_description_set_weight (font, PANGO_WEIGHT_BOLD);
      pango_layout_set_font_description (layout, font);
    }
  return layout;
}

static void
place_paragraph (HlOverviewPage *self, const char *text, double x, gboolean is_bold, HlColor color)
{
  g_autoptr (PangoLayout) layout = new_layout (self, is_bold);
  int height;

  if (text == NULL)
    return;
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_NONE);
  pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_width (layout, pango_units_from_double (self->width - 2 * x));
  pango_layout_set_text (layout, text, -1);
  pango_layout_get_pixel_size (layout, NULL, &height);
  if (self->cr != NULL)
    {
      hl_draw_set_color (self->cr, color);
      hl_draw_layout (self->cr, layout, x, self->y);
    }
  self->y += height;
}

static void
place_facts (HlOverviewPage *self, const HlOverviewItem *items, guint n_items)
{
  g_autoptr (PangoLayout) bold = new_layout (self, TRUE);
  g_autoptr (PangoLayout) plain = new_layout (self, FALSE);
  double line = hl_draw_get_line_height (plain), height = 2 * line + 2 * GAP, x = 0;

  for (const HlOverviewItem *item = items; item < items + n_items; item++)
    {
      double room = fmin (ceil (fmax (hl_draw_measure_text (bold, item->value),
                                      hl_draw_measure_text (plain, item->name)))
                              + 1,
                          self->width - 2 * PADDING);

      if (x + room + 2 * PADDING > self->width)
        {
          x = 0;
          self->y += height + GAP;
        }
      if (self->cr != NULL)
        {
          hl_draw_set_color (self->cr, self->palette->surface);
          hl_draw_rounded_rectangle (self->cr, x, self->y, room + 2 * PADDING, height, GAP);
          cairo_fill (self->cr);
          hl_draw_set_color (self->cr, self->palette->text);
          hl_draw_text (self->cr, bold, item->value, x + PADDING, self->y + GAP, room,
                        PANGO_ALIGN_LEFT);
          hl_draw_set_color (self->cr, self->palette->dim_text);
          hl_draw_text (self->cr, plain, item->name, x + PADDING, self->y + GAP + line, room,
                        PANGO_ALIGN_LEFT);
        }
      x += room + 2 * PADDING + GAP;
    }
  self->y += height + GAP;
}

/* Draws TEXT in a column that ends at X, and moves X to before it. */
static void
paint_cell (const HlOverviewPage *self,
            PangoLayout *layout,
            const char *text,
            gboolean is_dim,
            double width,
            double *x)
{
  double top = self->y + floor ((self->row_height - hl_draw_get_line_height (layout)) / 2);

  hl_draw_set_color (self->cr, is_dim ? self->palette->dim_text : self->palette->text);
  if (text != NULL)
    hl_draw_text (self->cr, layout, text, *x - width, top, width,
                  *x - width > 2 * PADDING ? PANGO_ALIGN_RIGHT : PANGO_ALIGN_LEFT);
  *x -= width > 0 ? width + PADDING : 0;
}

static void
place_bars (HlOverviewPage *self, const HlOverviewItem *items, guint n_items)
{
  g_autoptr (PangoLayout) layout = new_layout (self, FALSE);
  double widths[3] = { 0 };

  for (const HlOverviewItem *item = items; item < items + n_items; item++)
    {
      const char *texts[] = { item->value, item->text, item->remark };

      for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
        if (texts[i] != NULL)
          widths[i] = CLAMP (ceil (hl_draw_measure_text (layout, texts[i])) + 1, widths[i],
                             self->width / 4);
    }
  for (const HlOverviewItem *item = items; item < items + n_items; item++)
    {
      gboolean is_change = item->kind == HL_OVERVIEW_CHANGE;
      double x = self->width - PADDING;

      if (self->cr != NULL)
        {
          paint_cell (self, layout, item->value, is_change && item->bar == 0, widths[0], &x);
          x -= HL_OVERVIEW_BAR_WIDTH;
          hl_overview_paint_bar (
              self->cr, self->palette,
              &(cairo_rectangle_t){
                  x, self->y + floor ((self->row_height - HL_OVERVIEW_BAR_HEIGHT) / 2),
                  HL_OVERVIEW_BAR_WIDTH, HL_OVERVIEW_BAR_HEIGHT },
              item->bar, is_change);
          x -= PADDING;
          paint_cell (self, layout, item->text, TRUE, widths[1], &x);
          paint_cell (self, layout, item->remark, item->bar == 0, widths[2], &x);
          paint_cell (self, layout, item->name, FALSE, x - PADDING, &x);
        }
      self->y += self->row_height;
    }
}

static void
place_sentence (HlOverviewPage *self, const HlOverviewItem *item)
{
  const HlPalette *palette = self->palette;
  double x = item->kind == HL_OVERVIEW_NOTE ? PADDING : 0;

  if (item->starts_section && self->y > 0)
    self->y += SECTION_GAP;
  if (item->kind == HL_OVERVIEW_NOTE && item->name != NULL)
    {
      g_autofree char *title = g_strjoin (" · ", item->name, item->remark, NULL);

      place_paragraph (self, title, x, TRUE, palette->dim_text);
    }
  place_paragraph (self, item->text, x, item->kind == HL_OVERVIEW_HEADLINE,
                   item->kind == HL_OVERVIEW_HINT ? palette->dim_text : palette->text);
  place_paragraph (self, item->trail, x, FALSE, palette->dim_text);
  place_paragraph (self, item->advice, x, FALSE, palette->text);
  self->y += item->text != NULL ? GAP : 0;
}

void
hl_overview_page_place (HlOverviewPage *self, const HlOverviewItem *items, guint n_items)
{
  for (guint start = 0, end = 1; start < n_items; start = end++)
    {
      HlOverviewRowKind kind = items[start].kind;

      if (kind != HL_OVERVIEW_FACT && !has_bar (kind))
        {
          /* A finding has several lines, which must not run into those of the next. */
          if (start > 0 && kind == HL_OVERVIEW_NOTE && items[start - 1].kind == kind
              && items[start].name != NULL)
            self->y += SECTION_GAP - GAP;
          place_sentence (self, &items[start]);
          continue;
        }
      while (end < n_items && items[end].kind == kind)
        end++;
      (has_bar (kind) ? place_bars : place_facts) (self, items + start, end - start);
    }
}
