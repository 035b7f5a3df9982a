/* The colours of charts, light and dark. */

#pragma once

#include <glib.h>

#include "base/hl-cell.h"

typedef struct
{
  double red, green, blue, alpha;
} HlColor;

typedef struct
{
  gboolean is_dark;
  gboolean is_high_contrast;
  HlColor background;
  HlColor surface; /* headers and boxes that carry no cost */
  HlColor text;
  HlColor dim_text;
  HlColor rule;   /* grid lines and outlines */
  HlColor line;   /* edges and arcs */
  HlColor accent; /* the selection; never a cost */
  HlColor match;  /* search results */
} HlPalette;

const HlPalette *hl_palette_get (gboolean dark, gboolean high_contrast);

/* The one colour-blind-safe ramp for cost, from 0 (near the background) to 1. */
HlColor hl_palette_heat (const HlPalette *self, double level);
/* The diverging ramp for change: -1 (blue, cheaper), 0 (neutral), 1 (orange, costlier). */
HlColor hl_palette_change (const HlPalette *self, double level);

/* Hues that stay apart with any colour blindness, after Okabe and Ito. KEY 3 is grey. */
HlColor hl_palette_tint (const HlPalette *self, guint key, double strength);

/* Black or white, whichever reads better on an opaque FILL. */
HlColor hl_color_get_text (HlColor fill);
HlColor hl_color_mix (HlColor from, HlColor to, double amount);
HlColor hl_color_with_alpha (HlColor color, double alpha);

/* A bar underlines its number, so that it never runs through the digits. */
#define HL_CELL_BAR_HEIGHT 3

HlColor hl_cell_get_bar_color (const HlCellContent *self, const HlPalette *palette);
HlColor hl_cell_get_track_color (const HlPalette *palette);
