/* The contents of cells that several lists have. */

#pragma once

#include "analysis/hl-projection.h"
#include "base/hl-cell.h"

/* The widths, in digits, of the numbers below. */
#define HL_COST_DIGITS 8
#define HL_COUNT_DIGITS 7

/* The name and object of FUNCTION, with a badge if it is new, gone or in a cycle. */
void hl_cell_set_function (HlCellContent *cell,
                           const HlProjection *projection,
                           guint32 function,
                           gboolean short_name);
/* Exact for as long as it fits. */
void hl_cell_set_count (HlCellContent *cell, guint64 count);
/* LARGEST is the change that fills the cell. What is no news is dim, and has no bar. */
void hl_cell_set_change (HlCellContent *cell,
                         const HlProjection *projection,
                         double change,
                         gboolean is_news,
                         double largest,
                         gboolean percent);
void hl_cell_set_ratio (HlCellContent *cell,
                        const HlProfile *profile,
                        const HlEvent *ratio,
                        HlCost numerator,
                        HlCost denominator);
/* For a number that does not exist. */
void hl_cell_set_dash (HlCellContent *cell);

/* Whether the counts of PROFILE's arcs are of calls, and not of samples. */
gboolean hl_profile_counts_calls (const HlProfile *profile);
