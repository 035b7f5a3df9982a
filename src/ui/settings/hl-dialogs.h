/* Shows the preferences and the keyboard shortcuts. */

#pragma once

#include <gtk/gtk.h>

void hl_show_preferences (GtkWindow *parent);
/* The preferences, ready for the definition of an event to be typed. */
void hl_show_event_preferences (GtkWindow *parent);
void hl_show_shortcuts (GtkWindow *parent);
void hl_show_how_to_record (GtkWindow *parent);
void hl_show_about (GtkWindow *parent);
