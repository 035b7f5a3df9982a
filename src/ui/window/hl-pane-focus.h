/* Moves the keyboard between the panes of the window. */

#pragma once

#include <gtk/gtk.h>

/* Moves the keyboard to the main part of PANE, such as its chart or list, past any tool bar. */
gboolean hl_pane_enter (GtkWidget *pane);
/* The same for a pane that has just been shown, whose parts have no sizes yet. */
void hl_pane_enter_when_drawn (GtkWidget *pane);
/* Enters the one of PANES that is STEP, 1 or -1, from the one that has the keyboard. */
void hl_panes_step (GPtrArray *panes, int step);
