/* Paints the bytes in use of a heap, stacked by site, in place of a timeline's sum. */

#pragma once

#include "charts/timeline/hl-timeline-layout.h"

typedef struct
{
  const HlTimelineLayout *layout;
  cairo_t *cr;
  const HlPalette *palette;
} HlLivePainter;

/* The names of the sites, in the order in which they are stacked. */
void hl_live_paint_key (const HlLivePainter *self);
void hl_live_paint_bin (const HlLivePainter *self, const HlLiveBin *bin, double left, double right);
/* A mark at X, whose label stays between LEFT and RIGHT. */
void hl_live_paint_peak (const HlLivePainter *self, double x, double left, double right);
