/* The dialog that tells what a profile was read from. */

#pragma once

#include <gtk/gtk.h>

#include "analysis/hl-projection.h"

/* Shows the warnings, command, files and parts of PROJECTION's profile, and its base's warnings. */
void hl_show_properties (GtkWindow *parent, const HlProjection *projection);
