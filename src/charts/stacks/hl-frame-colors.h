/* The colours of frames, and their legend. */

#pragma once

#include "charts/hl-function-look.h"

/* Its names are those of the setting and of the option. */
typedef enum
{
  HL_COLOR_BY_ORIGIN, /* own code, libraries and the kernel */
  HL_COLOR_BY_OBJECT,
  HL_COLOR_BY_COST,
} HlColorBy;

gboolean hl_color_by_parse (const char *name, HlColorBy *by);

/* How the frames of a flame graph or a time chart are filled. It borrows the projection. */
typedef struct
{
  const HlProjection *projection;
  HlColorBy by;
  HlCost most;                                 /* self cost */
  const char *objects[HL_LEGEND_MAX_KEYS - 1]; /* the costliest */
  guint n_objects;
} HlFrameColors;

void hl_frame_colors_init (HlFrameColors *self, const HlProjection *projection, HlColorBy by);
HlColor hl_frame_colors_get (const HlFrameColors *self, const HlPalette *palette, guint32 function);
void hl_frame_colors_get_legend (const HlFrameColors *self, gboolean percent, HlLegend *legend);

/* Folds the upper right corner of an inlined function's frame, which ends at RIGHT. */
void hl_frame_mark_inlined (cairo_t *cr, double right, double y, HlColor fill);
