/* Draws a label's small picture, words and tags. */

#pragma once

#include "charts/hl-draw.h"
#include "report/hl-label.h"

double hl_label_measure (const HlLabel *self, PangoLayout *layout);
/* From X, centred on the line Y. */
void hl_label_paint (const HlLabel *self,
                     cairo_t *cr,
                     PangoLayout *layout,
                     const HlPalette *palette,
                     double x,
                     double y);

/* The colour of jumps, in bars and arcs. It is on neither ramp. */
HlColor hl_palette_jump (const HlPalette *palette, gboolean is_backward);
/* And that of falling through. */
HlColor hl_palette_fall (const HlPalette *palette);
