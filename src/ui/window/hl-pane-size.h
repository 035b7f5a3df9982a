#pragma once

#include <gtk/gtk.h>

/* Keeps the size of PANED's end child in the setting KEY. The child never takes more than
 * MAX_SHARE of PANED unasked, so that a size from a large window does not crowd a small one. */
void hl_pane_size_bind (GtkPaned *paned, GSettings *settings, const char *key, double max_share);
