#pragma once

#include <gtk/gtk.h>

void hl_show_preferences (GtkWindow *parent);
void hl_show_shortcuts (GtkWindow *parent);
void hl_show_about (GtkWindow *parent);
