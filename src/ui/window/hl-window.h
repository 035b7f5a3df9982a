/* Shows a session: its profile, or else its progress, its error or the welcome page. */

#pragma once

#include <adwaita.h>

#include "model/hl-session.h"

#define HL_TYPE_WINDOW (hl_window_get_type ())
G_DECLARE_FINAL_TYPE (HlWindow, hl_window, HL, WINDOW, AdwApplicationWindow)

HlWindow *hl_window_new (GtkApplication *application, HlSession *session);
/* The view on which the next profile opens; NULL for the one that suits it. */
void hl_window_set_first_view (HlWindow *self, const char *name);
/* TEXT is plain. */
void hl_window_show_toast (HlWindow *self, const char *text);
