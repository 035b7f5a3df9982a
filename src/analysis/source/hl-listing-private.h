/* What the files that build a listing share. */

#pragma once

#include "analysis/source/hl-listing.h"
#include "analysis/source/hl-with-calls.h"
#include "base/hl-index-table.h"

/* A listing while its functions are added. Its rows have no index or order yet. */
typedef struct
{
  HlListing *listing;
  HlIndexTable keys; /* a row's line or address, by its position in the listing's `rows` */
  GArray *best;      /* HlCost: by the same position, the most that one record spent there */
  HlWithCalls *totals;
  HlWithCalls *base_totals; /* NULL unless rows compare */
  HlSources *sources;
  HlLineMoves moves;
  GPtrArray *unaligned; /* the names of functions */
} HlListingDraft;

/* The row for PLACE, added if it is new. NULL if the place is in another file. */
HlRow *hl_listing_draft_get_row (HlListingDraft *self, const HlPlace *place);
/* BEFORE, the function's code in the older run, may be NULL. */
void hl_listing_draft_add (HlListingDraft *self,
                           const HlFunctionCode *code,
                           const HlFunctionCode *before);

/* IS_DEEPER: BEFORE is a deeper level of a recursion, whose calls have been counted. */
void hl_listing_draft_add_old_costs (HlListingDraft *self,
                                     const HlFunctionCode *before,
                                     const HlLineAlignment *alignment,
                                     gboolean is_deeper);
/* Adds the older costs of the file's functions that are gone. FUNCTIONS (guint32) are its others.
 */
void hl_listing_draft_add_vanished (HlListingDraft *self,
                                    const GArray *functions,
                                    GCancellable *cancellable);
/* The newer run's name for the file of a FUNCTION that is gone; NULL unless its lines can be
 * followed. */
const char *hl_listing_find_surviving_file (const HlProjection *projection,
                                            guint32 function,
                                            HlSources *sources);

/* Notes the library code that was inlined at the lines of FUNCTIONS (guint32). */
void hl_listing_draft_add_inlined (HlListingDraft *self,
                                   const GArray *functions,
                                   GCancellable *cancellable);
/* Orders the rows and gives them their text. INSTRUCTIONS may be NULL. */
void hl_listing_draft_lay_out_lines (HlListingDraft *self);
void hl_listing_draft_lay_out_addresses (HlListingDraft *self, const GArray *instructions);
/* After the lines are laid out. FALSE if the file was edited, so that its remarks have no place. */
gboolean hl_listing_add_remarks (HlListing *self);
/* Once the rows are in order: their totals, their notes' order, and the arcs. INSTRUCTIONS, which
 * may be NULL, give the jumps that were not counted. */
void hl_listing_finish (HlListing *self, const GArray *instructions);

HlNote *hl_row_add_note (HlRow *self, HlNoteKind kind);
void hl_row_free (gpointer row);
