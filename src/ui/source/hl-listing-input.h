/* The keys and clicks of a listing. */

#pragma once

#include "ui/source/hl-listing-canvas.h"

/* Lets keys and clicks on CANVAS move its cursor, and follow its calls and branches. */
void hl_listing_input_attach (HlListingCanvas *canvas);
