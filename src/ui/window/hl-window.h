#pragma once

#include <adwaita.h>

#include "model/hl-document.h"

#define HL_TYPE_WINDOW (hl_window_get_type ())
G_DECLARE_FINAL_TYPE (HlWindow, hl_window, HL, WINDOW, AdwApplicationWindow)

HlWindow *hl_window_new (GtkApplication *application);
/* BASE and VIEW may be NULL. */
void
hl_window_load (HlWindow *self, const HlRecipe *recipe, const HlRecipe *base, const char *view);
