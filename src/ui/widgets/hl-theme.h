/* What charts take from the desktop's style. */

#pragma once

#include <adwaita.h>

#include "charts/hl-draw.h"

/* The palette of the current style, and WIDGET's font at the user's text scale, for charts. */
const HlPalette *hl_theme_get_palette (void);
PangoFontDescription *hl_theme_copy_font (GtkWidget *widget);
