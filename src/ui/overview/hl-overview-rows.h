#pragma once

#include <gtk/gtk.h>

/* The widgets that the overview's lists are made of. All text is plain. */

/* A figure above its caption. */
GtkWidget *hl_overview_tile_new (const char *figure, const char *caption, const char *tooltip);
/* A heading and a sentence. ICON_NAME shows where activating it leads; NULL if nowhere. */
GtkWidget *hl_overview_note_new (const char *title, const char *text, const char *icon_name);
/* A name, a bar and a value. DETAIL may be NULL. SHARE is from 0 to 1, or for a change from -1. */
GtkWidget *hl_overview_bar_new (const char *name,
                                const char *detail,
                                const char *value,
                                double share,
                                gboolean is_change,
                                const char *tooltip);

/* The page shows the tooltips of its widgets itself, and so chooses when. TOOLTIP may be NULL. */
void hl_overview_set_tooltip (GtkWidget *widget, const char *tooltip);
gboolean hl_overview_fill_tooltip (GtkWidget *page, int x, int y, GtkTooltip *tooltip);
