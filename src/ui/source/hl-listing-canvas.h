/* A scrollable listing with a cursor. It draws only the rows in view.
 *
 * Signals:
 *   follow (guint function, const HlPlace *place)    the user asks for something that is not in
 *                                                    the listing; PLACE is NULL for a callee
 *   narrow-changed ()
 */

#pragma once

#include "report/source/hl-listing-words.h"
#include "ui/widgets/hl-canvas.h"

#define HL_TYPE_LISTING_CANVAS (hl_listing_canvas_get_type ())
G_DECLARE_FINAL_TYPE (HlListingCanvas, hl_listing_canvas, HL, LISTING_CANVAS, HlCanvas)

/* LISTING may be NULL. The cursor and the scrolling stay as they are. */
void hl_listing_canvas_set_listing (HlListingCanvas *self, HlListing *listing);
/* Also takes up a new palette or font. */
void hl_listing_canvas_set_style (HlListingCanvas *self, const HlListingStyle *style);
/* Marks TEXT, in any case, wherever it occurs. It may be NULL. */
void hl_listing_canvas_set_search (HlListingCanvas *self, const char *text);

gboolean hl_listing_canvas_is_narrow (HlListingCanvas *self);
guint32 hl_listing_canvas_get_cursor (HlListingCanvas *self);
/* Moves the cursor, and scrolls unless it is well in view. */
void hl_listing_canvas_go_to (HlListingCanvas *self, guint32 row);
