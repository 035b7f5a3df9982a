#include "charts/hl-label-paint.h"

#include <math.h>

/* Sizes, in heights of a line of the label's text. */
#define BAR_WIDTH 2.3
#define SMALL_BAR_WIDTH 1.6
#define BAR_HEIGHT 0.5
#define GAP 0.3
#define TAG_PADDING 0.4

HlColor
hl_palette_jump (const HlPalette *palette, gboolean is_backward)
{
  static const HlColor colors[2][2] = {
    { { 0.02, 0.50, 0.50, 1 }, { 0.49, 0.26, 0.75, 1 } },
    { { 0.25, 0.80, 0.76, 1 }, { 0.75, 0.61, 0.98, 1 } },
  };

  return colors[palette->is_dark != FALSE][is_backward != FALSE];
}

HlColor
hl_palette_fall (const HlPalette *palette)
{
  return hl_color_mix (palette->background, palette->text, palette->is_high_contrast ? 0.35 : 0.24);
}

static double
get_glyph_width (const HlLabel *self, double unit)
{
  return round (unit * (self->is_small ? SMALL_BAR_WIDTH : BAR_WIDTH));
}

static void
paint_histogram (
    const HlLabel *self, cairo_t *cr, const HlPalette *palette, double width, double height)
{
  double step = MAX (2, floor ((width + 1) / MAX (self->n_shares, 4)));
  HlColor color = hl_palette_jump (palette, FALSE);

  for (guint i = 0; i < self->n_shares; i++)
    {
      double bar = self->shares[0] > 0 ? round (height * self->shares[i] / self->shares[0]) : 0;

      hl_draw_set_color (cr, self->shares[i] == 0 ? hl_palette_fall (palette)
                             : i == 0             ? color
                                                  : hl_color_mix (color, palette->background, 0.4));
      cairo_rectangle (cr, i * step, round (height / 2), step - 1, -MAX (bar, 1));
      cairo_fill (cr);
    }
}

static void
paint_bar (const HlLabel *self, cairo_t *cr, const HlPalette *palette, double width, double height)
{
  double share = self->shares[0], top = -round (height / 2);

  /* A rare side keeps a sliver, so that it does not look like one that never ran. */
  double filled
      = share > 0 && share < 1 ? CLAMP (round (width * share), 2, width - 2) : width * share;

  if (self->glyph == HL_GLYPH_HOLLOW)
    {
      hl_draw_set_color (cr, palette->dim_text);
      cairo_set_line_width (cr, 1);
      cairo_set_dash (cr, (const double[]){ 2, 2 }, 2, 0);
      hl_draw_rounded_rectangle (cr, 0.5, top + 0.5, width - 1, height - 1, 2);
      cairo_stroke (cr);
      return;
    }
  hl_draw_rounded_rectangle (cr, 0, top, width, height, 2);
  cairo_clip (cr);
  hl_draw_set_color (cr, hl_color_with_alpha (hl_palette_fall (palette),
                                              self->glyph == HL_GLYPH_SHARE ? 0.35 : 1));
  cairo_paint (cr);
  hl_draw_set_color (cr, hl_palette_jump (palette, self->is_backward));
  cairo_rectangle (cr, 0, top, filled, height);
  cairo_fill (cr);
}

static void
paint_glyph (
    const HlLabel *self, cairo_t *cr, const HlPalette *palette, double unit, double x, double y)
{
  cairo_save (cr);
  cairo_translate (cr, round (x), round (y));
  if (self->glyph == HL_GLYPH_HISTOGRAM)
    paint_histogram (self, cr, palette, get_glyph_width (self, unit), round (unit * 0.9));
  else
    paint_bar (self, cr, palette, get_glyph_width (self, unit), round (unit * BAR_HEIGHT));
  cairo_restore (cr);
}

typedef struct
{
  cairo_t *cr; /* NULL while measuring */
  PangoLayout *layout;
  const HlPalette *palette;
  double unit;
  double x;
  double y;
} Pen;

static void
write_words (Pen *pen, const char *text, const HlColor *color)
{
  double width = hl_draw_measure_text (pen->layout, text);

  if (pen->cr != NULL)
    {
      hl_draw_set_color (pen->cr, *color);
      hl_draw_text (pen->cr, pen->layout, text, round (pen->x), round (pen->y - pen->unit / 2),
                    width + 1, PANGO_ALIGN_LEFT);
    }
  pen->x += width + pen->unit * GAP;
}

static void
write_tag (Pen *pen, const HlTag *tag)
{
  double padding = pen->unit * TAG_PADDING;
  HlColor text = { 0 };

  if (pen->cr != NULL)
    {
      const HlPalette *palette = pen->palette;
      double width = hl_draw_measure_text (pen->layout, tag->text) + 2 * padding;

      text = tag->is_loud ? palette->background : palette->text;
      hl_draw_set_color (pen->cr, hl_color_with_alpha (palette->text, tag->is_loud ? 0.85 : 0.11));
      hl_draw_rounded_rectangle (pen->cr, round (pen->x), round (pen->y - pen->unit / 2),
                                 round (width), round (pen->unit), pen->unit / 2);
      cairo_fill (pen->cr);
    }
  pen->x += padding;
  write_words (pen, tag->text, &text);
  pen->x += padding;
}

/* Measuring and painting take the same steps. */
static double
write_label (const HlLabel *self, Pen pen)
{
  const HlPalette *palette = pen.palette;
  double start = pen.x;

  pen.unit = hl_draw_get_line_height (pen.layout);
  if (self->glyph != HL_GLYPH_NONE)
    {
      if (pen.cr != NULL)
        paint_glyph (self, pen.cr, palette, pen.unit, pen.x, pen.y);
      pen.x += get_glyph_width (self, pen.unit) + pen.unit * GAP;
    }
  if (self->lead != NULL)
    write_words (&pen, self->lead, self->is_link ? &palette->accent : &palette->text);
  if (self->rest != NULL)
    write_words (&pen, self->rest, &palette->dim_text);
  for (guint i = 0; i < HL_LABEL_MAX_TAGS && self->tags[i].text != NULL; i++)
    write_tag (&pen, &self->tags[i]);
  return MAX (0, pen.x - start - pen.unit * GAP);
}

double
hl_label_measure (const HlLabel *self, PangoLayout *layout)
{
  return write_label (self, (Pen){ .layout = layout, .palette = hl_palette_get (FALSE, FALSE) });
}

void
hl_label_paint (const HlLabel *self,
                cairo_t *cr,
                PangoLayout *layout,
                const HlPalette *palette,
                double x,
                double y)
{
  write_label (self, (Pen){ cr, layout, palette, 0, x, y });
}
