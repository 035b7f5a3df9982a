/* What the call graph and the flame graph have in common in how they show a function. */

#pragma once

#include "analysis/hl-projection.h"
#include "charts/hl-draw.h"

typedef struct
{
  PangoFontDescription *font; /* of ordinary text; NULL for the default */
  gboolean percent;
  gboolean short_names;
} HlLabelStyle;

void hl_label_style_copy (HlLabelStyle *copy, const HlLabelStyle *style);
void hl_label_style_clear (HlLabelStyle *self);
/* A layout for the calling thread, at FACTOR times the size of ordinary text. */
PangoLayout *hl_label_style_new_layout (const HlLabelStyle *self, double factor, gboolean is_bold);

/* The function's name, with any control characters spelled out. A short name is abbreviated
 * further, and loses as many of its outer scopes as keep it from fitting WIDTH, up to LOSS. */
char *hl_label_style_get_name (const HlLabelStyle *self,
                               const HlFunction *function,
                               PangoLayout *layout,
                               double width,
                               HlNameLoss loss);

/* The fill for a self cost, where the hottest function has MOST. */
HlColor hl_palette_self_cost (const HlPalette *self, double cost, double most);
void hl_legend_init_self_cost (HlLegend *self,
                               const HlProjection *projection,
                               HlCost most,
                               gboolean percent);

/* HL_ERROR_NO_DATA, with advice, if there are no calls or no cost to draw. */
gboolean hl_projection_check_calls (const HlProjection *projection, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlLabelStyle, hl_label_style_clear)
