/* The words and figures of annotated source, for people. */

#pragma once

#include "analysis/source/hl-listing.h"
#include "report/hl-label.h"

/* How to show a listing. */
typedef struct
{
  gboolean percent;
  gboolean short_names;
  gboolean tint_with_calls; /* colour and rank rows by their cost with calls, not their own */
} HlListingStyle;

typedef enum
{
  HL_COLUMN_SELF,
  HL_COLUMN_WITH_CALLS,
  HL_COLUMN_SELF_CHANGE,
  HL_COLUMN_WITH_CALLS_CHANGE,
  HL_COLUMN_EXTRA,
  HL_N_COST_COLUMNS,
} HlCostColumn;

const char *hl_listing_get_column_title (const HlListing *listing, HlCostColumn column);
/* The number that a cell's bar stands for. A change has a sign. */
double hl_listing_get_cell_value (const HlListing *listing, const HlRow *row, HlCostColumn column);
/* PROJECTION is the listing's, or one of its extras. */
char *hl_listing_format_cost (const HlListing *listing,
                              const HlProjection *projection,
                              HlCost cost,
                              gboolean percent);
/* NULL for an empty cell. */
char *hl_listing_format_cell (const HlListing *listing,
                              const HlRow *row,
                              HlCostColumn column,
                              gboolean percent);
/* A row's line number or address; NULL if it has none. */
char *hl_listing_format_position (const HlListing *listing, guint32 index);

/* Of at most LENGTH characters. */
char *hl_inlined_frame_get_name (const HlInlinedFrame *frame, glong length);
void hl_note_make_label (const HlNote *note,
                         const HlListing *listing,
                         const HlListingStyle *style,
                         HlWords words,
                         HlLabel *label);

/* Lines of plain text with exact figures. */
char *hl_note_describe (const HlNote *note, const HlListing *listing);
char *hl_listing_describe_costs (const HlListing *listing, const HlRow *row);
/* The row's place, code, costs and notes, for a screen reader. */
char *hl_listing_describe_row (const HlListing *listing, guint32 index);
