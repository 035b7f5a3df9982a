/* Shows what the library code that was inlined into a line costs. */

#pragma once

#include <gtk/gtk.h>

#include "analysis/source/hl-listing.h"

/* The tree of an HL_NOTE_INLINED. It keeps nothing of LISTING. */
GtkWidget *hl_inlined_popover_new (const HlListing *listing, const HlNote *note, gboolean percent);
