/* Remembers the size of a pane. */

#pragma once

#include <gtk/gtk.h>

/* Keeps in the setting KEY the size to which the user drags PANED's child that does not resize.
 * Unasked, that child takes at most MAX_SHARE of PANED, so that it does not crowd a small window.
 */
void hl_pane_size_bind (GtkPaned *paned, GSettings *settings, const char *key, double max_share);
