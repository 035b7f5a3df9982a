/* Annotated source or machine code as a picture. */

#pragma once

#include "charts/hl-chart.h"
#include "report/source/hl-listing-words.h"

#define HL_TYPE_LISTING_CHART (hl_listing_chart_get_type ())
G_DECLARE_FINAL_TYPE (HlListingChart, hl_listing_chart, HL, LISTING_CHART, HlChart)

/* The listing's function, or with ALL_ROWS its whole file. Only on the main thread. FONT may be
 * NULL. An empty listing is an HL_ERROR_NO_DATA. */
HlChart *hl_listing_chart_new (HlListing *listing,
                               const HlListingStyle *style,
                               const PangoFontDescription *font,
                               gboolean all_rows,
                               GError **error);
