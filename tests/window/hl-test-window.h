/* Drives the window inside the test's own process. */

#pragma once

#include "ui/widgets/hl-table.h"
#include "ui/window/hl-window.h"

/* Starts the application on the test's display. Unreference it last. */
GApplication *hl_test_start_application (void);
/* An empty window, on screen. */
HlWindow *hl_test_add_window (void);
/* Of a window that was added so. */
HlSession *hl_test_get_session (HlWindow *window);

/* Runs the main loop until nothing is being read or computed, and all of it is drawn. */
void hl_test_settle (void);
/* These settle. VALUE is in GVariant's text form, or NULL. */
void hl_test_activate (HlWindow *window, const char *action, const char *value);
void hl_test_open (HlWindow *window, const char *path);

/* The widget of TYPE with INDEX mapped ones before it in ROOT. Fails the test if there is none. */
gpointer hl_test_find_widget (gpointer root, GType type, guint index);
