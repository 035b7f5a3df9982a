/* The user's part in finding and opening files. */

#pragma once

#include <gtk/gtk.h>

#include "model/hl-resolver.h"

/* Remembers that the profile's PATH is the file LOCATED, and so where its neighbours are. */
void hl_source_files_remember (GSettings *settings, const char *path, const char *located);

/* A failure becomes a toast in WIDGET's window. */
void
hl_source_files_open_editor (GSettings *settings, GtkWidget *widget, const char *path, guint line);
