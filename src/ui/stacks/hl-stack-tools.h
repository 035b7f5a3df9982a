/* The controls that the views of stacks share. */

#pragma once

#include <gtk/gtk.h>

#include "charts/stacks/hl-frame-colors.h"

/* What the three ways of showing stacks have in common. */

/* Puts the buttons that switch between them at the start of TOOLS. They run "stacks.mode". */
void hl_stack_tools_add_modes (GtkBox *tools);
/* Puts the menu of the settings that follow at the end of TOOLS. VIEW is updated as they change. */
void hl_stack_tools_add_options (GtkBox *tools, GSettings *settings, GtkWidget *view);

HlColorBy hl_stack_tools_get_color_by (GSettings *settings);
gboolean hl_stack_tools_get_fold_start (GSettings *settings);
