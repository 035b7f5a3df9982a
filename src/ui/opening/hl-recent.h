/* The profiles that Heatline opened last, in the desktop's list of recent files. */

#pragma once

#include <gtk/gtk.h>

void hl_recent_add (const char *path);
/* The newest first; only those that still exist. */
char **hl_recent_list (void);
/* Replaces MENU's items with one for each. */
void hl_recent_fill_menu (GMenu *menu);
