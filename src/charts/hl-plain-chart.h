/* Makes an exportable chart of a picture that a view already paints. */

#pragma once

#include "charts/hl-chart.h"

typedef void (*HlPaintFunc) (gconstpointer picture, cairo_t *cr, const HlPalette *palette);

/* A chart of a known size that takes over PICTURE, and has no text form. */
HlChart *hl_plain_chart_new (
    gpointer picture, GDestroyNotify free_picture, HlPaintFunc paint, double width, double height);
