#include "charts/hl-palette.h"

#include <math.h>

#define RGB(hex)                                                                                   \
  {                                                                                                \
    ((hex) >> 16) / 255.0, (((hex) >> 8) & 0xff) / 255.0, ((hex)&0xff) / 255.0, 1                  \
  }
#define N_STOPS 5

static const HlPalette palettes[2][2] = {
  {
      { FALSE, FALSE, RGB (0xffffff), RGB (0xf4f3f2), RGB (0x241f31), RGB (0x68666e),
        RGB (0xdddbd8), RGB (0x77767b), RGB (0x1c71d8), RGB (0x26a269) },
      { FALSE, TRUE, RGB (0xffffff), RGB (0xf0f0f0), RGB (0x000000), RGB (0x333333), RGB (0x808080),
        RGB (0x303030), RGB (0x1a5fb4), RGB (0x1b7a4e) },
  },
  {
      { TRUE, FALSE, RGB (0x1e1e1e), RGB (0x2d2d2d), RGB (0xf6f5f4), RGB (0xa8a7a5), RGB (0x434343),
        RGB (0x9a9996), RGB (0x78aeed), RGB (0x57e389) },
      { TRUE, TRUE, RGB (0x1e1e1e), RGB (0x2d2d2d), RGB (0xffffff), RGB (0xdddddd), RGB (0x909090),
        RGB (0xdddddd), RGB (0x99c1f1), RGB (0x8ff0a4) },
  },
};

/* Lightness changes steadily along each ramp, so it reads without telling hues apart. */
static const HlColor heat_stops[2][N_STOPS] = {
  { RGB (0xfff7e0), RGB (0xfedc8c), RGB (0xfba550), RGB (0xe8602c), RGB (0xa81c1c) },
  { RGB (0x332a26), RGB (0x713325), RGB (0xb84f1e), RGB (0xee8c2b), RGB (0xffd976) },
};

static const HlColor change_stops[2][N_STOPS] = {
  { RGB (0x1f62ab), RGB (0x92c0e6), RGB (0xf2f1ef), RGB (0xfbb877), RGB (0xc24e08) },
  { RGB (0x7dbcf5), RGB (0x2b5c91), RGB (0x323232), RGB (0x96501a), RGB (0xfca853) },
};

const HlPalette *
hl_palette_get (gboolean dark, gboolean high_contrast)
{
  return &palettes[dark != FALSE][high_contrast != FALSE];
}

static HlColor
interpolate (const HlColor *stops, double level)
{
  double position = (level > 0 ? MIN (level, 1) : 0) * (N_STOPS - 1);
  int stop = MIN ((int)position, N_STOPS - 2);

  return hl_color_mix (stops[stop], stops[stop + 1], position - stop);
}

HlColor
hl_palette_heat (const HlPalette *self, double level)
{
  return interpolate (heat_stops[self->is_dark], level);
}

HlColor
hl_palette_change (const HlPalette *self, double level)
{
  return interpolate (change_stops[self->is_dark], (level + 1) / 2);
}

static double
to_linear (double channel)
{
  return channel <= 0.04045 ? channel / 12.92 : pow ((channel + 0.055) / 1.055, 2.4);
}

HlColor
hl_color_get_text (HlColor fill)
{
  /* At this relative luminance, black and white have the same contrast by WCAG's formula. */
  const double balance = 0.179;
  double luminance = 0.2126 * to_linear (fill.red) + 0.7152 * to_linear (fill.green)
                     + 0.0722 * to_linear (fill.blue);

  return luminance > balance ? (HlColor){ 0, 0, 0, 1 } : (HlColor){ 1, 1, 1, 1 };
}

HlColor
hl_color_mix (HlColor from, HlColor to, double amount)
{
  return (HlColor){
    from.red + (to.red - from.red) * amount,
    from.green + (to.green - from.green) * amount,
    from.blue + (to.blue - from.blue) * amount,
    from.alpha + (to.alpha - from.alpha) * amount,
  };
}

HlColor
hl_color_with_alpha (HlColor color, double alpha)
{
  color.alpha = alpha;
  return color;
}

HlColor
hl_cell_get_bar_color (const HlCellContent *self, const HlPalette *palette)
{
  /* The faint end of a ramp would not show in so thin a bar. */
  return self->is_change ? hl_palette_change (palette, copysign (0.9, self->bar))
                         : hl_palette_heat (palette, 0.6 + 0.4 * self->bar);
}

HlColor
hl_cell_get_track_color (const HlPalette *palette)
{
  return hl_color_with_alpha (palette->text, palette->is_high_contrast ? 0.25 : 0.09);
}

HlColor
hl_palette_tint (const HlPalette *self, guint key, double strength)
{
  static const HlColor hues[] = {
    { 0.95, 0.60, 0.10, 1 }, { 0.34, 0.66, 0.91, 1 }, { 0.00, 0.62, 0.45, 1 },
    { 0.55, 0.55, 0.55, 1 }, { 0.80, 0.47, 0.65, 1 }, { 0.94, 0.89, 0.26, 1 },
    { 0.84, 0.30, 0.10, 1 }, { 0.30, 0.35, 0.80, 1 },
  };

  return hl_color_mix (self->background, hues[key % G_N_ELEMENTS (hues)], strength);
}
