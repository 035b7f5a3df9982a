#pragma once

#include <gtk/gtk.h>

/* The widgets that the overview's lists are made of. All text is plain. */

/* A figure above its caption. */
GtkWidget *hl_overview_tile_new (const char *figure, const char *caption, const char *tooltip);
/* A heading and a sentence. ICON_NAME shows where activating it leads; NULL if nowhere. */
GtkWidget *hl_overview_note_new (const char *title, const char *text, const char *icon_name);
/* A name, a bar and a value. SHARE is from 0 to 1, or for a change from -1 to 1. */
GtkWidget *hl_overview_bar_new (
    const char *name, const char *value, double share, gboolean is_change, const char *tooltip);
