#pragma once

#include <gtk/gtk.h>

#include "model/source/hl-resolver.h"

/* The user's part in finding and opening files. */

/* With the source folders and path mappings of SETTINGS too. */
HlResolver *hl_source_files_create_resolver (GSettings *settings, HlDocument *document);
/* Whether a change of that setting calls for a new resolver. */
gboolean hl_source_files_use_setting (const char *key);
/* Remembers that the profile's PATH is the file LOCATED, and so where its neighbours are. */
void hl_source_files_remember (GSettings *settings, const char *path, const char *located);

/* A failure becomes a toast in WIDGET's window. */
void
hl_source_files_open_editor (GSettings *settings, GtkWidget *widget, const char *path, guint line);
