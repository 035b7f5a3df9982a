/* The window's CSS and colour scheme. */

#pragma once

#include <gtk/gtk.h>

/* Gives the default display the style.css of each folder of resources. */
void hl_style_load (void);
/* Makes the colour scheme follow the setting for as long as SETTINGS lives. */
void hl_style_follow_settings (GSettings *settings);
