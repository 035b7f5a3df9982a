#include "charts/hl-draw.h"

#include <math.h>

#include "profile/hl-function-names.h"
#include "profile/hl-name-steps.h"

#define LEGEND_GAP 8.0
#define LEGEND_RAMP_WIDTH 120.0
#define LEGEND_LEAST_RAMP_WIDTH 40.0
#define LEGEND_KEY_WIDTH 14.0
#define LEGEND_STOPS 8

/* More than any chart has room for. Shaping a name of megabytes would take seconds. */
#define LONGEST_TEXT 2000

PangoLayout *
hl_draw_new_layout (const PangoFontDescription *font)
{
  PangoContext *context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  g_autoptr (PangoFontDescription) fallback = pango_font_description_from_string (HL_DEFAULT_FONT);
  cairo_font_options_t *options = cairo_font_options_create ();
  PangoLayout *layout;

  cairo_font_options_set_hint_metrics (options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_SLIGHT);
  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  pango_cairo_context_set_font_options (context, options);
  cairo_font_options_destroy (options);
  pango_cairo_context_set_resolution (context, 96);
  pango_context_set_round_glyph_positions (context, FALSE);

  layout = pango_layout_new (context);
  g_object_unref (context);
  pango_layout_set_font_description (layout, font != NULL ? font : fallback);
  pango_layout_set_single_paragraph_mode (layout, TRUE);
  pango_layout_set_auto_dir (layout, FALSE);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  return layout;
}

static void
set_text (PangoLayout *layout, const char *text)
{
  gsize length = strnlen (text, LONGEST_TEXT);

  while ((text[length] & 0xc0) == 0x80)
    length--;
  pango_layout_set_text (layout, text, (int)length);
}

double
hl_draw_measure_text (PangoLayout *layout, const char *text)
{
  int width;

  pango_layout_set_width (layout, -1);
  set_text (layout, text);
  pango_layout_get_size (layout, &width, NULL);
  return ceil (pango_units_to_double (width));
}

double
hl_draw_get_line_height (PangoLayout *layout)
{
  int height;

  pango_layout_set_width (layout, -1);
  pango_layout_set_text (layout, "Xg", -1);
  pango_layout_get_size (layout, NULL, &height);
  return ceil (pango_units_to_double (height));
}

void
hl_draw_layout (cairo_t *cr, PangoLayout *layout, double x, double y)
{
  cairo_move_to (cr, x, y);
  if (hl_svg_is_target (cr))
    hl_svg_add_text (cr, layout, x, y);
  else
    pango_cairo_show_layout (cr, layout);
  cairo_new_path (cr);
}

void
hl_draw_text (cairo_t *cr,
              PangoLayout *layout,
              const char *text,
              double x,
              double y,
              double width,
              PangoAlignment alignment)
{
  if (width <= 0)
    return;
  pango_layout_set_width (layout, pango_units_from_double (MIN (width, 1e6)));
  pango_layout_set_alignment (layout, alignment);
  set_text (layout, text);
  hl_draw_layout (cr, layout, x, y);
}

void
hl_draw_set_color (cairo_t *cr, HlColor color)
{
  cairo_set_source_rgba (cr, color.red, color.green, color.blue, color.alpha);
}

void
hl_draw_rounded_rectangle (
    cairo_t *cr, double x, double y, double width, double height, double radius)
{
  radius = MAX (MIN (radius, MIN (width, height) / 2), 0);
  cairo_new_sub_path (cr);
  cairo_arc (cr, x + width - radius, y + radius, radius, -G_PI_2, 0);
  cairo_arc (cr, x + width - radius, y + height - radius, radius, 0, G_PI_2);
  cairo_arc (cr, x + radius, y + height - radius, radius, G_PI_2, G_PI);
  cairo_arc (cr, x + radius, y + radius, radius, G_PI, 3 * G_PI_2);
  cairo_close_path (cr);
}

void
hl_legend_clear (HlLegend *self)
{
  g_clear_pointer (&self->title, g_free);
  g_clear_pointer (&self->low, g_free);
  g_clear_pointer (&self->high, g_free);
}

static double
measure_label (PangoLayout *layout, const char *text)
{
  return text != NULL ? hl_draw_measure_text (layout, text) + LEGEND_GAP : 0;
}

static double
measure_ramp (const HlLegend *self, PangoLayout *layout)
{
  if (self->low == NULL)
    return 0;
  return measure_label (layout, self->title) + LEGEND_GAP + measure_label (layout, self->low)
         + LEGEND_RAMP_WIDTH + measure_label (layout, self->high);
}

double
hl_legend_measure (const HlLegend *self, PangoLayout *layout)
{
  double width = measure_ramp (self, layout);

  for (guint i = 0; self->keys[i] != NULL; i++)
    width += LEGEND_KEY_WIDTH + measure_label (layout, self->keys[i]) + LEGEND_GAP / 2;
  return width;
}

/* Gives the x after it. */
static double
paint_label (cairo_t *cr, PangoLayout *layout, const char *text, double x, double y)
{
  double width = measure_label (layout, text);

  if (text != NULL)
    hl_draw_text (cr, layout, text, x, y, width, PANGO_ALIGN_LEFT);
  return x + width;
}

void
hl_legend_paint (const HlLegend *self,
                 cairo_t *cr,
                 PangoLayout *layout,
                 const HlPalette *palette,
                 double x,
                 double y)
{
  hl_legend_paint_within (self, cr, layout, palette, x, y, INFINITY);
}

static void
paint_ramp (const HlLegend *self,
            cairo_t *cr,
            PangoLayout *layout,
            const HlPalette *palette,
            double x,
            double y,
            double width)
{
  double height = hl_draw_get_line_height (layout);
  double ramp_width = LEGEND_RAMP_WIDTH + MIN (width - measure_ramp (self, layout), 0);
  gboolean has_title = ramp_width >= LEGEND_LEAST_RAMP_WIDTH;
  cairo_pattern_t *ramp;

  if (!has_title)
    ramp_width += measure_label (layout, self->title) + LEGEND_GAP;
  if (ramp_width < LEGEND_LEAST_RAMP_WIDTH)
    return;
  ramp_width = floor (MIN (ramp_width, LEGEND_RAMP_WIDTH));

  cairo_save (cr);
  hl_draw_set_color (cr, palette->dim_text);
  if (has_title)
    x = paint_label (cr, layout, self->title, x, y) + LEGEND_GAP;
  x = paint_label (cr, layout, self->low, x, y);
  paint_label (cr, layout, self->high, x + ramp_width + LEGEND_GAP, y);

  ramp = cairo_pattern_create_linear (x, 0, x + ramp_width, 0);
  for (int stop = 0; stop <= LEGEND_STOPS; stop++)
    {
      double level = (double)stop / LEGEND_STOPS;
      HlColor color = self->is_change ? hl_palette_change (palette, 2 * level - 1)
                                      : hl_palette_heat (palette, level);

      cairo_pattern_add_color_stop_rgb (ramp, level, color.red, color.green, color.blue);
    }
  hl_draw_rounded_rectangle (cr, round (x) + 0.5, round (y + height * 0.2) + 0.5, ramp_width,
                             round (height * 0.6), 3);
  cairo_set_source (cr, ramp);
  cairo_fill_preserve (cr);
  cairo_pattern_destroy (ramp);
  hl_draw_set_color (cr, palette->rule);
  cairo_set_line_width (cr, 1);
  cairo_stroke (cr);
  cairo_restore (cr);
}

void
hl_legend_paint_within (const HlLegend *self,
                        cairo_t *cr,
                        PangoLayout *layout,
                        const HlPalette *palette,
                        double x,
                        double y,
                        double width)
{
  double height = hl_draw_get_line_height (layout), end = x + width;

  for (guint i = 0; self->keys[i] != NULL
                    && x + LEGEND_KEY_WIDTH + hl_draw_measure_text (layout, self->keys[i]) <= end;
       i++)
    {
      hl_draw_rounded_rectangle (cr, round (x), round (y + height / 2) - 5, 10, 10, 2);
      hl_draw_set_color (cr, self->get_key_color (palette, i));
      cairo_fill (cr);
      hl_draw_set_color (cr, palette->dim_text);
      x = paint_label (cr, layout, self->keys[i], x + LEGEND_KEY_WIDTH, y) + LEGEND_GAP / 2;
    }
  if (self->low != NULL)
    paint_ramp (self, cr, layout, palette, x, y, end - x);
}

PangoEllipsizeMode
hl_draw_choose_ellipsis (const char *name)
{
  if (name[hl_name_get_context_start (name)] != '\0')
    return PANGO_ELLIPSIZE_END;
  return hl_name_ends_best (name) ? PANGO_ELLIPSIZE_START : PANGO_ELLIPSIZE_MIDDLE;
}

char *
hl_draw_fit_name (PangoLayout *layout, const char *name, double width, HlNameLoss loss)
{
  GString *text = g_string_new (name);

  while (hl_draw_measure_text (layout, text->str) > width && hl_name_step_down (text, loss))
    ;
  return g_string_free (text, FALSE);
}
