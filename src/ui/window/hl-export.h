/* Saves or copies a chart from the window. */

#pragma once

#include <gtk/gtk.h>

#include "charts/hl-chart.h"
#include "model/hl-session.h"

/* These paint CHART in the current style on another thread, and tell WIDGET's window how that went.
 * A file is finished even if the window is closed. */
void hl_export_to_file (
    GtkWidget *widget, HlSession *session, HlChart *chart, const char *path, double scale);
void hl_export_to_clipboard (GtkWidget *widget, HlSession *session, HlChart *chart, double scale);
